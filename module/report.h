/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TCU_REPORT_H
#define TCU_REPORT_H

#include "logic/pins.h"
#include "profile.h"

enum tcu_step {
	TCU_STEP_NONE,
	TCU_STEP_INSPECT,
	TCU_STEP_FILES,
	TCU_STEP_BOOT,
	TCU_STEP_ROM,
	TCU_STEP_FWSEC,
	TCU_STEP_BOOTER,
	TCU_STEP_SELECTORS,
	TCU_STEP_HANDOVER,
	TCU_STEP_CONFIRM,
	TCU_STEP_COUNT
};

enum tcu_moment {
	TCU_BEFORE,
	TCU_FIRMWARE,
	TCU_AFTER,
	TCU_MOMENT_COUNT
};

struct tcu_snapshot {
	bool taken;
	u32 chip_id;
	u32 gate;
	u32 ss0;
	u32 ss1;
	u32 readout;
	u32 wpr2_low;
	u32 wpr2_high;
	u32 frts_status;
	u32 gsp_cpuctl;
	u32 sec2_cpuctl;
	u32 sec2_mailbox0;
	u32 sec2_mailbox1;
};

/* The account of one attempt. All zeroes is "pending, not tried". */
struct tcu_report {
	enum tcu_reason reason;
	enum tcu_step step;
	bool firmware_started;
	const char *needs_power_off;	/* what the reset failed to do, or NULL */
	const struct tcu_pin *bad_file;
	const struct tcu_pin *gsp_image;
	u32 step_us[TCU_STEP_COUNT];
	struct tcu_snapshot snapshots[TCU_MOMENT_COUNT];
	char detail[160];
};

extern const char * const tcu_step_names[TCU_STEP_COUNT];

/*
 * Record why the attempt ends, for better or worse. Only the first call
 * counts. Returns -ECANCELED, for a step to pass on.
 */
__printf(3, 4)
int tcu_conclude(struct tcu_report *report, enum tcu_reason reason, const char *format, ...);

enum tcu_outcome tcu_report_outcome(const struct tcu_report *report);
void tcu_report_log(const struct tcu_report *report, const char *address);

void tcu_snapshot_take(struct tcu_snapshot *snapshot, const struct tcu_profile *profile,
		       const struct tcu_gpu *gpu);

static inline bool tcu_selectors_set(const struct tcu_snapshot *snapshot)
{
	return snapshot->ss0 == SS0_FULL_RATE && snapshot->ss1 == SS1_FULL_RATE;
}

#endif
