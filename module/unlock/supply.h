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

/* This reads nothing yet. The files are read once for all the claims that stand together. */
void tcu_supply_claim(struct tcu_claim *claim);
void tcu_supply_drop(struct tcu_claim *claim);

/*
 * Returns the small files by role, which last until the claim is dropped; the caller frees
 * @image before that. Or NULL, and @report says why.
 */
const struct tcu_bytes *tcu_supply_take(struct tcu_claim *claim, struct tcu_image **image,
					struct tcu_report *report);

#endif
