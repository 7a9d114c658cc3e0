/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Changing what the next boot does: the part that enable, disable, setup and try share.
 * Nothing is written that is right already, and @system->changed says whether anything was.
 * Those that return bool complain and return false on failure. @rebuilt gets images' paths.
 */
#ifndef APPLY_H
#define APPLY_H

#include "boot/system.h"

/*
 * Wait for any other such command, and read the whole system. Dies if we may not change it.
 * With @check, the functions below change only @system, to what the system would become.
 */
void apply_begin(struct system *system, bool check);

/* Dies if a choice about single cards could not be kept. */
void apply_needs_ledger(const struct system *system);

/* Enable in @system's settings, with a laptop's default. NULL keeps the targets. */
void apply_choose(struct system *system, const char *targets, bool once, bool dry_run);

/* For a change that the caller has made itself, or would have. */
void apply_note_change(struct system *system);

/* Write @system's ledger; or its settings too. */
bool apply_ledger(struct system *system);
bool apply_write(struct system *system);

/* Rebuild the images that are due. */
bool apply_images(struct system *system, struct words *rebuilt);

/* Give a trial boot its ticket, or take that away. */
bool apply_ticket(struct system *system, bool wanted);

/* The last three of those. */
bool apply_settings(struct system *system, struct words *rebuilt);

bool apply_reset_guard(struct system *system);

/* What the next boot will do, by the settings and the images. The caller frees it. */
char *describe_next_boot(const struct system *system);

#endif
