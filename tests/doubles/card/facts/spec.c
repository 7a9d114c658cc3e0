// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "chip.h"
#include "regs.h"
#include "spec.h"

#define CLASS_VGA		0x0300
#define DEFAULT_VRAM_MIB	8192

static const char *const fault_names[FAULTS] = {
	[FAULT_BAD_ROM] = "bad-rom",
	[FAULT_BOOT_NEVER_DONE] = "boot-never-done",
	[FAULT_FWSEC_HANGS] = "fwsec-hangs",
	[FAULT_FWSEC_ERROR] = "fwsec-error",
	[FAULT_WPR2_MISPLACED] = "wpr2-misplaced",
	[FAULT_BOOTER_ERROR] = "booter-error",
	[FAULT_GATE_NEVER_OPENS] = "gate-never-opens",
	[FAULT_NO_MARKER] = "no-marker",
	[FAULT_WRONG_CORE] = "wrong-core",
	[FAULT_WPR2_STAYS_UP] = "wpr2-stays-up",
	[FAULT_VANISH_IN_BOOTER] = "vanish-in-booter",
	[FAULT_STALE_HALT] = "stale-halt",
	[FAULT_SELECTORS_DROPPED] = "selectors-dropped",
	[FAULT_READOUT_STUCK] = "readout-stuck",
	[FAULT_NO_FLR] = "no-flr",
	[FAULT_FLR_IGNORED] = "flr-ignored",
	[FAULT_FLR_SPARES_FIRMWARE] = "flr-spares-firmware",
	[FAULT_RESET_REFUSED] = "reset-refused",
	[FAULT_FLR_LOSES_UNLOCK] = "flr-loses-unlock",
	[FAULT_TRANSACTIONS_PENDING] = "transactions-pending",
};

static const char *const state_names[STATES] = {
	[STATE_UNLOCKED] = "unlocked",
	[STATE_GATE_OPEN] = "gate-open",
	[STATE_WPR2_UP] = "wpr2-up",
	[STATE_USED] = "used",
	[STATE_BUS_MASTER] = "bus-master",
};

static bool find_name(const char *text, const char *const *names, u32 count, u32 *index)
{
	for (*index = 0; *index < count; ++*index)
		if (!strcmp(text, names[*index]))
			return true;
	return false;
}

static bool parse_name(const char *text, const char *const *names, u32 count, u32 *set)
{
	u32 index;

	if (!find_name(text, names, count, &index))
		return false;
	*set |= BIT(index);
	return true;
}

static bool parse_number(const char *text, int base, u32 max, u32 *number)
{
	char *end;
	u64 value = strtoull(text, &end, base);

	*number = value;
	return end != text && !*end && value <= max;
}

static const char *next_part(char **rest)
{
	return strsep(rest, ":") ?: "";
}

static bool parse_glitch(struct glitch *glitch, char *rest, struct error *error)
{
	u32 stage, kind, site;

	if (!find_name(next_part(&rest), stage_names, STAGES, &stage) ||
	    !find_name(next_part(&rest), glitch_names, GLITCH_KINDS, &kind) ||
	    !parse_number(next_part(&rest), 16, ~0U, &site) ||
	    kind == GLITCH_NONE || (rest && strcmp(rest, "once") != 0))
		return fail(error, "a glitch is STAGE:KIND:SITE or STAGE:KIND:SITE:once");
	if (rest && (kind == GLITCH_HANG || kind == GLITCH_VANISH))
		return fail(error, "a card cannot %s for one access", glitch_names[kind]);

	*glitch = (struct glitch){ stage, kind, site, .lasting = !rest };
	return true;
}

static bool parse_misread(struct spec *spec, char *rest, struct error *error)
{
	u32 stage, site, value, first = 1;

	if (!find_name(next_part(&rest), stage_names, STAGES, &stage) ||
	    !parse_number(next_part(&rest), 16, CONFIG_SITES - 1, &site) ||
	    !parse_number(next_part(&rest), 16, ~0U, &value) ||
	    (rest && !parse_number(rest, 10, ~0U, &first)))
		return fail(error, "a misread is STAGE:SITE:VALUE or STAGE:SITE:VALUE:FIRST");
	if (spec->misread_count == MAX_MISREADS)
		return fail(error, "a card has at most %d misreads", MAX_MISREADS);

	spec->misreads[spec->misread_count++] = (struct misread){ stage, site, value, first };
	return true;
}

static bool parse_live_flag(struct spec *spec, const char *key, struct error *error)
{
	if (!strcmp(key, "survey"))
		spec->survey = true;
	else if (!strcmp(key, "timed"))
		spec->timed = true;
	else
		return fail(error, "unknown option '%s'", key);
	return true;
}

static bool parse_live_option(struct spec *spec, const char *key, char *value, struct error *error)
{
	bool valid;

	if (!value)
		return parse_live_flag(spec, key, error);

	if (!strcmp(key, "glitch"))
		return parse_glitch(&spec->glitch, value, error);
	if (!strcmp(key, "misread"))
		return parse_misread(spec, value, error);

	if (!strcmp(key, "fault")) {
		valid = parse_name(value, fault_names, FAULTS, &spec->faults);
	} else if (!strcmp(key, "state")) {
		valid = parse_name(value, state_names, STATES, &spec->states);
	} else if (!strcmp(key, "booter")) {
		valid = parse_number(value, 16, ~0U, &spec->booter_status);
		spec->faults |= BIT(FAULT_BOOTER_ERROR);
	} else {
		return fail(error, "unknown option '%s'", key);
	}
	return valid || fail(error, "'%s' is not a valid %s", value, key);
}

bool spec_amend(struct spec *spec, char *option, struct error *error)
{
	const char *key = strsep(&option, "=");

	return parse_live_option(spec, key, option, error);
}

void spec_clear_faults(struct spec *spec)
{
	spec->faults = 0;
	spec->booter_status = BOOTER_NO_DMA;
	spec->glitch = (struct glitch){};
	spec->misread_count = 0;
}

/* Like a ROM, the files stay for as long as the program runs. */
static bool parse_driver(struct spec *spec, char *tree, struct error *error)
{
	char *version = strrchr(tree, ':');
	struct release *releases;

	if (!version)
		return fail(error, "a driver is TREE:VERSION");
	*version++ = '\0';
	releases = calloc(FAMILIES, sizeof(*releases));
	if (!releases)
		return fail(error, "out of memory");
	spec->driver = releases;

	for (int i = 0; i < FAMILIES; i++)
		if (!release_load(&releases[i], &families[i], tree, version, error))
			return false;
	return true;
}

static bool parse_option(struct spec *spec, char *value, struct error *error)
{
	const char *key = strsep(&value, "=");
	bool valid;

	if (!value) {
		if (!strcmp(key, "foreign"))
			spec->foreign = true;
		else if (!strcmp(key, "plain-rom"))
			spec->plain_rom = true;
		else
			return parse_live_option(spec, key, value, error);
		return true;
	}

	if (!strcmp(key, "rom"))
		return blob_map(&spec->rom, error, "%s", value);
	if (!strcmp(key, "driver"))
		return parse_driver(spec, value, error);

	if (!strcmp(key, "vram")) {
		valid = parse_number(value, 10, 0xffff, &spec->vram_mib);
	} else if (!strcmp(key, "class")) {
		valid = parse_number(value, 16, 0xffff, &spec->class);
	} else if (!strcmp(key, "vga")) {
		valid = parse_number(value, 16, 0xffffffff, &spec->vga);
	} else if (!strcmp(key, "chip")) {
		valid = parse_number(value, 16, BOOT_0_CHIP_MAX, &spec->chip);
		spec->chip_given = true;
	} else {
		return parse_live_option(spec, key, value, error);
	}
	return valid || fail(error, "'%s' is not a valid %s", value, key);
}

static bool parse_fields(struct spec *spec, char *rest, struct error *error)
{
	const char *id = strsep(&rest, ",");

	if (strlen(id) != 4 || strspn(id, "0123456789abcdefABCDEF") != 4)
		return fail(error, "the device id '%s' is not four hex digits", id);
	spec->device = strtoul(id, NULL, 16);

	while (rest)
		if (!parse_option(spec, strsep(&rest, ","), error))
			return false;
	return spec_check(spec, error);
}

bool spec_parse(struct spec *spec, const char *text, struct error *error)
{
	char *copy = strdup(text);
	bool valid;

	if (!copy)
		return fail(error, "out of memory");
	*spec = (struct spec){
		.class = CLASS_VGA,
		.vram_mib = DEFAULT_VRAM_MIB,
		.vga = VGA_WORKSPACE_COLD,
	};
	spec_clear_faults(spec);
	valid = parse_fields(spec, copy, error);
	free(copy);
	return valid;
}

bool spec_check(const struct spec *spec, struct error *error)
{
	const struct chip *chip = chip_of_device(spec->device);
	u32 encoded;

	if (spec->foreign)
		return true;
	if (!chip)
		return fail(error, "%04x is no Turing, Ampere or Ada id; mark it 'foreign'",
			    spec->device);
	if (!encode_vram(&families[chip->family], spec->vram_mib, &encoded))
		return fail(error, "a %s card cannot report %u MiB", families[chip->family].name,
			    spec->vram_mib);
	return true;
}
