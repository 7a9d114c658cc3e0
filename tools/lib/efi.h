/* SPDX-License-Identifier: GPL-2.0-only */
/* EFI variables, through efivarfs. A @name ends with its vendor's GUID. */
#ifndef EFI_H
#define EFI_H

#include "blob.h"

bool efi_has_variables(void);

/* Whether the machine has them, but efivarfs is not there to show them. */
bool efi_is_unmounted(void);

/* These return 0 or -errno. Removing a variable that is not there succeeds. */
int efi_read(struct blob *value, const char *name);
int efi_write(const char *name, const char *text);
int efi_remove(const char *name);

/* Have efivarfs list a variable that the kernel has set in this boot, and read it. Needs root. */
int efi_read_unlisted(struct blob *value, const char *name);

#endif
