/* SPDX-License-Identifier: GPL-2.0-only */
/* A fault that can be put anywhere: one way to misbehave, at one register, in one stage. */
#ifndef SIM_GLITCH_KINDS_H
#define SIM_GLITCH_KINDS_H

#include "util.h"

/* The parts of an unlock, as far as a card can tell them apart. */
enum stage {
	STAGE_UNTOUCHED,
	STAGE_FIRST_READS,
	STAGE_BOOT_WAIT,
	STAGE_ROM,
	STAGE_FWSEC_LOAD,
	STAGE_FWSEC_RUN,
	STAGE_BOOTER_LOAD,
	STAGE_BOOTER_RUN,
	STAGE_SELECTORS,
	STAGE_HAND_OVER,
	STAGE_RESET_WAIT,
	STAGE_CONFIRM,
	STAGE_DRIVER,
	STAGES
};

enum glitch_kind {
	GLITCH_NONE,
	GLITCH_HANG,
	GLITCH_ONES,
	GLITCH_BADF,
	GLITCH_DROP,
	GLITCH_VANISH,
	GLITCH_KINDS
};

/* A site is a register's offset in BAR0, or this plus a word's offset in configuration space. */
#define CONFIG_SITES	0xc000000U

struct glitch {
	enum stage stage;
	enum glitch_kind kind;
	u32 site;
	bool lasting;
};

/* A register that gives a wrong value, from one of its reads in a stage to the end of the stage. */
struct misread {
	enum stage stage;
	u32 site, value;
	u32 first;	/* counted from 1 */
};

#define MAX_MISREADS	2

extern const char *const stage_names[STAGES];
extern const char *const glitch_names[GLITCH_KINDS];

#endif
