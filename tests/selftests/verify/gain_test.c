// SPDX-License-Identifier: GPL-2.0-only
/* Seeded trials of the intervals: how often they hold the true gain, and how wide they are. */
#include <math.h>

#include "record/comparison.h"

/* Last, since it defines __printf as well. */
#include "kselftest_harness.h"

/* The harness's assertions end in an empty loop. NOLINTBEGIN(bugprone-suspicious-semicolon) */

#define TRIALS		20000
#define TRUE_GAIN	1.4

/* As many as a GEMM is timed for. */
#define BATCHES		35

/* One side of a comparison. */
struct noise {
	int timings;
	double deviation;
	double memory;		/* how much of one timing's luck is left in the next */
	double drift;		/* the deviation of luck that lasts for the whole run */
};

struct outcome {
	double held;		/* the share of intervals with the true gain in them */
	double held_as_printed;
	double width;		/* over that of the narrowest interval for one who knew the noise */
};

static double draw(void)
{
	static u64 index;

	return random_normal_at(1, index++);
}

static struct sample sample_of(double *values, int count)
{
	struct estimate estimate = estimate_from(values, count);

	return (struct sample){ estimate.mean, estimate.uncertainty, count };
}

static struct sample simulate(double speed, struct noise noise)
{
	double values[BATCHES], luck = draw(), drift = noise.drift * draw();

	for (int i = 0; i < noise.timings; i++) {
		luck = noise.memory * luck + sqrt(1 - pow(noise.memory, 2)) * draw();
		values[i] = speed * (1 + drift + noise.deviation * luck);
	}
	return sample_of(values, noise.timings);
}

static struct outcome try_pairs(struct noise before, struct noise after)
{
	struct outcome outcome = {};
	double squares = 0;

	for (int trial = 0; trial < TRIALS; trial++) {
		struct sample first = simulate(100, before);
		struct interval gain = ratio_of(simulate(100 * TRUE_GAIN, after), first);
		struct row row = {};

		row_set_gain(&row, gain);
		outcome.held += gain.low <= TRUE_GAIN && TRUE_GAIN <= gain.high;
		outcome.held_as_printed += row.low <= TRUE_GAIN && TRUE_GAIN <= row.high;
		outcome.width += log(gain.high / gain.low);
		squares += pow(log(gain.ratio / TRUE_GAIN), 2);
	}
	outcome.held /= TRIALS;
	outcome.held_as_printed /= TRIALS;
	outcome.width /= TRIALS * 2 * 1.96 * sqrt(squares / TRIALS);
	printf("# %d and %d timings, deviation %g and %g, memory %g, drift %g: ", before.timings,
	       after.timings, before.deviation, after.deviation, after.memory, after.drift);
	printf("held %.1f%%, %.1f%% as printed; width %.2f\n", 100 * outcome.held,
	       100 * outcome.held_as_printed, outcome.width);
	return outcome;
}

/* Not knowing the noise has its price: by Student's t, 1.4 for three runs and 1.25 for more. */
static const struct {
	struct noise before, after;
	double widest;
} trials[] = {
	{ { BATCHES, 0.004, 0, 0 }, { BATCHES, 0.004, 0, 0 }, 1.35 },
	{ { BATCHES, 0.08, 0, 0 }, { BATCHES, 0.08, 0, 0 }, 1.35 },
	{ { BATCHES, 0.05, 0.5, 0 }, { BATCHES, 0.05, 0.5, 0 }, 1.35 },
	{ { BATCHES, 0.004, 0, 0 }, { BATCHES, 0.08, 0.5, 0 }, 1.55 },
	{ { 3, 0.01, 0, 0 }, { 3, 0.01, 0, 0 }, 1.6 },
	{ { 3, 0.1, 0, 0 }, { 3, 0.1, 0, 0 }, 1.6 },
	{ { 3, 0.01, 0, 0 }, { 10, 0.05, 0, 0 }, 1.55 },
	{ { 5, 0.05, 0, 0 }, { 5, 0.05, 0, 0 }, 1.35 },
	{ { 20, 0.05, 0.5, 0 }, { 20, 0.05, 0.5, 0 }, 1.35 },
};

TEST(intervals_hold_the_true_gain_and_are_no_wider_than_need_be)
{
	for (size_t i = 0; i < ARRAY_SIZE(trials); i++) {
		struct outcome outcome = try_pairs(trials[i].before, trials[i].after);

		EXPECT_TRUE(outcome.held >= 0.93);
		EXPECT_TRUE(outcome.width <= trials[i].widest);
	}
}

/* No interval can see luck that outlasts its timings. */
TEST(luck_that_outlasts_the_timings_costs_no_more_than_the_manual_says)
{
	static const struct noise noises[] = {
		{ .timings = BATCHES, .deviation = 0.05, .memory = 0.8 },
		{ .timings = 3, .deviation = 0.05, .memory = 0.5 },
		{ .timings = BATCHES, .deviation = 0.004, .drift = 0.005 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(noises); i++)
		EXPECT_TRUE(try_pairs(noises[i], noises[i]).held_as_printed >= 0.8);
}

TEST(one_slow_run_of_three_never_reads_as_no_gain)
{
	for (int trial = 0; trial < TRIALS; trial++) {
		double gain = 1.06 + fabs(draw()) / 4, times[SIDES][3];
		struct row row = {};

		for (int i = 0; i < 3; i++) {
			times[BEFORE][i] = gain * (1 + 0.002 * draw());
			times[AFTER][i] = 1 + 0.002 * draw();
		}
		times[trial % SIDES][trial % 3] *= 1 + fabs(draw());
		row_set_gain(&row, ratio_of(sample_of(times[BEFORE], 3),
					    sample_of(times[AFTER], 3)));
		ASSERT_NE(ANSWER_AT_MOST, row_answer(&row));
	}
}

/* The ends are SciPy's: exp(ttest_ind(log(a), log(b), equal_var=False).confidence_interval()). */
TEST(the_interval_is_welchs)
{
	struct sample before = sample_of((double []){ 14.1, 14.0, 14.1 }, 3);
	struct interval gain = ratio_of(before, sample_of((double []){ 14.0, 12.4, 12.4 }, 3));

	EXPECT_TRUE(fabs(gain.low - 0.91616) < 0.0001 && fabs(gain.high - 1.29547) < 0.0001);
	gain = ratio_of(sample_of((double []){ 20, 20.4 }, 2),
			sample_of((double []){ 14, 14.5, 13.8, 14.1 }, 4));
	EXPECT_TRUE(fabs(gain.low - 1.37041) < 0.0001 && fabs(gain.high - 1.49801) < 0.0001);
}

/* NOLINTEND(bugprone-suspicious-semicolon) */

TEST_HARNESS_MAIN
