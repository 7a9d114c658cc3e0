/* SPDX-License-Identifier: GPL-2.0-only */
/* What the next boot will do, by the settings and by all that doctor has found. */
#ifndef NEXT_BOOT_H
#define NEXT_BOOT_H

#include "boot/scenario.h"
#include "findings.h"

/* Whether it will try the card at @address, with nothing known to stop it. */
bool next_boot_tries(const struct scenario *scenario, const struct findings *findings,
		     const char *address);

/* In a sentence or two. The caller frees it. */
char *describe_next_boot(const struct scenario *scenario, const struct findings *findings);

#endif
