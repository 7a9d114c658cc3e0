/* SPDX-License-Identifier: GPL-2.0-only */
/* The speed that a job prints. --figure names it as JOB, as UNIT, or as TEXT...UNIT. */
#ifndef FIGURE_H
#define FIGURE_H

#include <regex.h>

#include "named_jobs.h"
#include "unit.h"

#define MAX_LINE	4096

/* What one line said. */
struct printed {
	enum { PRINTED_NOTHING, PRINTED_FIGURE, PRINTED_UNREADABLE, PRINTED_NO_RUN } kind;
	double figure;			/* NaN for the other kinds */
	char source[MAX_LINE];
};

/* One stream's unfinished line. Start it zeroed. */
struct line {
	char text[MAX_LINE];
	size_t length;
	enum { IN_TEXT, IN_ESCAPE, IN_CONTROL_SEQUENCE } state;
	struct printed printed;		/* since the last newline; a bar is drawn many times */
};

struct finder {
	char after[WORD_SIZE];		/* the figure is the first that follows this in its line */
	struct unit unit;
	const char *recorded_unit;	/* figures are compared only if this is the same */

	/* With a named job or --match. Otherwise they are those of a job that may yet show up. */
	const struct named_job *job;
	regex_t forms[MAX_FORMS], no_run;
	int form_count;
	bool is_by_unit;
	int to_pass_over;

	/* The last counts, since a bar ends on its average. One that is no run hides no figure. */
	struct printed last;

	/* If set, it is told of each finished line. When @index is 0, any before were mistaken. */
	void (*on_line)(void *context, const struct printed *printed, size_t index);
	size_t lines_told;
	void *context;
};

/* @match may be NULL. Returns what is wrong with the two options as a new string, or NULL. */
char *finder_init(struct finder *finder, const char *wanted, const char *match);

/* Forgets what it has found. */
void finder_restart(struct finder *finder);
void finder_feed(struct finder *finder, struct line *line, const char *bytes, size_t count);

#endif
