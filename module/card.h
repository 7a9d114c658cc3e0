/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TCU_CARD_H
#define TCU_CARD_H

#include "hw/rate.h"
#include "quarantine.h"
#include "state.h"
#include "turns.h"

/* What sleep.c sets aside before a system sleep, since nothing is allocated at the wake. */
struct tcu_wake_plan {
	bool restore;
	bool shows_console;
	bool memory_may_be_live;
	bool has_news;			/* for a uevent, once that may allocate */
	struct tcu_gpu gpu;
	struct tcu_claim claim;
	struct tcu_buffers *buffers;
	struct tcu_report report;	/* any reason why no firmware may start */
};

/*
 * Our child device of a supported PCI function. It carries the sysfs files, the
 * firmware requests and the sleep callbacks. The function's device lock is held
 * to create or destroy a card, and to touch the hardware.
 */
struct tcu_card {
	struct device dev;
	struct pci_dev *pdev;
	const struct tcu_model *model;
	struct tcu_state *state;
	struct tcu_rate_cache rate;
	struct tcu_wake_plan wake;
	bool woke_from_suspend;		/* and ran its firmware then */
	bool woke_from_hibernation;
	struct tcu_fence fence;
};

#define to_tcu_card(d)	container_of(d, struct tcu_card, dev)

/* Holds every card. main.c gives it the sysfs files and sleep callbacks. */
extern struct class tcu_class;

static inline const struct tcu_model *tcu_model_of(struct pci_dev *pdev)
{
	return tcu_model_find(pdev->vendor, pdev->device, pdev->class >> 8);
}

/* Take the function's device lock, unless that takes long or we are killed. */
bool tcu_card_lock(struct pci_dev *pdev);

/* These need that lock, which also keeps the result alive. */
struct tcu_card *tcu_card_find(struct pci_dev *pdev);
struct tcu_card *tcu_card_find_or_add(struct pci_dev *pdev, const struct tcu_model *model);
void tcu_card_record(struct tcu_card *card, const struct tcu_report *report);

/* The same. Whether it has been seen at full rate since the load; if not, this looks again. */
bool tcu_card_was_full(struct tcu_card *card);

/* The same. Returns whether firmware was started. */
bool tcu_card_try(struct tcu_card *card, enum tcu_occasion occasion);

/* A try in two halves, for a caller that has the module pinned. Giving up needs no lock. */
void tcu_card_get_in_line(struct tcu_card *card, struct tcu_turn *turn, enum tcu_occasion occasion,
			  const bool *cancelled);
void tcu_card_take_turn(struct tcu_card *card, struct tcu_turn *turn);
void tcu_card_give_up_turn(struct tcu_turn *turn);

/* Send a uevent with the card's state. */
void tcu_card_announce(struct tcu_card *card);

#endif
