/* SPDX-License-Identifier: GPL-2.0-only */
/* What is remembered from run to run. Trouble with it is worth a warning, but no more. */
#ifndef STATE_H
#define STATE_H

#include "verdict.h"

/*
 * Add every run with this verdict that is remembered, of any card, to @history,
 * with the oldest first. They are those of the job @label, or with "" the baselines.
 */
void state_recall(struct record *history, const char *label, enum verdict verdict);

/* The folders that state_recall() looks in, in words, as a new string. */
char *state_describe_folders(void);

/* As the last run; and as the last wrong one too, if it is. */
void state_keep_last(const struct record *record);

/* Add a capped run, or a run with a job, to its card's history. Returns whether that worked. */
bool state_keep_run(const struct card_record *card);

#endif
