/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A GPU that the driver powers down when it is idle loses the unlock. The settings say
 * whether to prevent that, and the loader does so in each boot that unlocks a card.
 */
#ifndef AWAKE_H
#define AWAKE_H

#include "system.h"

/* Whether the driver, with the options that it has, powers this supported card down. */
bool sleeps_when_idle(const struct system *system, const struct pci_card *card);

/* Where the option comes from by which it does so even if we keep the card awake; or NULL. */
const char *awake_overruled_by(const struct system *system, const struct pci_card *card);

/* Whether enabling should keep the GPU awake: it would sleep, and the owner has not objected. */
bool awake_is_wanted(const struct settings *settings, const struct system *system);

/* Say so in the settings, but not yet in their file. */
void awake_choose(struct settings *settings, const struct system *system);

#endif
