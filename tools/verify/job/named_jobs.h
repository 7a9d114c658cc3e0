/* SPDX-License-Identifier: GPL-2.0-only */
/* The programs that --figure knows by name. The manual's list is made from this table. */
#ifndef NAMED_JOBS_H
#define NAMED_JOBS_H

#include <stdbool.h>

#define MAX_FORMS	3

/* The patterns are POSIX extended regular expressions, each for one line. */
struct named_job {
	const char *name;
	const char *program;		/* for the manual, in Markdown */
	const char *figure;		/* likewise */
	const char *unit;

	/* Each form that the figure's line can take. The first group starts with the figure. */
	const char *forms[MAX_FORMS];

	/* A line which shows that the figure in it, or else the next one, is not of a real run. */
	const char *no_run;
	bool spoils_two;		/* the figure after that is not either */

	bool is_server;
	bool answers_to_unit;		/* its own lines show that --figure UNIT means it */
};

/* Ends with an empty row. */
extern const struct named_job named_jobs[];

#endif
