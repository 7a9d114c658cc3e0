/* SPDX-License-Identifier: GPL-2.0-only */
/* What try says before it starts, and of each card afterwards. @report is NULL for text. */
#ifndef SHOW_TRY_H
#define SHOW_TRY_H

#include "command.h"
#include "lib/output.h"
#include "live/routes.h"

/* For how long a card's results are checked under load. */
#define SOAK_SECONDS	"30"

/* Print a line, or add it to @report's "messages". */
__printf(2, 3) void tell(json_t *report, const char *format, ...);

/* Start a new paragraph, in text. */
void tell_break(json_t *report);

/* Each card, and whatever keeps it from a live try. */
void show_candidates(json_t *report, const struct routes *routes);

/* @tuning is what tuning_read() gave. */
void show_live_plan(json_t *report, const struct routes *routes, const struct words *tuning,
		    const struct options *options);
void show_boot_plan(json_t *report, const struct routes *routes, const struct words *tuning,
		    const struct options *options);

/* What it would cost to have @cards unlocked at every boot. */
void show_keeping(json_t *report, const struct system *system, const struct words *cards);

/* How the module's attempt on each live card ended. Those at full rate go to @full. */
void show_outcomes(json_t *report, const struct routes *routes, struct words *full);

/* The cards as they are now. */
json_t *candidates_json(const struct routes *routes);

#endif
