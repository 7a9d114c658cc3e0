/* SPDX-License-Identifier: GPL-2.0-only */
/* Lists of strings, and the reading of configuration files into them. */
#ifndef WORDS_H
#define WORDS_H

#include <stdbool.h>
#include <string.h>

#include "lib/alloc.h"

/* As in the kernel: "char *path __free(text) = ..." lasts until the end of its block. */
#define __free(kind)	__attribute__((__cleanup__(free_##kind)))

/* All zeroes is the empty list. Any other ends with NULL, so that it can be an argv. */
struct words {
	char **word;
	size_t count;
};

#define for_each_word(each, list) \
	for (char **next_ = (list)->word; ((each) = next_ ? *next_ : NULL); next_++)

static inline void free_text(char **text)
{
	free(*text);
}

void free_words(struct words *words);

__printf(2, 3) void words_add(struct words *words, const char *format, ...);
bool words_has(const struct words *words, const char *word);
char *words_join(const struct words *words, const char *separator);

/* The first that matches the shell pattern, where '*' also matches '/'; or NULL. */
const char *words_find(const struct words *words, const char *pattern);
bool matches(const char *text, const char *pattern);

/* Add the parts of @text that are not empty. */
void words_cut(struct words *words, const char *text, const char *separators);

/* Add the words of @line, with either kind of quote removed, up to any comment. */
void words_parse(struct words *words, const char *line);

/* Add the lines of @text, joining those that end with a backslash to the next. */
void words_lines(struct words *lines, const char *text);

/*
 * Apply to @value each NAME= and NAME+= in a shell @script, of a string or an
 * array. Nothing is run or expanded, but for the variable's own earlier value.
 */
void words_assign(struct words *value, const char *script, const char *name);

/* What follows "@key=" in @word, or NULL. */
const char *value_of(const char *word, const char *key);

#endif
