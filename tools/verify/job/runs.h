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
		double figure;
		struct work work;
	} run[MAX_RUNS];
};

/* Says which line a figure came from, or why it gave none. Only the owner can check that. */
void tell_of_figure(const struct printed *printed);

/* Every figure that a command prints, in case Ctrl-C shows it to have been a server. */
struct server_log;

struct server_log *server_log_start(struct finder *finder, struct watch *watch);

/* Adds those that are runs to @runs, unless that is NULL. Frees @log. */
void server_log_finish(struct server_log *log, struct runs *runs);

#endif
