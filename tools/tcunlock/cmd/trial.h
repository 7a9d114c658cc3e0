/* SPDX-License-Identifier: GPL-2.0-only */
/* One run of try: its questions, and its measurements before and after the unlock. */
#ifndef TRIAL_H
#define TRIAL_H

#include "command.h"
#include "record/verdict.h"
#include "show_try.h"

#define NOTHING_CHANGED	"nothing was changed"

/* How a try has ended. */
enum result {
	UNCHANGED,
	FULL_ALREADY,		/* so there was nothing to unlock */
	REBOOT,
	GOOD,			/* at full rate, with right results under load */
	UNPROVEN,		/* nothing is known against it, and no more than that */
	FAILED,
};

struct trial {
	const struct options *options;
	struct routes routes;
	json_t *report;		/* NULL for text; jansson then drops whatever is added */
	enum status baseline;	/* STATUS_CANNOT_RUN unless one was measured */
	char *next_command;
};

/* The options that are the verifier's: those for GEMMs, and those for the job with its command. */
void trial_gemm_arguments(struct words *arguments, const struct options *options);
void trial_job_arguments(struct words *arguments, const struct options *options);

/* True only for a typed yes. With --yes, with --json or without a terminal, nothing is asked. */
bool trial_ask(const struct trial *trial, const char *question);

/* Say what the try goes without. */
void trial_leave_out(const struct trial *trial, const char *keyword, const char *sentence);

/*
 * Ask whether to go on, and measure before the unlock. False if the rate is full
 * already, or after complaining of whatever else ends the try.
 */
bool trial_begin(struct trial *trial);

/* Of @cards, whose registers say full rate. What it finds of their results is remembered. */
enum result trial_measure_after(const struct trial *trial, const struct words *cards);

#endif
