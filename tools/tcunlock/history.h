/* SPDX-License-Identifier: GPL-2.0-only */
/* What other projects' users have published about particular cards. None of it is our own. */
#ifndef HISTORY_H
#define HISTORY_H

#include "logic/portable.h"

struct history {
	u16 device;
	bool in_doubt;		/* no report shows a lasting gain */
	const char *finding;	/* doctor's keyword */
	const char *text;
};

/* NULL if there is nothing to warn of. */
const struct history *history_of(u16 device);

#endif
