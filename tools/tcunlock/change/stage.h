/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Most generators write straight over the images on an EFI partition, where a power cut would
 * leave half of one. So a copy of each such folder, the stage, is mounted over it while they
 * run, and we replace the real files afterwards. An int that is returned is 0 or -errno.
 */
#ifndef STAGE_H
#define STAGE_H

#include "boot/kernels.h"

/* From now on, only we and our children see what we mount, and it goes when we do. */
int keep_mounts_private(void);

bool is_staged(const struct kernel *kernel, const struct image *image);

/* Cover the folders that need it, and list them. The stage is a part of the backup. */
int stage_open(struct words *folders, const struct kernels *kernels);

/* Uncover them. */
void stage_close(const struct words *folders);

/* After that, make them like the stage. What booted before still boots after each step. */
int stage_publish(const struct words *folders);

#endif
