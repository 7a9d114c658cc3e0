/* SPDX-License-Identifier: GPL-2.0-only */
/* Whether the kernel will accept a module's signature. */
#ifndef SECUREBOOT_H
#define SECUREBOOT_H

#include "lib/blob.h"

enum trust { UNSIGNED, KEY_UNKNOWN, KEY_PENDING, KEY_ENROLLED };

bool secure_boot_is_on(void);

/* Not the same: Arch's kernels take any module under Secure Boot, and others can be told not to. */
bool signatures_are_required(void);

/* For a module that is not built yet. */
bool dkms_key_is_enrolled(void);

/*
 * Judge the module at @path of the system tree. Unless it is unsigned, set
 * @certificate to the file of DKMS's that belongs to its signer, or to NULL.
 */
enum trust module_trust(const char *path, char **certificate);

#endif
