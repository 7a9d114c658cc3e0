/* SPDX-License-Identifier: GPL-2.0-only */
/* A command that changes the next boot: the machine as it was, and what is wanted of it. */
#ifndef INTENT_H
#define INTENT_H

#include "boot/scenario.h"

struct intent {
	struct system system;		/* read anew after a rebuild, and at the end */
	struct settings settings;	/* as they are to be */
	struct guard guard;		/* likewise */
	const struct store *store;	/* what an import knows of the files, or NULL */
	char *ledger_at_begin;
	struct words rebuilt;		/* the images' paths */
	bool check;			/* only this structure is to change */
	bool rebuilds_only_old;		/* the owner is turning something off, not on */
	bool forgotten;			/* the owner is having the settings removed */
	bool changed;			/* the system has, or would have */
};

/* As the machine will be if all goes well. */
static inline struct scenario intent_scenario(const struct intent *intent)
{
	return (struct scenario){
		.system = &intent->system,
		.settings = &intent->settings,
		.guard = &intent->guard,
		.store = intent->store ?: intent->system.store,
		.will_rebuild = true,
	};
}

#endif
