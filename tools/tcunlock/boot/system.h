/* SPDX-License-Identifier: GPL-2.0-only */
/* Everything that decides what the next boot will do. */
#ifndef SYSTEM_H
#define SYSTEM_H

#include "firmware/inventory.h"
#include "host/cards.h"
#include "host/plan.h"
#include "image_search.h"
#include "rules/modprobe.h"

struct system {
	struct cards cards;
	bool has_bus;
	struct modprobe modprobe;
	struct settings settings;	/* a command may change them before it writes them */
	struct guard guard;
	struct kernels kernels;
	struct unchecked unchecked;
	struct store store[TCU_FAMILY_COUNT];	/* use system_store() */
	char *ledger_at_begin;		/* its text, by which apply.c knows a change */
	bool check;			/* apply.c is to change only this structure */
	bool rebuilds_only_old;		/* the owner is turning something off, not on */
	bool forgotten;			/* the owner has just had the settings removed */
	bool changed;			/* apply.c has changed the system, or would have */
};

/* The images may be slow to read, and some commands need none, so that is a step of its own. */
void system_read(struct system *system);
void system_read_images(struct system *system);
void free_system(struct system *system);

static inline enum plan system_plan(const struct system *system)
{
	return plan_of(&system->settings, &system->guard);
}

/* Whether the card is supported and the settings name it, enabled or not. */
bool system_targets(const struct system *system, const struct pci_card *card);

static inline enum choice system_choice(const struct system *system, const char *address)
{
	return choice_of(&system->settings, &system->modprobe, address);
}

/* Add each targeted card that is there now, was earlier in this boot, or was at an enable. */
void system_expected_cards(struct words *addresses, const struct system *system);

/* The generations of the targeted cards, a bit for each. */
unsigned int system_families(const struct system *system);

/* The running kernel if it is installed, or else the next boot's. */
const struct kernel *system_kernel(const struct system *system);

/* The one that the next boot most likely starts; an empty one if there is none. */
const struct kernel *system_next_kernel(const struct system *system);

/* Checked on first use. */
const struct store *system_store(struct system *system, enum tcu_family family);

/* Take over what an import knows of the files. After a --check, the disk does not show that. */
void system_adopt_files(struct system *system, struct inventory *inventory);

#endif
