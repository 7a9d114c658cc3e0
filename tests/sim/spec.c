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
	[FAULT_VANISH_IN_BOOTER] = "vanish-in-booter",
	[FAULT_STALE_HALT] = "stale-halt",
	[FAULT_SELECTORS_DROPPED] = "selectors-dropped",
	[FAULT_READOUT_STUCK] = "readout-stuck",
	[FAULT_NO_FLR] = "no-flr",
	[FAULT_FLR_IGNORED] = "flr-ignored",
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

static bool parse_name(const char *text, const char *const *names, unsigned int count, u32 *set)
{
	for (unsigned int i = 0; i < count; i++) {
		if (!strcmp(text, names[i])) {
			*set |= BIT(i);
			return true;
		}
	}
	return false;
}

static bool parse_number(const char *text, int base, u32 max, u32 *number)
{
	char *end;
	u64 value = strtoull(text, &end, base);

	*number = value;
	return end != text && !*end && value <= max;
}

static bool parse_option(struct spec *spec, char *value, struct error *error)
{
	const char *key = strsep(&value, "=");
	bool valid;

	if (!value) {
		if (strcmp(key, "foreign") != 0)
			return fail(error, "unknown option '%s'", key);
		spec->foreign = true;
		return true;
	}

	if (!strcmp(key, "rom"))
		return blob_map(&spec->rom, error, "%s", value);

	if (!strcmp(key, "fault")) {
		valid = parse_name(value, fault_names, FAULTS, &spec->faults);
	} else if (!strcmp(key, "state")) {
		valid = parse_name(value, state_names, STATES, &spec->states);
	} else if (!strcmp(key, "vram")) {
		valid = parse_number(value, 10, 0xffff, &spec->vram_mib);
	} else if (!strcmp(key, "class")) {
		valid = parse_number(value, 16, 0xffff, &spec->class);
	} else if (!strcmp(key, "vga")) {
		valid = parse_number(value, 16, 0xffffffff, &spec->vga);
	} else if (!strcmp(key, "chip")) {
		valid = parse_number(value, 16, BOOT_0_CHIP_MAX, &spec->chip);
		spec->chip_given = true;
	} else {
		return fail(error, "unknown option '%s'", key);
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
