/* SPDX-License-Identifier: GPL-2.0-only */
/* Which card shows the console, and what the loader will decide about it. */
#ifndef CONSOLE_H
#define CONSOLE_H

#include "rules/console_rule.h"
#include "scenario.h"

/* The rule that mends DRM_NOT_CONFIGURED, for nvidia-drm's name, and where it goes. */
#define CONSOLE_OPTIONS		"options %s modeset=1 fbdev=1"
#define CONSOLE_OPTIONS_NAME	"zz-nvidia-console.conf"
#define CONSOLE_OPTIONS_PATH	SETTINGS_FOLDER "/" CONSOLE_OPTIONS_NAME

/* The targeted card that shows the console, or NULL. */
const struct pci_card *console_card(const struct scenario *scenario);

struct console_outlook console_foresee(const struct system *system, const struct kernel *kernel);

#endif
