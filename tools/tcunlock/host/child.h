/* SPDX-License-Identifier: GPL-2.0-only */
/* Running other programs. Under --root they are that tree's, and run inside it. */
#ifndef CHILD_H
#define CHILD_H

#include "lib/words.h"

#define CHILD_KILLED	(-1)

bool systemd_is_running(void);

/*
 * These return the exit status, or CHILD_KILLED. The caller frees @output.
 *
 * Run one of the system's programs as root. Its standard output goes to @output.
 */
int child_run(const struct words *argv, char **output);

/* The same, in our environment and with its output on standard error. Ctrl-C ends only it. */
int child_run_aloud(const struct words *argv);

/*
 * Run @argv as the user who called sudo, on our terminal. With @output, its standard output
 * goes there instead. With @ctrl_c, that key ends only the child, and is reported there.
 */
int child_run_as_user(const struct words *argv, bool *ctrl_c, char **output);

/*
 * Run a shell @script as root, with only these @variables, out of reach of whatever may end this
 * program: it finishes even if we do not. All that it prints goes to @output. It keeps @held
 * open, so that a lock on that file lasts as long as it does.
 */
int child_run_apart(const char *script, const struct words *variables, int held, char **output);

#endif
