/* SPDX-License-Identifier: GPL-2.0-only */
/* The command line. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include "job/job.h"
#include "measure/measure.h"

struct options {
	struct run_options run;
	struct job_options job;

	const char *before;
	const char *after;		/* a record that takes the place of a run */

	bool json, strict, help, version;
	const char *save;
	const char *svg;
};

/* Exits after --help, --version or a mistake. */
void parse_options(struct options *options, int argc, char **argv);

#endif
