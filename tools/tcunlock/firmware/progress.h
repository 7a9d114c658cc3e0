/* SPDX-License-Identifier: GPL-2.0-only */
/* What an import searches, passes over and installs, told while it happens. */
#ifndef PROGRESS_H
#define PROGRESS_H

#include "lib/output.h"
#include "logic/pins.h"

/* The lists of the JSON report. With NULL, each item is printed instead. */
struct progress {
	json_t *searched, *notes, *installed;
};

/* Add its lists to @report, which may be NULL. */
struct progress progress_for(json_t *report);

void progress_searching(const struct progress *progress, const char *path);

/* A file is of no use. @kind is a stable keyword for the reason. */
__printf(4, 5) void progress_unused(const struct progress *progress, const char *path,
				    const char *kind, const char *format, ...);

/* The file at @source is now @pin, perhaps in place of a wrong one; with @check, it would be. */
void progress_installed(const struct progress *progress, const struct tcu_pin *pin,
			const char *source, bool replaced, bool check);

#endif
