/* SPDX-License-Identifier: GPL-2.0-only */
/* One run of the owner's command. */
#ifndef CHILD_H
#define CHILD_H

#include "figure.h"

struct child_times {
	double seconds;
	double cpu_seconds;
	bool was_interrupted;
};

/*
 * Its standard output goes to our descriptor @output, past @finder unless that
 * is NULL. Dies unless the command ran undisturbed to its end, and succeeded.
 * One that @may_be_server may instead be ended by Ctrl-C, with any exit status.
 */
struct child_times run_child(char **command, int output, struct finder *finder,
			     bool may_be_server);

#endif
