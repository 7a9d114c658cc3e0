/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The value that an option of NVIDIA's driver will have at the next boot. Graphics
 * switchers pass options on modprobe's command line, where no file shows them, so
 * the running driver's word counts.
 */
#ifndef DRIVER_OPTION_H
#define DRIVER_OPTION_H

#include "rules/modprobe.h"

#define OPTION_PREFIX	"NVreg_"

struct driver_option {
	unsigned long value;
	bool in_force;			/* the running driver has it too */
	const struct rule *rule;	/* the last that sets it, or NULL */
};

/* What is in force, unless the owner has set another value since the driver was loaded. */
struct driver_option driver_option_find(const struct modprobe *config, const char *name,
					unsigned long by_default);

/* Also true if that is not known. */
bool changed_since_boot(const char *file);

#endif
