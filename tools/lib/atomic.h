/* SPDX-License-Identifier: GPL-2.0-only */
/* Writing a file so that nobody ever sees a part of it, even after a crash. */
#ifndef ATOMIC_H
#define ATOMIC_H

#include "blob.h"

/*
 * Make or replace @folder/@name with mode 0644, and any folders that it lacks
 * with mode 0755, whatever the umask. Returns 0 or -errno.
 */
int write_atomically(const char *folder, const char *name, const struct blob *contents);

#endif
