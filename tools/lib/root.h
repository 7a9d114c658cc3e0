/* SPDX-License-Identifier: GPL-2.0-only */
/* The system tree that --root names; this machine's by default. */
#ifndef ROOT_H
#define ROOT_H

#include <stdbool.h>

#include "compiler.h"

void root_init(const char *folder);
bool root_is_foreign(void);

/*
 * Where an absolute path of the tree lies on this machine; the caller frees it.
 * Links and ".." are followed as they would be after chroot(), so they cannot
 * lead out of the tree. The path need not exist. Returns NULL for a link loop.
 */
__printf(1, 2) char *root_path(const char *format, ...);

#endif
