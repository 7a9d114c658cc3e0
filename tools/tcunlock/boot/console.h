/* SPDX-License-Identifier: GPL-2.0-only */
/* Which card shows the console, and what the loader will decide about it. */
#ifndef CONSOLE_H
#define CONSOLE_H

#include "rules/console_rule.h"
#include "system.h"

/* The targeted card that shows the console, or NULL. */
const struct pci_card *console_card(const struct system *system);

struct console_outlook console_foresee(const struct system *system, const struct kernel *kernel);

#endif
