/* SPDX-License-Identifier: GPL-2.0-only */
/* Where to look for firmware files when the owner names no path. */
#ifndef PLACES_H
#define PLACES_H

#include "lib/words.h"

/*
 * Add each folder where distributions, NVIDIA's driver and the payloads' publishers
 * leave files. They are paths of the system tree, and need not exist.
 */
void usual_places(struct words *places);

/* Under sudo, HOME is root's; this is the user's, or NULL. The caller frees it. */
char *sudo_user_home(void);

#endif
