/* SPDX-License-Identifier: GPL-2.0-only */
/* Why the loader refuses the settings, and unlocks nothing. */
#ifndef SETTINGS_FAULT_H
#define SETTINGS_FAULT_H

#include "modprobe.h"
#include "settings.h"

struct settings_fault {
	char *text;		/* a clause; NULL if there is no fault */
	const char *file;	/* that has it; NULL for the kernel's command line */
	bool from_saving;	/* an editor's doing, which writing the file again undoes */
};

/* Judges @settings as they would be written, whatever @modprobe has of that file. */
struct settings_fault settings_fault_find(const struct settings *settings,
					  const struct modprobe *modprobe);

static inline void free_settings_fault(struct settings_fault *fault)
{
	free(fault->text);
}

#endif
