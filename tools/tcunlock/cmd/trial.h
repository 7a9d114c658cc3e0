/* SPDX-License-Identifier: GPL-2.0-only */
/* One run of try: its questions, and its measurements before and after the unlock. */
#ifndef TRIAL_H
#define TRIAL_H

#include "command.h"
#include "show_try.h"

#define NOTHING_CHANGED	"nothing was changed"

struct trial {
	const struct options *options;
	struct routes routes;
	json_t *report;		/* NULL for text */
	bool has_baseline;	/* so the verifier is known to work */
	char *next_command;
};

/* The options that are the verifier's: those for GEMMs, and those for the job with its command. */
void trial_gemm_arguments(struct words *arguments, const struct options *options);
void trial_job_arguments(struct words *arguments, const struct options *options);

/* True only for a typed yes. With --yes, with --json or without a terminal, nothing is asked. */
bool trial_ask(const struct trial *trial, const char *question);

/* For a step that --yes agrees to as well. Complains if the owner does not agree. */
bool trial_may_go_on(const struct trial *trial, const char *question);

/* Say what the try goes without. */
void trial_leave_out(const struct trial *trial, const char *keyword, const char *sentence);

enum baseline {
	BASELINE_GO_ON,		/* it is good, or the owner can do without */
	BASELINE_FULL,		/* there is nothing to unlock */
	BASELINE_STOP,		/* and it has complained */
};

enum baseline trial_measure_before(struct trial *trial);

/* From the best to the worst. */
enum proof {
	PROOF_GOOD,		/* at full rate, with right results under load */
	PROOF_LACKING,		/* nothing is known against it, and no more than that */
	PROOF_FAILED,		/* and it has complained */
};

/* Of @cards, whose registers say full rate. What it finds of their results is remembered. */
enum proof trial_measure_after(const struct trial *trial, const struct words *cards);

#endif
