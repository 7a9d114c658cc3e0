/* SPDX-License-Identifier: GPL-2.0-only */
/* The files that a boot loader could start: all that is in /boot and on the EFI partition. */
#ifndef PARTITIONS_H
#define PARTITIONS_H

#include "lib/words.h"

/* Where an image may be that a search has not seen into. */
struct unchecked {
	struct words unreadable;	/* folders, and images of no known kernel */
	struct words unmounted;		/* boot partitions that fstab lists */
	struct words spare;		/* kept for a rescue or a rollback, or another system's */
};

void free_unchecked(struct unchecked *unchecked);

/* Add this system's own files to @current, and to @unchecked all that is passed over. */
void boot_files_find(struct words *current, struct unchecked *unchecked);

/* Add the regular files below @folder that are not hidden, in order. Links are not followed. */
void list_files(struct words *files, struct words *closed, const char *folder);

/* Proxmox boots copies of the images, from partitions that it mounts only to write them. */
bool has_hidden_copies(void);

#endif
