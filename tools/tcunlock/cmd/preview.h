/* SPDX-License-Identifier: GPL-2.0-only */
/* Before anything is installed: whether this machine can be unlocked, and all that it takes. */
#ifndef PREVIEW_H
#define PREVIEW_H

#include "boot/system.h"

void preview_show(const struct system *system, bool json);

#endif
