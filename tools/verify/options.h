/* SPDX-License-Identifier: GPL-2.0-only */
/* The command line. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include "logic/targets.h"

struct options {
	struct tcu_targets devices;
	bool quick;
	int size;			/* 0 for the usual ones */
	int soak_seconds;
	const char *cublas;
	const char *root;

	const char *before;
	const char *after;		/* a record that takes the place of a run */

	bool json;
	const char *save;
	const char *svg;
};

/* Exits after --help, --version or a mistake. */
void parse_options(struct options *options, int argc, char **argv);

#endif
