/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TCU_SUPPLY_H
#define TCU_SUPPLY_H

#include "files.h"

/* One card's share in its family's files. Zeroes are a claim that was never made. */
struct tcu_claim {
	/* The caller's to fill; it zeroes the rest. */
	enum tcu_family family;
	struct device *dev;		/* a device of ours, never the card */
	const bool *cancelled;		/* optional; see tcu_await_change() */
	bool for_sleep;			/* it neither waits for memory nor is waited for */

	bool has_image;
	bool was_short;			/* it has had to wait for memory */
};

/* What a claim comes to. */
struct tcu_delivery {
	const struct tcu_bytes *small;	/* by role; there until the claim is dropped */
	struct tcu_image *image;	/* the caller's, to free before it drops the claim */
};

/* This reads nothing yet. The files are read once for all the claims that stand together. */
void tcu_supply_claim(struct tcu_claim *claim);
void tcu_supply_drop(struct tcu_claim *claim);

/* Get the checked files. On an error, @report says why. */
int tcu_supply_take(struct tcu_claim *claim, struct tcu_delivery *delivery,
		    struct tcu_report *report);

#endif
