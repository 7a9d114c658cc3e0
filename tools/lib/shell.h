/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading configuration that is written in the shell's syntax, without running it. */
#ifndef SHELL_H
#define SHELL_H

#include "words.h"

/* Add the words of @line, with either kind of quote removed, up to any comment. */
void words_parse(struct words *words, const char *line);

/* @text as one word for a command that we print. The caller frees it. */
char *shell_quote(const char *text);

#endif
