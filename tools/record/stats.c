// SPDX-License-Identifier: GPL-2.0-only
/* Percentiles, rounding and the clock. */
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "stats.h"

static int compare_values(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

double percentile(double *values, size_t count, double fraction)
{
	if (!count)
		return NAN;
	qsort(values, count, sizeof(*values), compare_values);
	return values[lround(fraction * (double)(count - 1))];
}

double spread(double *values, size_t count)
{
	return (percentile(values, count, 0.9) - percentile(values, count, 0.1)) /
	       median(values, count);
}

double round_to(double value, int decimals)
{
	double scale = pow(10, decimals);

	return round(value * scale) / scale;
}

double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}
