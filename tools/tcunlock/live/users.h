/* SPDX-License-Identifier: GPL-2.0-only */
/* The processes that keep NVIDIA's driver from being unloaded. */
#ifndef USERS_H
#define USERS_H

#include "doctor/findings.h"
#include "host/cards.h"
#include "lib/words.h"

struct users {
	struct words helpers;		/* NVIDIA's own services that are running, as units */
	struct findings others;		/* a blocker for each other program */
	char *desktop;			/* one of those that draws on a screen, or NULL */
};

void users_find(struct users *users, const struct cards *cards);
void free_users(struct users *users);

#endif
