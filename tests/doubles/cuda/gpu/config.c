// SPDX-License-Identifier: GPL-2.0-only
/* Reads FAKE_CARDS. A mistake aborts, or a test would pass on a card that it did not mean. */
#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "card.h"
#include "config.h"

#define MAX_CARDS	16
#define MAX_SMS		256
#define MAX_WATTS	100000

static const struct number_key {
	const char *name;
	size_t offset;
	int base, lowest, highest, otherwise;
} number_keys[] = {
	{ "sms", offsetof(struct card, sms), 10, 1, MAX_SMS, 2 },
	{ "memory", offsetof(struct card, memory_mib), 10, 0, INT_MAX, 24000 },
	{ "used", offsetof(struct card, used_mib), 10, 0, INT_MAX, 0 },
	{ "serial", offsetof(struct card, serial), 10, 1, INT_MAX, 0 },
	{ "odd_sm", offsetof(struct card, odd_sm), 10, 0, 1, 0 },
	{ "busy", offsetof(struct card, busy_percent), 10, 0, 100, 0 },
	{ "migrate", offsetof(struct card, migrate_percent), 10, 0, 100, 0 },
	{ "compute", offsetof(struct card, compute_processes), 10, 0, SHRT_MAX, 0 },
	{ "graphics", offsetof(struct card, graphics_processes), 10, 0, SHRT_MAX, 0 },
	{ "clock", offsetof(struct card, clock_mhz), 10, 1, INT_MAX, 1700 },
	{ "power", offsetof(struct card, power_w), 10, 0, MAX_WATTS, 300 },
	{ "limit", offsetof(struct card, limit_w), 10, 0, MAX_WATTS, 350 },
	{ "default_limit", offsetof(struct card, default_limit_w), 10, 0, MAX_WATTS, 350 },
	{ "temperature", offsetof(struct card, temperature), 10, 0, INT_MAX, 65 },
	{ "reasons", offsetof(struct card, reasons), 16, 0, INT_MAX, 0 },
	{ "slowdown_after", offsetof(struct card, slowdown_after), 10, 1, INT_MAX, 0 },
	{ "clock_change_every", offsetof(struct card, clock_change_every), 10, 1, INT_MAX, 0 },
	{ "crash_after", offsetof(struct card, crash_after), 10, 1, INT_MAX, 0 },
	{ "capped_from", offsetof(struct card, capped_from), 10, 1, INT_MAX, 0 },
	{ "gemm", offsetof(struct card, gemm_percent), 10, 1, INT_MAX, 95 },
	{ "memory_busy", offsetof(struct card, memory_busy_percent), 10, 0, 100, 30 },
	{ "jitter", offsetof(struct card, jitter_permille), 10, 0, 999, 3 },
	{ "flip_after", offsetof(struct card, flip_after), 10, 1, INT_MAX, 0 },
};

/* The calls that concern one card. */
static const char *const fallible_symbols[] = {
	"cuDeviceGet", "cuDeviceGetName", "cuDeviceGetAttribute", "cuDeviceGetPCIBusId",
	"cuDevicePrimaryCtxRetain", "cuDevicePrimaryCtxRelease", "cuDevicePrimaryCtxRelease_v2",
	"cuCtxSetCurrent", "cuCtxSynchronize", "cuModuleLoadDataEx", "cuModuleUnload",
	"cuModuleGetFunction", "cuFuncSetAttribute", "cuLaunchKernel", "cuMemAlloc_v2",
	"cuMemFree_v2", "cuMemGetInfo_v2", "cuMemcpyHtoD_v2", "cuMemcpyDtoH_v2", "cuMemsetD8_v2",
	"cuEventCreate", "cuEventRecord", "cuEventSynchronize", "cuEventElapsedTime",
	"cuEventDestroy_v2", "cublasCreate_v2", "cublasDestroy_v2", "cublasSetMathMode",
	"cublasGemmEx",
};

static __noreturn void reject(const char *key, const char *value)
{
	die("FAKE_CARDS: %s cannot be '%s'", key, value);
}

static enum mode find_mode(const char *key, const char *name)
{
	for (int mode = 0; mode < MODE_COUNT; mode++)
		if (!strcmp(modes[mode].name, name))
			return mode;
	reject(key, name);
}

static bool parse_hex_field(const char **text, char separator, unsigned int *field)
{
	char *end;

	if (!isxdigit((unsigned char)**text))
		return false;
	*field = strtoul(*text, &end, 16);
	*text = end + 1;
	return *end == separator;
}

bool fake_parse_address(const char *text, struct pci_address *address)
{
	bool has_domain = strchr(text, ':') != strrchr(text, ':');

	address->domain = 0;
	return (!has_domain || parse_hex_field(&text, ':', &address->domain)) &&
	       parse_hex_field(&text, ':', &address->bus) &&
	       parse_hex_field(&text, '.', &address->device) &&
	       parse_hex_field(&text, '\0', &address->function);
}

static void set_chip(struct card *card, char *value)
{
	card->chip = chip_find(value);
	if (!card->chip)
		reject("cc", value);
}

static void set_name(struct card *card, char *value)
{
	if (strlen(value) >= sizeof(card->name))
		reject("name", value);
	for (char *gap = value; (gap = strchr(gap, '_'));)
		*gap = ' ';
	snprintf(card->name, sizeof(card->name), "%s", value);
}

static void set_address(struct card *card, char *value)
{
	if (!fake_parse_address(value, &card->address))
		reject("address", value);
}

static void set_capped(struct card *card, char *value)
{
	bool all = !strcmp(value, "all");

	for (int mode = 0; mode < MODE_COUNT; mode++)
		card->capped[mode] = all;
	if (all || !strcmp(value, "none"))
		return;

	while (value) {
		enum mode mode = find_mode("capped", strsep(&value, "+"));

		if (!modes[mode].cappable)
			reject("capped", modes[mode].name);
		card->capped[mode] = true;
	}
}

static void set_tensor(struct card *card, char *value)
{
	if (strcmp(value, "none") != 0)
		reject("tensor", value);
	card->no_tensor_cores = true;
}

static void set_slow(struct card *card, char *value)
{
	enum mode mode = find_mode("slow", strsep(&value, ":"));

	card->speed_percent[mode] = parse_number("FAKE_CARDS: slow", value ?: "", 10, 1, INT_MAX);
}

static void set_nvml(struct card *card, char *value)
{
	if (!strcmp(value, "unsupported"))
		card->nvml_unsupported = true;
	else if (!strcmp(value, "no-energy"))
		card->no_energy_counter = true;
	else
		reject("nvml", value);
}

static void set_job(struct card *card, char *value)
{
	if (strlen(value) >= sizeof(card->job_file))
		reject("job", value);
	snprintf(card->job_file, sizeof(card->job_file), "%s", value);
}

static void set_wrong(struct card *card, char *value)
{
	if (!strcmp(value, "gemm"))
		card->gemm_wrong = true;
	else if (!strcmp(value, "gemm-unwritten"))
		card->gemm_unwritten = true;
	else
		card->wrong[find_mode("wrong", value)] = true;
}

static void set_fail(struct card *card, char *value)
{
	const char *symbol = strsep(&value, ":"), *code = strsep(&value, ":");
	struct failure *failure = card->failures;

	while (failure->symbol)
		if (++failure == card->failures + MAX_FAILURES)
			die("FAKE_CARDS: a card takes fail at most %d times", MAX_FAILURES);

	for (size_t i = 0; i < ARRAY_SIZE(fallible_symbols); i++)
		if (!strcmp(fallible_symbols[i], symbol))
			failure->symbol = fallible_symbols[i];
	if (!failure->symbol)
		reject("fail", symbol);
	failure->code = parse_number("FAKE_CARDS: fail", code ?: "", 10, 1, INT_MAX);
	failure->first_use = parse_number("FAKE_CARDS: fail", value ?: "1", 10, 1, INT_MAX);
}

static const struct {
	const char *name;
	void (*set)(struct card *card, char *value);
} text_keys[] = {
	{ "cc", set_chip },
	{ "name", set_name },
	{ "address", set_address },
	{ "capped", set_capped },
	{ "tensor", set_tensor },
	{ "slow", set_slow },
	{ "nvml", set_nvml },
	{ "job", set_job },
	{ "wrong", set_wrong },
	{ "fail", set_fail },
};

static int *field_of(struct card *card, const struct number_key *key)
{
	return (int *)((char *)card + key->offset);
}

static void apply(struct card *card, char *value)
{
	const char *name = strsep(&value, "=");

	if (!value)
		die("FAKE_CARDS: '%s' is not key=value", name);

	for (size_t i = 0; i < ARRAY_SIZE(text_keys); i++) {
		if (!strcmp(text_keys[i].name, name)) {
			text_keys[i].set(card, value);
			return;
		}
	}
	for (size_t i = 0; i < ARRAY_SIZE(number_keys); i++) {
		const struct number_key *key = &number_keys[i];

		if (!strcmp(key->name, name)) {
			*field_of(card, key) = parse_number(name, value, key->base, key->lowest,
							    key->highest);
			return;
		}
	}
	die("FAKE_CARDS: there is no key '%s'", name);
}

static void configure(struct card *card, int index, char *settings)
{
	*card = (struct card) {
		.chip = chip_find("8.6"),
		.name = "Simulated GPU",
		.address.bus = index + 1,
		.random = index,
	};
	for (size_t i = 0; i < ARRAY_SIZE(number_keys); i++)
		*field_of(card, &number_keys[i]) = number_keys[i].otherwise;
	for (int mode = 0; mode < MODE_COUNT; mode++) {
		card->capped[mode] = true;
		card->speed_percent[mode] = 100;
	}

	while (settings)
		apply(card, strsep(&settings, ","));
}

/* Among the cards of its name, so that fitting another model changes nobody's. */
static int next_serial(const struct card *cards, const struct card *card)
{
	int serial = 1;

	for (; cards < card; cards++)
		serial += !strcmp(cards->name, card->name);
	return serial;
}

static int configure_all(struct card *cards)
{
	char *text = strdup(setting("FAKE_CARDS", "cc=8.6")), *rest = text;
	int count = 0;

	while (rest) {
		char *settings = strsep(&rest, " \t\n");

		if (!*settings)
			continue;
		if (count == MAX_CARDS)
			die("FAKE_CARDS: more than %d cards", MAX_CARDS);
		configure(&cards[count], count, settings);
		cards[count].serial = cards[count].serial ?: next_serial(cards, &cards[count]);
		count++;
	}
	free(text);
	return count;
}

struct card *fake_cards(int *count)
{
	static struct card cards[MAX_CARDS];
	static int configured = -1;

	if (configured < 0)
		configured = configure_all(cards);
	*count = configured;
	return cards;
}
