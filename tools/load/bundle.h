/* SPDX-License-Identifier: GPL-2.0-only */
/* A bundle: one folder with the module, its settings and its files; see docs/bundle.md. */
#ifndef BUNDLE_H
#define BUNDLE_H

#include "rules/modprobe.h"

#define NOT_UNLOCKED	"no card is unlocked, because "

/* NULL if tcunlock is installed. */
extern const char *bundle_folder;

void bundle_use(const char *folder);

/* Let the kernel find the files, and add the command that loads the module. Or die. */
void bundle_prepare(struct words *argv, const struct modprobe *config);

#endif
