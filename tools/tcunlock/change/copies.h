/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A copy of each image that is being rebuilt, kept until the new one has been read back.
 * Only the owner puts one back: we cannot know what else has changed in /boot meanwhile.
 */
#ifndef COPIES_H
#define COPIES_H

#include "boot/system.h"

#define COPIES_FOLDER	"/var/lib/tcunlock/images"

/* Returns 0 or -errno. */
int copy_keep(const struct kernel *kernel, const char *path);

/* Remove the copies that are not needed any more. */
void copies_drop(const struct system *system);

/* Add each image that is damaged or gone and has a copy, and the command that puts that back. */
void copies_needed(struct words *paths, struct words *commands, const struct system *system);

#endif
