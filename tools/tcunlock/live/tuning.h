/* SPDX-License-Identifier: GPL-2.0-only */
/* What the owner has set on the cards, which unloading the driver undoes. We choose no value. */
#ifndef TUNING_H
#define TUNING_H

#include "lib/words.h"

/*
 * Add nvidia-smi's arguments for making each setting again, in the order to make them. A clock
 * lock cannot be read back. @has_daemon says that nvidia-persistenced is restarted with the
 * driver. That turns persistence mode on, so "off" is then a setting too. Returns false if
 * nvidia-smi is installed, and has failed.
 */
bool tuning_read(struct words *settings, bool has_daemon);

#endif
