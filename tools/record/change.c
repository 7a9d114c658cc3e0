// SPDX-License-Identifier: GPL-2.0-only
/*
 * Judges a difference between two figures by their uncertainty.
 *
 * Of several GEMMs, one would often stand out by chance. So the more there are,
 * the further each has to; a little less will do if the others agree with it.
 */
#include <math.h>

#include "change.h"
#include "stats.h"

/* How much a card's speed is taken to wander from run to run, unseen within either. */
#define DRIFT		0.01
#define JOB_DRIFT	(2 * DRIFT)

/* In standard errors. Chance passes these about once in 700, 6 and 20 tries. */
#define BEYOND_DOUBT	3.0
#define AGREES		1.0
#define WITH_OTHERS	1.65

/* For two GEMMs, three, and so on. In simulation, chance lifts one past these once in 20. */
static const double errors_among[] = { 2.0, 2.05, 2.2, 2.3, 2.4 };

/* Release 0.1.0 saved only the spread, and took the median of as few as five batches. */
#define UNCERTAINTY_PER_SPREAD	0.22

/* A median wanders this much further than a mean does. */
#define MEDIAN_ERROR	1.25

static double uncertainty_of(const struct gemm *gemm)
{
	if (!isnan(gemm->uncertainty))
		return gemm->uncertainty;
	return isnan(gemm->spread) ? 0 : gemm->spread * UNCERTAINTY_PER_SPREAD;
}

static double noise_between(const struct gemm *before, const struct gemm *after)
{
	return hypot(uncertainty_of(before), uncertainty_of(after));
}

static double change_between(const struct gemm *before, const struct gemm *after)
{
	return log(after->tflops / before->tflops);
}

static double in_errors(double change, const struct gemm *before, const struct gemm *after)
{
	return change / hypot(noise_between(before, after), DRIFT);
}

/* The control cannot gain, so it shows how the card has drifted, as far as its own noise allows. */
static double drift_between(const struct card_record *before, const struct card_record *after,
			    int size)
{
	const struct gemm *first = card_find_gemm(before, MODE_FP16_FP16, size);
	const struct gemm *second = card_find_gemm(after, MODE_FP16_FP16, size);
	double drift;

	if (!first || !second)
		return 0;
	drift = change_between(first, second) / (1 + pow(noise_between(first, second) / DRIFT, 2));

	/* More than that is a real change, which every figure should show. */
	return isnan(drift) ? 0 : fmax(-DRIFT, fmin(drift, DRIFT));
}

/* How many standard errors make a change in @judged. @way is 1 for a gain, and -1 for a loss. */
static double errors_for_change(const struct card_record *before, const struct card_record *after,
				const struct gemm *judged, double way)
{
	size_t others = 0, agreeing = 0;
	const struct gemm *gemm;

	for (gemm = after->gemms; gemm < after->gemms + after->gemm_count; gemm++) {
		const struct gemm *earlier = card_find_gemm(before, gemm->mode, gemm->size);

		if (!earlier || gemm == judged || modes[gemm->mode].is_control)
			continue;
		others++;
		agreeing += way * in_errors(change_between(earlier, gemm), earlier, gemm) > AGREES;
	}
	if (agreeing == others)
		return WITH_OTHERS;
	return others <= ARRAY_SIZE(errors_among) ? errors_among[others - 1] : BEYOND_DOUBT;
}

bool gemm_has_changed(const struct card_record *before, const struct card_record *after,
		      const struct gemm *gemm)
{
	const struct gemm *earlier = card_find_gemm(before, gemm->mode, gemm->size);
	double change = change_between(earlier, gemm), way = copysign(1, change);

	/* A control that has moved casts doubt on every gain, so that needs strong evidence. */
	if (modes[gemm->mode].is_control)
		return way * in_errors(change, earlier, gemm) > BEYOND_DOUBT;
	change -= drift_between(before, after, gemm->size);
	return way * in_errors(change, earlier, gemm) > errors_for_change(before, after, gemm, way);
}

struct estimate estimate_from(double *values, int count)
{
	struct estimate estimate = { NAN, NAN, NAN };
	double width;

	if (isnan(mean(values, count)))
		return estimate;
	if (count > 1)
		estimate.uncertainty = round_to(MEDIAN_ERROR * uncertainty(values, count), 4);
	width = percentile(values, count, 0.9) - percentile(values, count, 0.1);

	/* Not median(), which of two values would take the larger. */
	estimate.median = round_to((values[(count - 1) / 2] + values[count / 2]) / 2, 6);
	if (count > 1)
		estimate.spread = round_to(width / estimate.median, 4);
	return estimate;
}

/* Student's t: what chance passes once in 40 tries, if the noise is known from so few runs. */
static double errors_needed(int degrees_of_freedom)
{
	static const double few[] = { 12.7, 4.3, 3.2, 2.8, 2.6, 2.4, 2.4, 2.3, 2.3, 2.2 };

	return degrees_of_freedom > (int)ARRAY_SIZE(few) ? 2.1 : few[degrees_of_freedom - 1];
}

/* A single run is taken to be as noisy as one of the other side's, if that has several. */
static double noise_of(const struct estimate *estimate, const struct estimate *other, int runs)
{
	return fmax(0, isnan(estimate->uncertainty) ? other->uncertainty * sqrt(runs) :
						      estimate->uncertainty);
}

bool estimate_has_changed(const struct estimate *before, int runs_before,
			  const struct estimate *after, int runs_after)
{
	double noise = hypot(noise_of(before, after, runs_after),
			     noise_of(after, before, runs_before));
	int degrees_of_freedom = runs_before + runs_after - 2;

	if (degrees_of_freedom)
		noise *= errors_needed(degrees_of_freedom);
	return fabs(log(after->median / before->median)) > hypot(noise, JOB_DRIFT);
}
