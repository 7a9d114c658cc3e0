/* SPDX-License-Identifier: GPL-2.0-only */
/* Loading the module for the cards that the owner has chosen. */
#ifndef LOAD_H
#define LOAD_H

#include "rules/choice.h"

/* With @watch, the caller promises to run 'load came-up'. False if it has complained. */
bool load_module(const struct settings *settings, const struct modprobe *config, bool watch);

/* The same, as often as the driver is asked for. It brings the screen back too. */
bool load_bundle(const struct settings *settings, const struct modprobe *config, bool watch);

#endif
