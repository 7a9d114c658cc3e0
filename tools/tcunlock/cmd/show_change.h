/* SPDX-License-Identifier: GPL-2.0-only */
/* What a command has changed about the next boot, or would change, as text or as JSON. */
#ifndef SHOW_CHANGE_H
#define SHOW_CHANGE_H

#include "boot/system.h"
#include "command.h"
#include "doctor/findings.h"
#include "lib/output.h"

/*
 * Whether anything has changed, the @rebuilt images, and whether that takes a reboot.
 * This adds to @report, or prints text if that is NULL.
 */
void show_changed(struct system *system, const struct words *rebuilt, json_t *report);

/* Read the settings and the guard afresh, so that a change that failed cannot pass for one made. */
void change_read_result(struct system *system);

/* The JSON keys of enable, disable and setup, with the findings of @at_least that severity. */
void change_json(json_t *report, const struct system *system, const struct findings *findings,
		 enum severity at_least);

/* The whole report of enable or disable. Returns the exit status. */
int show_change(const struct options *options, struct system *system, const struct words *rebuilt,
		const struct findings *findings, enum severity at_least);

#endif
