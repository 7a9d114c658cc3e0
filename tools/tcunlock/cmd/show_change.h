/* SPDX-License-Identifier: GPL-2.0-only */
/* What a command has changed about the next boot, or would change, as text or as JSON. */
#ifndef SHOW_CHANGE_H
#define SHOW_CHANGE_H

#include "change/intent.h"
#include "command.h"
#include "doctor/findings.h"
#include "lib/output.h"

/* How a command has ended. */
struct ending {
	const struct intent *intent;
	struct scenario scenario;	/* afterwards */
	struct findings findings;	/* of that */
	bool ok;
};

void ending_find(struct ending *ending, struct intent *intent, bool ok);

static inline void free_ending(struct ending *ending)
{
	free_findings(&ending->findings);
}

/*
 * Whether anything has changed, the rebuilt images, and whether that takes a reboot.
 * This adds to @report, or prints text if that is NULL.
 */
void show_changed(const struct ending *ending, json_t *report);

/* The JSON keys of enable, disable and setup, with those of the findings that are @shown. */
void change_json(json_t *report, const struct ending *ending, const struct findings *shown);

/* The whole report of enable or disable. Returns the exit status. */
int show_change(const struct options *options, const struct ending *ending,
		const struct findings *shown);

/* Add those of @from that are of @at_least that severity, or have one of @flags. */
void findings_pick(struct findings *shown, const struct findings *from, enum severity at_least,
		   unsigned int flags);

#endif
