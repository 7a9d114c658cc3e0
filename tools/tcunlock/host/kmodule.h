/* SPDX-License-Identifier: GPL-2.0-only */
/* What can be told from a kernel module's file. */
#ifndef KMODULE_H
#define KMODULE_H

#include "lib/blob.h"

#define KMODULE_LIMIT	(64 * SZ_1M)

/* Undo any compression that modprobe knows. Frees @file and returns false if it is damaged. */
bool kmodule_unpack(struct blob *file);

/* The release of the kernel that it was built for, or NULL. It unpacks @file. */
char *kmodule_release(struct blob *file);

/* A line of NAME:DESCRIPTION for each. It takes over @file. NULL if that is damaged. */
char *kmodule_parameters(struct blob *file);

/* The PKCS#7 signature within an unpacked @file; empty if it has none. */
struct blob kmodule_signature(const struct blob *file);

#endif
