/* SPDX-License-Identifier: GPL-2.0-only */
/* The arithmetic that turns many timings into one figure. */
#ifndef STATS_H
#define STATS_H

#include <stddef.h>

/* The value with @fraction of the others below it, or NaN if there are none. Sorts @values. */
double percentile(double *values, size_t count, double fraction);

static inline double median(double *values, size_t count)
{
	return percentile(values, count, 0.5);
}

/* From the 10th to the 90th percentile, as a fraction of the median. Sorts @values. */
double spread(double *values, size_t count);

/* Figures are rounded as they are taken, so that a saved record is judged as the run was. */
double round_to(double value, int decimals);

/* Seconds since some fixed moment. */
double now(void);

#endif
