/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding the figure of a given unit in one line. */
#ifndef UNIT_H
#define UNIT_H

#include "amount.h"
#include "record/record.h"

enum unit_kind { UNIT_UNKNOWN, UNIT_RATE, UNIT_TIME };

struct unit {
	enum unit_kind kind;
	struct spelling {
		char text[WORD_SIZE];
		const struct time_word *word;	/* that a time starts with, as in "ms per token" */
	} own, inverse;			/* s/it for it/s, as tqdm has for a slow job; or empty */
};

void unit_init(struct unit *unit, const char *text);

struct finding {
	bool is_there;
	double value;			/* NaN if it is there, but cannot be read for sure */
};

/* The last figure in @unit in @line; or with @from, the first from that place on. */
struct finding find_by_unit(const char *line, const char *from, const struct unit *unit);

/* The figure that is known to start at @at. Without a unit of its own, it is in @unit. */
double figure_at(const char *line, const char *at, const struct unit *unit);

/* Whether the number at @at is a deviation, or may be the rest of one that starts earlier. */
bool follows_other_number(const char *from, const char *at);

#endif
