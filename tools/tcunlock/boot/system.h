/* SPDX-License-Identifier: GPL-2.0-only */
/* The machine as it is, read once. All that judges it gets this as a constant. */
#ifndef SYSTEM_H
#define SYSTEM_H

#include "firmware/store.h"
#include "host/cards.h"
#include "host/module_state.h"
#include "host/plan.h"
#include "image_search.h"

struct system {
	struct cards cards;
	struct card_state *state;	/* use system_state() */
	bool has_bus;
	bool has_files[TCU_FAMILY_COUNT];	/* of the cards' generations, by size alone */
	bool from_dump;			/* then nothing but the cards is known */
	struct module_state module;
	struct words seen;		/* by the module in this boot, gone or not */
	struct words dead;		/* those of them that have needed a power-off */
	struct modprobe modprobe;
	struct settings settings;	/* as they are saved */
	int settings_error;		/* if they cannot be read; they are then as if empty */
	struct guard guard;
	bool plan_is_new;

	/* From here on, only after system_read_boot(). */
	bool is_untouched;		/* tcunlock is not installed, loaded or set up */
	struct kernels kernels;
	struct unchecked unchecked;
	struct store store[TCU_FAMILY_COUNT];	/* of the cards' generations */
};

/* This needs no root, and wakes no card. With @pci_dump, the cards are those in that file. */
void system_read_now(struct system *system, const char *pci_dump);

/* What the next boot will use. That is slow the first time, so it is a step of its own. */
void system_read_boot(struct system *system);

/* Both. Dies if the settings cannot be read. */
void system_read(struct system *system);
void free_system(struct system *system);

/* What the module says of one of @system's cards. */
static inline const struct card_state *system_state(const struct system *system,
						    const struct pci_card *card)
{
	return &system->state[card - system->cards.card];
}

/* The running kernel if it is installed, or else the next boot's. */
const struct kernel *system_kernel(const struct system *system);

/* The one that the next boot most likely starts; an empty one if there is none. */
const struct kernel *system_next_kernel(const struct system *system);

#endif
