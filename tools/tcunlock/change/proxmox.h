/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Proxmox boots copies of the images in /boot, from partitions that it mounts only
 * to write over them. No stage can cover those, so we make the copies instead.
 */
#ifndef PROXMOX_H
#define PROXMOX_H

#include "boot/system.h"

/*
 * Replace each copy that is at fault, if its original is in order, and add
 * that to @written. Complains and returns false if one could not be replaced.
 */
bool proxmox_refresh(struct system *system, struct words *written);

#endif
