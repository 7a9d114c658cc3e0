/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding the figure of a given unit in one line. */
#ifndef UNIT_H
#define UNIT_H

#include <stdbool.h>

enum unit_kind { UNIT_UNKNOWN, UNIT_RATE, UNIT_TIME };

enum unit_kind unit_kind(const char *unit);

struct finding {
	bool is_there;
	double value;			/* NaN if it is there, but cannot be read for sure */
};

/* The last figure in @unit in @line; or with @from, the first from that place on. */
struct finding find_by_unit(const char *line, const char *from, const char *unit);

/* The figure that is known to start at @at. Without a unit of its own, it is in @unit. */
double figure_at(const char *line, const char *at, const char *unit);

/* Whether the number at @at is a deviation, or may be the rest of one that starts earlier. */
bool follows_other_number(const char *from, const char *at);

#endif
