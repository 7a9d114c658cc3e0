/* SPDX-License-Identifier: GPL-2.0-only */
/* The files that a boot loader could start: all that is in /boot and on the EFI partition. */
#ifndef PARTITIONS_H
#define PARTITIONS_H

#include "lib/words.h"

struct boot_files {
	struct words current;
	struct words spare;	/* kept for a rescue or a rollback, or another system's */
	struct words closed;	/* folders that we could not enter */
	struct words unmounted;	/* boot partitions that fstab lists */
};

void boot_files_find(struct boot_files *files);
void free_boot_files(struct boot_files *files);

/* Add the regular files below @folder that are not hidden, in order. Links are not followed. */
void list_files(struct words *files, struct words *closed, const char *folder);

/* Proxmox boots copies of the images, from partitions that it mounts only to write them. */
bool has_hidden_copies(void);

#endif
