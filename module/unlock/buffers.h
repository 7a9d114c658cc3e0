/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TCU_BUFFERS_H
#define TCU_BUFFERS_H

#include "logic/layout.h"
#include "supply.h"

/* All that one attempt gives its card to read, in memory that the card can reach. */
struct tcu_buffers {
	struct tcu_pool pool;
	struct tcu_programs programs;		/* FWSEC comes from the card, not from a file */

	struct tcu_image *image;
	struct tcu_bootloader bootloader;
	struct tcu_boot_sources sources;
	struct tcu_buffer *payload;
	struct tcu_buffer *stock_signature;	/* if the profile has one */
	struct tcu_buffer *meta;
};

/* Neither touches the card, and on failure @report says why. The first makes room for FWSEC. */
struct tcu_buffers *tcu_buffers_create(struct pci_dev *pdev, struct tcu_report *report);

/* The buffers point into the small files, so they must go before @claim does. */
int tcu_buffers_fill(struct tcu_buffers *buffers, struct tcu_claim *claim,
		     struct tcu_report *report);
void tcu_buffers_destroy(struct tcu_buffers *buffers);

#endif
