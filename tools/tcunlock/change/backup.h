/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A copy of the boot files, on disk, for as long as a rebuild is unfinished. It
 * outlasts a kill or a power cut, and each file lies in it under its own path.
 */
#ifndef BACKUP_H
#define BACKUP_H

#include "lib/words.h"

#define BACKUP_FOLDER	"/var/lib/tcunlock-backup"

bool backup_exists(void);

/* Returns 0 or -errno. There is then either a whole backup or none. */
int backup_make(const struct words *paths);
void backup_remove(void);

/* Wait until no other process has the backup locked, and lock it. Returns a descriptor or -1. */
int backup_lock(void);

/* Add the paths that were backed up. */
void backup_list(struct words *paths);

/* Where the backup keeps one of them. The caller frees it. */
char *saved_as(const char *path);

/* Put those back that have changed. Complains and returns false on failure. */
bool backup_restore(const struct words *paths);

#endif
