/* SPDX-License-Identifier: GPL-2.0-only */
/* --run: what the unlock is worth to the owner's own command. */
#ifndef JOB_H
#define JOB_H

#include "figure.h"
#include "measure/measure.h"

#define MAX_REPEATS	100

struct job_options {
	const char *label;		/* NULL if there is no job */
	char **command;
	int repeats;			/* 0 for one run with no warm-up */
	const char *figure, *match;
	struct finder *finder;		/* of what those two ask for, or NULL */
	bool spares_stdout;		/* its standard output goes to our standard error */
};

/* Adds the job to the cards of @record that it used. They have their verdicts. Dies if it fails. */
void time_job(struct record *record, const struct job_options *options,
	      const struct run_options *measuring);

#endif
