/* SPDX-License-Identifier: GPL-2.0-only */
/* The options. A new one is a row in options.c, and a word in each command that takes it. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include "cmd/command.h"

/* Dies of wrong usage. The caller frees @options->operands. */
void options_parse(struct options *options, int argc, char **argv);

/* @takes has the names of a command's own options, with blanks between them. */
void options_check(const struct options *options, const char *command, const char *takes);
void options_print_help(const char *takes);

/* A line of --help. */
void print_help_row(const char *synopsis, const char *summary);

#endif
