/* SPDX-License-Identifier: GPL-2.0-only */
/* Numbers and durations, as programs print them. */
#ifndef AMOUNT_H
#define AMOUNT_H

#include <stdbool.h>

/* A unit of time, such as "ms". */
struct time_word {
	const char *text;
	double seconds;
};

/* The one that @text starts with as a whole word, or NULL. */
const struct time_word *time_word_at(const char *text);

struct amount {
	double value;			/* NaN if it could be read in two ways, or in none */
	double largest_part;		/* in seconds, as a duration's value is; 0 for a number */
	bool has_word;			/* one of a duration's parts is in the unit asked for */
	const char *end;
};

/* Whether read_number() has something to read at @at. That includes "inf" and "nan". */
bool starts_number(const char *at);

/* As "1,234.5", "1 234,5" or "1.2e+03". @at is in @line, whose other numbers may settle a doubt. */
struct amount read_number(const char *line, const char *at);

/* The same, or a duration such as "12 ms", "2min 3s" or "00:12:34". @wanted may be NULL. */
struct amount read_amount(const char *line, const char *at, const struct time_word *wanted);

/* Past whichever of @choices stands at @at, or @at itself. The list ends with NULL. */
const char *skip_one_of(const char *at, const char *const *choices);
const char *skip_blanks(const char *at);

#endif
