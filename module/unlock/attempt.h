/* SPDX-License-Identifier: GPL-2.0-only */
/* One attempt to unlock one card. */
#ifndef TCU_ATTEMPT_H
#define TCU_ATTEMPT_H

#include "buffers.h"
#include "hw/pci.h"

enum tcu_occasion {
	TCU_AT_LOAD,		/* no driver is known to follow */
	TCU_AT_BIND,
	TCU_AT_VFIO_BIND,	/* the driver that follows will reset the card */
	TCU_AT_RESUME,		/* the driver is bound, but still asleep */
};

struct tcu_attempt {
	/* The caller's to fill; it zeroes the rest. */
	struct pci_dev *pdev;
	const struct tcu_model *model;
	struct tcu_claim claim;		/* the caller's to drop; none at resume */
	enum tcu_occasion occasion;
	bool dry_run;
	bool keep_console;
	bool shows_console;
	bool is_set_aside;		/* for a virtual machine, and not named by the owner */
	bool memory_may_be_live;	/* with a sleeping driver's state in it */

	/* It may wait, or conclude the attempt; but not after the first step that @writes. */
	int (*before_step)(struct tcu_attempt *attempt, enum tcu_step step, bool writes);

	/*
	 * At resume, when nothing is allocated: the mapping, the buffers, and any reason
	 * why no firmware may start. The first two are the attempt's to free.
	 */
	struct tcu_gpu gpu;
	struct tcu_buffers *buffers;
	const struct tcu_report *before_sleep;

	struct tcu_report report;
	const struct tcu_profile *profile;
	struct tcu_pci pci;
	struct tcu_layout_input layout_input;
	struct tcu_layout layout;
	bool was_reset;
};

/* False until the card has been inspected. */
static inline bool tcu_gate_was_open(const struct tcu_attempt *attempt)
{
	return attempt->report.snapshots[TCU_BEFORE].gate == GATE_OPEN;
}

#endif
