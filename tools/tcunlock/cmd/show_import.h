/* SPDX-License-Identifier: GPL-2.0-only */
/* An import's part of a command's report. */
#ifndef SHOW_IMPORT_H
#define SHOW_IMPORT_H

#include "firmware/progress.h"

/* Have import_files() add to @report, or print if that is NULL. */
static inline struct progress show_import(json_t *report)
{
	struct progress progress = {};

	if (report) {
		json_put(report, "searched", progress.searched = json_array());
		json_put(report, "notes", progress.notes = json_array());
		json_put(report, "installed", progress.installed = json_array());
	}
	return progress;
}

#endif
