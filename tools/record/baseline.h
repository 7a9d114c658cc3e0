/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A baseline is a capped run, to compare with later. Once unlocked, another
 * costs a power-off. The runs of a job are judged and chosen in the same way.
 */
#ifndef BASELINE_H
#define BASELINE_H

#include "record.h"

/* Why this run makes a poor baseline, as a clause; NULL for a good one. */
const char *baseline_flaw(const struct card_record *run);

/*
 * What to compare @card of the run @current with, or NULL: its latest run in
 * @history, with good runs before poor ones, and then those of the same settings.
 */
const struct card_record *baseline_choose(const struct record *history,
					  const struct record *current,
					  const struct card_record *card);

#endif
