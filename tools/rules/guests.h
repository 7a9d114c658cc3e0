/* SPDX-License-Identifier: GPL-2.0-only */
/* Cards that are set aside for a virtual machine. */
#ifndef GUESTS_H
#define GUESTS_H

#include "modprobe.h"

#define GUEST_DRIVERS	"@(vfio-pci|pci-stub|pciback)"

/* The driver that has the card now, or NULL. The caller frees it. */
char *bound_driver(const char *address);

/* The module that is set up to take the card for a guest, or NULL. */
const char *reserved_by(const struct modprobe *config, const char *address);

/* By either of those. */
bool is_set_aside(const struct modprobe *config, const char *address);

#endif
