/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TCU_SETTINGS_H
#define TCU_SETTINGS_H

#include "logic/targets.h"

/* These never change after the load. */
struct tcu_settings {
	struct tcu_targets targets;
	bool dry_run;
	bool keep_console;
	bool together;
	bool background;
	bool resume;
	bool hibernate;
	char *guard;
};

extern struct tcu_settings tcu_settings;

int tcu_settings_init(void);

#endif
