/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Changing what the next boot does: the part that enable, disable, setup and try share.
 * Nothing is written that is right already. Those that return bool complain and return
 * false on failure.
 */
#ifndef APPLY_H
#define APPLY_H

#include "intent.h"

#define NO_CARD_AT	"no supported card is at %s; 'tcunlock status' lists them"

/* Read the system, for a command that changes no settings and so need not wait or be root. */
void apply_read(struct intent *intent);

/* The same, after waiting for any other command that does. Dies if we may not change them. */
void apply_begin(struct intent *intent, bool check);

/* How things stand afterwards: read afresh, so that a failed change cannot pass for one made. */
struct scenario apply_result(struct intent *intent, bool succeeded);
void free_intent(struct intent *intent);

/* Dies if a choice about single cards could not be kept. */
void apply_needs_ledger(const struct settings *settings);

/* Dies unless each of @addresses has a supported card. */
void apply_needs_cards(const struct system *system, const struct words *addresses);

/* Enable in @settings, with a laptop's default. NULL keeps the targets. */
void apply_choose(struct settings *settings, const struct system *system, const char *targets,
		  bool once, bool dry_run);

/* The same, but the cards at @addresses join those that are chosen. */
void apply_add(struct settings *settings, const struct system *system,
	       const struct words *addresses, bool once, bool dry_run);

/* The same for a single boot, of these cards alone. Whatever keeps one out of later boots stays. */
void apply_one_boot(struct settings *settings, const struct system *system,
		    const struct words *addresses);

/* For a change that the caller has made itself, or would have. */
void apply_note_change(struct intent *intent);

/* Write the ledger; or the settings too. */
bool apply_ledger(struct intent *intent);
bool apply_write(struct intent *intent);

/* Rebuild the images that are due. */
bool apply_images(struct intent *intent);

/* Give a trial boot its ticket, or take that away. */
bool apply_ticket(struct intent *intent, bool wanted);

/* The last three of those. */
bool apply_settings(struct intent *intent);

bool apply_reset_guard(struct intent *intent);

#endif
