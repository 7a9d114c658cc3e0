/* SPDX-License-Identifier: GPL-2.0-only */
/* The state of a card while a figure was taken. */
#ifndef CONDITIONS_H
#define CONDITIONS_H

#include <math.h>

#include "lib/words.h"
#include "logic/portable.h"

/* Why a card is held below its clock. The bits are NVML's, whose name for each stands beside it. */
#define THROTTLE_APPLICATION_CLOCKS	0x002	/* nvmlClocksEventReasonApplicationsClocksSetting */
#define THROTTLE_POWER_CAP		0x004	/* nvmlClocksEventReasonSwPowerCap */
#define THROTTLE_HARDWARE_SLOWDOWN	0x008	/* nvmlClocksThrottleReasonHwSlowdown */
#define THROTTLE_SYNC_BOOST		0x010	/* nvmlClocksEventReasonSyncBoost */
#define THROTTLE_SOFTWARE_THERMAL	0x020	/* nvmlClocksEventReasonSwThermalSlowdown */
#define THROTTLE_HARDWARE_THERMAL	0x040	/* nvmlClocksThrottleReasonHwThermalSlowdown */
#define THROTTLE_POWER_BRAKE		0x080	/* nvmlClocksThrottleReasonHwPowerBrakeSlowdown */
#define THROTTLE_DISPLAY_CLOCKS		0x100	/* nvmlClocksEventReasonDisplayClockSetting */

enum reading {
	READING_SM_CLOCK,
	READING_MEMORY_CLOCK,
	READING_POWER,
	READING_POWER_LIMIT,
	READING_DEFAULT_POWER_LIMIT,
	READING_TEMPERATURE,
	READING_COMPUTE_PROCESSES,
	READING_GRAPHICS_PROCESSES,
	READING_LOAD_BEFORE,		/* how busy others kept the card just before the run */
	READING_COUNT
};

/* In records. */
extern const char *const reading_names[READING_COUNT];

struct conditions {
	double readings[READING_COUNT];		/* NaN if the driver does not say */
	bool knows_throttles;
	u64 throttles;				/* each THROTTLE_ bit that was seen */
};

#define UNKNOWN_CONDITIONS	((struct conditions){ .readings[0 ... READING_COUNT - 1] = NAN })

/* A bit that we have no name for is named by its value, as in "0x200". */
void throttles_name(struct words *names, u64 throttles);
u64 throttle_named(const char *name);

/* Both return a new string, which is empty if there is nothing to say. */
char *throttles_describe(const struct conditions *conditions);
char *conditions_describe(const struct conditions *conditions);

#endif
