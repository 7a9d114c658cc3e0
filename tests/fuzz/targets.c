// SPDX-License-Identifier: GPL-2.0-only
/* The targets= parameter, against its grammar as a regular expression. */
#include <regex.h>

#include "fuzz.h"
#include "logic/targets.h"

/* A number has at most eight digits, of which the leading zeroes do not count to its range. */
#define DOMAIN		"[0-9a-f]{1,8}"
#define BUS		"0{0,6}[0-9a-f]{1,2}"
#define SLOT		"0{0,6}[01]?[0-9a-f]"
#define FUNCTION	"0{0,7}[0-7]"
#define ENTRY		"^(" DOMAIN ":)?" BUS ":" SLOT "\\." FUNCTION "$"

static bool is_address(const char *entry)
{
	static bool is_compiled;
	static regex_t grammar;

	if (!is_compiled && regcomp(&grammar, ENTRY, REG_EXTENDED | REG_ICASE | REG_NOSUB))
		abort();
	is_compiled = true;
	return !regexec(&grammar, entry, 0, NULL, 0);
}

static void check_address(const struct tcu_address *address, const char *entry)
{
	const char *first = strchr(entry, ':'), *last = strrchr(entry, ':');

	assert(address->domain == (first == last ? 0 : strtoul(entry, NULL, 16)));
	assert(address->bus == strtoul(first == last ? entry : first + 1, NULL, 16));
	assert(address->slot == strtoul(last + 1, NULL, 16));
	assert(address->function == strtoul(strchr(entry, '.') + 1, NULL, 16));
}

/* Every entry is taken with its value, or else the first that is at fault is pointed at. */
static void check_list(const struct tcu_targets *targets, const char *text, int err,
		       const char *bad)
{
	char *copy = xstrdup(text), *rest = copy, *entry;
	unsigned int count = 0;

	while ((entry = strsep(&rest, ",")) && count < TCU_MAX_TARGETS && is_address(entry))
		check_address(&targets->addresses[count++], entry);

	if (entry) {
		assert(err == (count == TCU_MAX_TARGETS ? -E2BIG : -EINVAL));
		assert(bad == text + (entry - copy));
	} else {
		assert(!err && !targets->all && targets->count == count);
	}
	free(copy);
}

static bool is_listed(const struct tcu_targets *targets, const struct tcu_address *address)
{
	const struct tcu_address *other;

	for (other = targets->addresses; other < targets->addresses + targets->count; other++)
		if (!memcmp(other, address, offsetof(struct tcu_address, function) + 1))
			return true;
	return false;
}

/* A listed card is selected, and its neighbours only if they are listed too. */
static void check_matches(const struct tcu_targets *targets)
{
	unsigned int i, part;

	for (i = 0; i < targets->count; i++) {
		assert(tcu_targets_match(targets, &targets->addresses[i]));
		for (part = 0; part < 4; part++) {
			struct tcu_address near = targets->addresses[i];

			near.domain ^= part == 0;
			near.bus ^= part == 1;
			near.slot ^= part == 2;
			near.function ^= part == 3;
			assert(tcu_targets_match(targets, &near) == is_listed(targets, &near));
		}
	}
}

bool fuzz_target(struct tcu_bytes input)
{
	char *text = must(strndup((const char *)input.data, input.size));
	bool is_all = !strcmp(text, "all");
	struct tcu_targets targets;
	const char *bad = NULL;
	int err;

	err = tcu_targets_parse(&targets, text, &bad);
	if (is_all || !strcmp(text, "none")) {
		assert(!err && !targets.count);
		assert(tcu_targets_match(&targets, &(struct tcu_address){ .bus = 1 }) == is_all);
	} else {
		check_list(&targets, text, err, bad);
	}
	if (!err)
		check_matches(&targets);
	free(text);
	return !err;
}
