/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TCU_STATE_H
#define TCU_STATE_H

#include <linux/mutex.h>

#include "unlock/report.h"

/*
 * All that we remember of one card. Removing a card and scanning the bus again
 * gives it a new pci_dev, but does not stop its firmware. So this belongs to
 * the address, and lasts as long as the module.
 *
 * It changes under the card's device lock and @lock, so either is enough to read it.
 */
struct tcu_state {
	char address[32];
	const struct tcu_model *model;
	struct list_head node;

	struct mutex lock;		/* for readers who must not wait for the hardware */
	struct tcu_report report;	/* of the last attempt */
	bool was_full;			/* at any time since the load */
	bool has_run_firmware;		/* and the machine has come through */
};

/* The state of a card that has just appeared, or NULL if there is no memory. */
struct tcu_state *tcu_state_attach(const char *address, const struct tcu_model *model);
void tcu_states_free(void);

/* Once this is false, the report never changes again. */
bool tcu_state_may_try(const struct tcu_state *state);

/* The one way to change a present card's state. It logs @report, and says if that is news. */
bool tcu_state_record(struct tcu_state *state, const struct tcu_report *report);

#endif
