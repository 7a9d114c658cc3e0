/* SPDX-License-Identifier: GPL-2.0-only */
/* The description of one card on simcard's command line. */
#ifndef SIM_SPEC_H
#define SIM_SPEC_H

#include "firmware.h"
#include "glitch_kinds.h"

/* To add a fault: a line here, its name in spec.c, and a strikes() test where it acts. */
enum fault {
	FAULT_BAD_ROM,
	FAULT_BOOT_NEVER_DONE,
	FAULT_FWSEC_HANGS,
	FAULT_FWSEC_ERROR,
	FAULT_WPR2_MISPLACED,
	FAULT_BOOTER_ERROR,
	FAULT_GATE_NEVER_OPENS,
	FAULT_NO_MARKER,
	FAULT_WRONG_CORE,
	FAULT_WPR2_STAYS_UP,
	FAULT_VANISH_IN_BOOTER,
	FAULT_STALE_HALT,
	FAULT_SELECTORS_DROPPED,
	FAULT_READOUT_STUCK,
	FAULT_NO_FLR,
	FAULT_FLR_IGNORED,
	FAULT_FLR_SPARES_FIRMWARE,
	FAULT_RESET_REFUSED,
	FAULT_FLR_LOSES_UNLOCK,
	FAULT_TRANSACTIONS_PENDING,
	FAULTS
};

enum state {
	STATE_UNLOCKED,
	STATE_GATE_OPEN,
	STATE_WPR2_UP,
	STATE_USED,
	STATE_BUS_MASTER,
	STATES
};

struct spec {
	u16 device;
	u32 class;
	u32 chip;
	bool chip_given;
	bool foreign;
	u32 vram_mib;
	u32 vga;
	u32 faults;		/* BIT(enum fault) */
	u32 booter_status;	/* with FAULT_BOOTER_ERROR */
	struct glitch glitch;
	struct misread misreads[MAX_MISREADS];
	unsigned int misread_count;
	bool survey;
	bool timed;
	u32 states;		/* BIT(enum state) */
	struct blob rom;	/* empty for the made-up ROM */
	bool plain_rom;
	const struct release *driver;	/* for each family, if a real driver has its own */
};

bool spec_parse(struct spec *spec, const char *text, struct error *error);

/* Applies one of the options that may change while the card runs. It overwrites @option. */
bool spec_amend(struct spec *spec, char *option, struct error *error);
void spec_clear_faults(struct spec *spec);

/* Whether such a card can exist. */
bool spec_check(const struct spec *spec, struct error *error);

#endif
