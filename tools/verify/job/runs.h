/* SPDX-License-Identifier: GPL-2.0-only */
/* A job's timed runs: of a command, each time that it ran; of a server, each figure. */
#ifndef RUNS_H
#define RUNS_H

#include "figure.h"
#include "watch.h"

#define MAX_RUNS	1000

/* What is not known is NaN. */
struct runs {
	int count;
	bool has_warmed_up;
	struct run {
		double seconds;
		struct printed printed;
		struct work work;
	} run[MAX_RUNS];
};

/* Says which line a figure came from, or why it gave none. Only the owner can check that. */
void tell_of_figure(const struct printed *printed);

/* From now on each figure that @finder finds is in @runs, in case the command is a server. */
void runs_collect(struct runs *runs, struct finder *finder);

/* It was one: keeps those that are real runs, less the warm-up. */
void runs_sift(struct runs *runs);

#endif
