// SPDX-License-Identifier: GPL-2.0-only
/*
 * Welch's t interval, on the logarithms of the timings, so that it is one for a ratio.
 *
 * Neighbouring timings often resemble each other, as when a card is at its power
 * limit, and then say less than their number suggests. So the scatter is taken
 * between a few long groups of them, which is known as the method of batch means.
 */
#include <math.h>

#include "interval.h"
#include "stats.h"

#define CONFIDENCE	0.95

static int groups_in(int timings)
{
	return timings < GROUPS ? timings : GROUPS;
}

static double mean_log(const double *values, int count)
{
	double sum = 0;
	int i;

	for (i = 0; i < count; i++)
		sum += log(values[i]);
	return sum / count;
}

static double standard_error(const double *values, int count)
{
	double middle = mean_log(values, count), squares = 0;
	int groups = groups_in(count), i;

	for (i = 0; i < groups; i++) {
		int first = i * count / groups, size = (i + 1) * count / groups - first;

		squares += size * pow(mean_log(values + first, size) - middle, 2);
	}
	return sqrt(squares / (groups - 1) / count);
}

struct estimate estimate_from(double *values, int count)
{
	struct estimate estimate = UNKNOWN_ESTIMATE;

	estimate.mean = round_to(exp(mean_log(values, count)), 6);
	if (isnan(estimate.mean))
		return estimate;
	if (count > 1) {
		estimate.uncertainty = round_to(standard_error(values, count), 6);
		estimate.spread = round_to(spread(values, count), 4);
	}

	/* median() has the larger of the two middle values, and leaves them sorted. */
	estimate.median = median(values, count);
	estimate.median = round_to((estimate.median + values[(count - 1) / 2]) / 2, 6);
	return estimate;
}

/*
 * How many standard errors hold CONFIDENCE of Student's distribution. No table will
 * do, since Welch's degrees of freedom are not whole. With t = sqrt(degrees) tan(angle)
 * the density is a power of cos(angle), which is added up until the area is reached.
 */
static double student_t(double degrees)
{
	double area = CONFIDENCE * sqrt(M_PI) / 2 * tgamma(degrees / 2) / tgamma((degrees + 1) / 2);
	double step = 0.005, angle = 0, height;

	while ((height = pow(cos(angle + step / 2), degrees - 1)) * step < area) {
		area -= height * step;
		angle += step;
	}
	return sqrt(degrees) * tan(angle + area / height);
}

static double margin_between(struct sample a, struct sample b)
{
	double error = hypot(a.uncertainty, b.uncertainty);

	if (a.timings < 2 || b.timings < 2)
		return NAN;
	if (!(error > 0))
		return error;
	return error * student_t(1 / (pow(a.uncertainty / error, 4) / (groups_in(a.timings) - 1) +
				      pow(b.uncertainty / error, 4) / (groups_in(b.timings) - 1)));
}

struct interval ratio_of(struct sample top, struct sample bottom)
{
	double ratio = top.mean / bottom.mean, factor = exp(margin_between(top, bottom));

	return (struct interval){ ratio, ratio / factor, ratio * factor };
}
