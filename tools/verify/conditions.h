/* SPDX-License-Identifier: GPL-2.0-only */
/* The state of a card while a figure was taken. */
#ifndef CONDITIONS_H
#define CONDITIONS_H

#include "logic/portable.h"

enum reading {
	READING_SM_CLOCK,
	READING_MEMORY_CLOCK,
	READING_POWER,
	READING_POWER_LIMIT,
	READING_DEFAULT_POWER_LIMIT,
	READING_TEMPERATURE,
	READING_COMPUTE_PROCESSES,
	READING_GRAPHICS_PROCESSES,
	READING_COUNT
};

/* In records. */
extern const char *const reading_names[READING_COUNT];

struct conditions {
	double readings[READING_COUNT];		/* NaN if the driver does not say */
	bool knows_throttles;
	u64 throttles;				/* NVML's bits: each that was seen */
};

struct throttle {
	u64 bit;
	const char *name;
};

/* Ends with an empty row. */
extern const struct throttle throttles[];

void conditions_init(struct conditions *conditions);

/* Both return a new string, which is empty if there is nothing to say. */
char *throttles_describe(const struct conditions *conditions);
char *conditions_describe(const struct conditions *conditions);

#endif
