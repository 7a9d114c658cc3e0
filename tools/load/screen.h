/* SPDX-License-Identifier: GPL-2.0-only */
/* Seeing the screen through the reset of the card that shows it. */
#ifndef SCREEN_H
#define SCREEN_H

#include "rules/modprobe.h"

/* Whether the module has to leave that card alone. In any doubt, it has. */
bool screen_must_stay(const struct modprobe *config);

/* Keep plymouth from drawing into the card at @address, until screen_restore(). */
void screen_pause(const char *address);

/*
 * For udev, once it has loaded the card's driver; or for a bundle, which loads that driver
 * along with nvidia-drm. False if the screen stays dark.
 */
bool screen_restore(const struct modprobe *config, const char *address);

#endif
