/* SPDX-License-Identifier: GPL-2.0-only */
/* How sure a figure is, and the ratio of two. GEMMs and jobs are treated alike. */
#ifndef INTERVAL_H
#define INTERVAL_H

#include "record.h"

/* Timings are taken in this many groups, or in fewer if there are fewer timings. */
#define GROUPS	4

/* @values are positive, and in the order of their taking. Sorts them. One NaN makes all unknown. */
struct estimate estimate_from(double *values, int count);

/* A mean, as much of it as an interval needs. */
struct sample {
	double mean;
	double uncertainty;
	int timings;
};

/* The ends are NaN if either side does not know its uncertainty. */
struct interval {
	double ratio, low, high;
};

/* @top over @bottom, with its 95% confidence interval. */
struct interval ratio_of(struct sample top, struct sample bottom);

#endif
