// SPDX-License-Identifier: GPL-2.0-only
/* Percentiles, means, rounding and the clock. */
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "stats.h"

/* By simulation, a series this long shows half the likeness that is safe to assume. */
#define SHORT_SERIES	12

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

double mean(const double *values, size_t count)
{
	double sum = 0;
	size_t i;

	for (i = 0; i < count; i++)
		sum += values[i];
	return sum / (double)count;
}

double uncertainty(const double *values, size_t count)
{
	double middle = mean(values, count), squares = 0, products = 0, likeness, independent;
	size_t i;

	for (i = 0; i < count; i++) {
		squares += pow(values[i] - middle, 2);
		if (i)
			products += (values[i] - middle) * (values[i - 1] - middle);
	}

	/*
	 * Values that resemble their neighbours, as under a power cap, count as fewer.
	 * A short series understates that, and knows it only roughly.
	 */
	likeness = products > 0 ? products / squares * (1 + SHORT_SERIES / (double)count) : 0;
	independent = fmax(1, (double)count * (1 - likeness) / (1 + likeness));
	return sqrt(squares / (double)(count - 1) / independent) / middle;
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
