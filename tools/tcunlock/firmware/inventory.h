/* SPDX-License-Identifier: GPL-2.0-only */
/* Which profiles this machine needs files for, and which of those files it lacks. */
#ifndef INVENTORY_H
#define INVENTORY_H

#include "store.h"

struct inventory {
	unsigned int wanted;			/* a bit for each family */
	struct store store[TCU_FAMILY_COUNT];	/* only those are read */
	bool failed;				/* an import has complained */
	bool check;				/* for --check: an import changes only @store */
};

static inline bool is_wanted(const struct inventory *inventory, enum tcu_family family)
{
	return inventory->wanted & BIT(family);
}

/*
 * Take the profiles of the cards that cards_scan() finds with @pci_dump, and
 * those with a bit in @also. Dies if there are none.
 */
void inventory_read(struct inventory *inventory, unsigned int also, const char *pci_dump);
void inventory_free(struct inventory *inventory);
bool inventory_complete(const struct inventory *inventory);

/* What to do about @role, or NULL if it is in order. The caller frees it. */
char *role_next_step(const struct store *store, enum tcu_role role);

#endif
