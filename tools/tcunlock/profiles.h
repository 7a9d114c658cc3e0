/* SPDX-License-Identifier: GPL-2.0-only */
/* What both firmware commands do: choose the profiles, and report on their files. */
#ifndef PROFILES_H
#define PROFILES_H

#include "command.h"
#include "lib/output.h"
#include "store.h"

struct profiles {
	unsigned int wanted;			/* a bit for each family */
	struct store store[TCU_FAMILY_COUNT];	/* only those are read */
};

static inline bool is_wanted(const struct profiles *profiles, enum tcu_family family)
{
	return profiles->wanted & BIT(family);
}

/* Those of the cards present, and those that --profile asks for. Dies if there are none. */
void profiles_read(struct profiles *profiles, const struct options *options);
void profiles_free(struct profiles *profiles);
bool profiles_complete(const struct profiles *profiles);

/* What to do about @role, or NULL if it is in order. The caller frees it. */
char *role_next_step(const struct store *store, enum tcu_role role);

/*
 * Print the state of every file and what to do about it, and return the exit
 * status. With --json, @report is the object to complete and print; otherwise NULL.
 */
int profiles_report(const struct profiles *profiles, json_t *report);

#endif
