/* SPDX-License-Identifier: GPL-2.0-only */
/* The cards that the loaded module knows, each by its PCI address. */
#ifndef SYSFS_H
#define SYSFS_H

#include "lib/words.h"

void cards_list(struct words *addresses);

/* Whether that file of the module's account of the card matches @pattern. */
bool card_shows(const char *address, const char *file, const char *pattern);

/* Whether the card is the one that the firmware lit. */
bool card_is_primary(const char *address);

bool card_has_driver(const char *address, const char *pattern);

/* Returns 0 or -errno. */
int sysfs_write(const char *path, const char *text);

/* Have vfio-pci let go of the card and take it again, unless it is in use. Complains on failure. */
void card_rebind_vfio(const char *address);

#endif
