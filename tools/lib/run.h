/* SPDX-License-Identifier: GPL-2.0-only */
/* The system's own programs, whatever PATH says: udev and init give us none to rely on. */
#ifndef RUN_H
#define RUN_H

#include <stdbool.h>

/* The last is NixOS's. */
#define PROGRAM_PATH \
	"/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/run/current-system/sw/bin"

bool has_program(const char *name);

/*
 * Run the one that @argv names, and return whether it succeeded. Unless @output is NULL,
 * that gets what it printed, which the caller frees; it stays as it is on failure.
 */
bool run_words(char * const argv[], char **output);

#define run_system(output, ...)	run_words((char *[]){ __VA_ARGS__, NULL }, output)

#endif
