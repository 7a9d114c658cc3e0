// SPDX-License-Identifier: GPL-2.0-only
#include "choice.h"
#include "guests.h"

const char * const choice_names[CHOICE_COUNT] = {
	[CHOICE_WANTED]		= "wanted",
	[CHOICE_FOR_GUEST]	= "for-guest",
	[CHOICE_NOT_NAMED]	= "not-named",
	[CHOICE_LEFT_OUT]	= "left-out",
	[CHOICE_WRONG_RESULTS]	= "wrong-results",
};

static bool takes_all(const struct settings *settings)
{
	struct tcu_targets targets;

	settings_targets(settings, &targets);
	return targets.all;
}

/* Any reason that a later release may give keeps the card out too. */
static enum choice judge(const struct settings *settings, const struct entry *entry)
{
	const char *out = entry ? entry_get(entry, "out") : NULL;

	if (out && entry_get(entry, ONE_BOOT_KEY) && is_word(settings->guard, "once"))
		out = NULL;
	if (is_word(out, choice_names[CHOICE_WRONG_RESULTS]))
		return CHOICE_WRONG_RESULTS;
	if (out)
		return CHOICE_LEFT_OUT;
	return takes_all(settings) || (entry && entry->chosen) ? CHOICE_WANTED : CHOICE_NOT_NAMED;
}

bool settings_name(const struct settings *settings, const char *address)
{
	return judge(settings, ledger_find(&settings->ledger, address)) == CHOICE_WANTED;
}

/* Another file, or the kernel's line, may narrow "all". */
static const char *list_elsewhere(const struct modprobe *config)
{
	const struct rule *rule;

	for_each_rule(rule, config)
		if (!is_word(rule->file, settings_path) &&
		    rule_is(&rule->words, "options", "tcunlock") &&
		    matches(rule_option(&rule->words, "targets"), "!(all)"))
			return rule_option(&rule->words, "targets");
	return NULL;
}

enum choice choice_of(const struct settings *settings, const struct modprobe *config,
		      const char *address)
{
	enum choice choice = judge(settings, ledger_find(&settings->ledger, address));
	const char *list = list_elsewhere(config), *bad;
	struct tcu_address location;
	struct tcu_targets targets;

	if (choice != CHOICE_WANTED || !takes_all(settings))
		return choice;
	if (list && !tcu_targets_parse(&targets, list, &bad) && address_parse(&location, address))
		return tcu_targets_match(&targets, &location) ? CHOICE_WANTED : CHOICE_NOT_NAMED;
	return is_set_aside(config, address) ? CHOICE_FOR_GUEST : CHOICE_WANTED;
}

/* Under "all", the card that has taken its place is as good. */
static bool is_missing(const struct settings *settings, const struct entry *entry)
{
	return !entry->present && judge(settings, entry) == CHOICE_WANTED &&
	       (entry->chosen || (settings->guard && !entry->replaced));
}

void choice_missing(struct words *addresses, const struct settings *settings)
{
	const struct entry *entry;

	for_each_entry(entry, &settings->ledger)
		if (is_missing(settings, entry))
			words_add_once(addresses, entry->address);
}

/* Wrong results take more than that, or a playbook would bring the card back at every run. */
void choice_set(struct settings *settings, const char *targets)
{
	struct entry *entry;

	settings_set_targets(settings, targets);
	for_each_entry(entry, &settings->ledger)
		if ((takes_all(settings) || entry->chosen) &&
		    judge(settings, entry) == CHOICE_LEFT_OUT)
			entry_set(entry, "out", NULL);
}

static void set_chosen(struct settings *settings, struct entry *entry, bool chosen)
{
	if (takes_all(settings) || entry->chosen == chosen)
		return;
	entry->chosen = chosen;
	settings_list_chosen(settings);
}

void choice_add(struct settings *settings, const char *address)
{
	struct entry *entry = ledger_find_or_add(&settings->ledger, address);

	entry_set(entry, "out", NULL);
	set_chosen(settings, entry, true);
}

void choice_leave_out(struct settings *settings, const char *address)
{
	struct entry *entry = ledger_find_or_add(&settings->ledger, address);

	entry_set(entry, ONE_BOOT_KEY, NULL);
	if (!entry_get(entry, "out"))
		entry_set(entry, "out", choice_names[CHOICE_LEFT_OUT]);
	set_chosen(settings, entry, false);
}

void choice_forget_missing(struct settings *settings)
{
	size_t i;

	for (i = settings->ledger.count; i--;) {
		struct entry *entry = &settings->ledger.entry[i];

		if (!is_missing(settings, entry))
			continue;
		set_chosen(settings, entry, false);
		ledger_remove(&settings->ledger, entry);
	}
}
