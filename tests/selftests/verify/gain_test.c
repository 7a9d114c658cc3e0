// SPDX-License-Identifier: GPL-2.0-only
/* Seeded trials of the statistics: how often a gain is found, and how often invented. */
#include <math.h>

#include "measure/batches.h"
#include "record/change.h"
#include "record/compare.h"

/* Last, since it defines __printf as well. */
#include "kselftest_harness.h"

/* The harness's assertions end in an empty loop. NOLINTBEGIN(bugprone-suspicious-semicolon) */

#define TRIALS		5000

/* From the 10th to the 90th percentile of a normal distribution, in standard deviations. */
#define SPREAD_WIDTH	2.563

/* The card's speed also swings slowly, and each run starts anywhere in that swing. */
#define SWING		0.01
#define SWING_SECONDS	60

/* As timed on an H100. A run of one size is charged with all the setting up of two. */
#define WARM_UP		0.52
#define SETTING_UP	2.84

struct noise {
	double spread;
	double memory;		/* how much of one batch's noise is left in the next */
	bool is_turing;
};

static const enum mode order[] = { MODE_FP16_FP32, MODE_BF16_FP32, MODE_FP16_FP16, MODE_TF32_FP32 };

#define CAPPED_MODES	(BIT(MODE_FP16_FP32) | BIT(MODE_BF16_FP32) | BIT(MODE_TF32_FP32))

struct run {
	struct card_record *card;
	struct noise noise;
	double phase, spent;
};

/* What became of comparisons that have something in common. */
struct tally {
	int comparisons, with_false_gain, with_moved_control;
	int gaining_figures, found;
};

struct outcome {
	struct tally none, all, alone;		/* of the capped modes gain 5% */
	struct tally tenth;			/* BF16 alone gains 10% */
	struct tally large;			/* TF32 alone gains much */
	double longest_run;
};

static double draw(void)
{
	static u64 index;

	return random_normal_at(1, index++);
}

static void simulate_gemm(struct run *run, enum mode mode, int size, double shares_left)
{
	struct gemm *gemm = &run->card->gemms[run->card->gemm_count++];
	struct noise noise = run->noise;
	struct batches batches;
	double luck = draw();

	gemm->mode = mode;
	gemm->size = size;
	batches_init(&batches, mode, run->spent, shares_left);
	run->spent += WARM_UP;
	while (!batches_are_enough(&batches)) {
		double speed;

		luck = noise.memory * luck + sqrt(1 - pow(noise.memory, 2)) * draw();
		speed = 1 + luck * noise.spread / SPREAD_WIDTH;
		speed *= 1 + SWING * sin(run->phase + 2 * M_PI * run->spent / SWING_SECONDS);
		batches_add(&batches, speed * BATCH_SECONDS, BATCH_SECONDS);
		run->spent += BATCH_SECONDS;
	}
	batches_sum_up(&batches, gemm);
}

static bool is_native(const struct run *run, enum mode mode)
{
	int capability = run->noise.is_turing ? CAPABILITY(7, 5) : CAPABILITY(8, 6);

	return architecture_of(capability)->modes & BIT(mode);
}

static void simulate_size(struct run *run, int size)
{
	double shares_left = 0;

	for (size_t i = 0; i < ARRAY_SIZE(order); i++)
		shares_left += is_native(run, order[i]) ? batches_share(order[i]) : 0;
	for (size_t i = 0; i < ARRAY_SIZE(order); i++) {
		if (!is_native(run, order[i]))
			continue;
		simulate_gemm(run, order[i], size, shares_left);
		shares_left -= batches_share(order[i]);
	}
}

/* Returns how long the run took. */
static double simulate_run(struct card_record *card, struct noise noise)
{
	struct run run = { .card = card, .noise = noise, .phase = 100 * draw() };

	card->gemm_count = 0;
	simulate_size(&run, 8192);
	if (has_time_for_second_size(run.spent))
		simulate_size(&run, 4096);
	return run.spent + SETTING_UP;
}

/* As if the modes in @gaining had been that much faster in @second. */
static void compare(struct tally *tally, const struct card_record *first,
		    const struct card_record *second, unsigned int gaining, double gain)
{
	bool any_false_gain = false, any_control = false;
	struct card_record after = *second;
	struct comparison comparison;

	for (int i = 0; i < after.gemm_count; i++)
		after.gemms[i].tflops *= gaining & BIT(after.gemms[i].mode) ? 1 + gain : 1;
	compare_cards(&comparison, first, &after);

	for (int i = 0; i < comparison.row_count; i++) {
		const struct row *row = &comparison.rows[i];
		bool shows_gain = row->has_changed && row->gain > 1;

		if (modes[row->mode].is_control) {
			any_control |= row->has_changed;
		} else if (gaining & BIT(row->mode)) {
			tally->gaining_figures++;
			tally->found += shows_gain;
		} else {
			any_false_gain |= shows_gain;
		}
	}
	tally->comparisons++;
	tally->with_false_gain += any_false_gain;
	tally->with_moved_control += any_control;
}

static double found(struct tally tally)
{
	return (double)tally.found / tally.gaining_figures;
}

static double invented(struct tally tally)
{
	return (double)tally.with_false_gain / tally.comparisons;
}

/* Each run is compared with the one before it. */
static struct outcome try_gains(struct noise noise)
{
	struct outcome outcome = {};
	struct record runs = {};

	record_add(&runs);
	record_add(&runs);
	simulate_run(&runs.cards[0], noise);
	for (int trial = 0; trial < TRIALS; trial++) {
		struct card_record *first = &runs.cards[trial % 2];
		struct card_record *second = &runs.cards[(trial + 1) % 2];
		enum mode mode;

		outcome.longest_run = fmax(outcome.longest_run, simulate_run(second, noise));
		compare(&outcome.none, first, second, 0, 0);
		compare(&outcome.all, first, second, CAPPED_MODES, 0.05);
		for_each_mode(mode)
			if (CAPPED_MODES & BIT(mode))
				compare(&outcome.alone, first, second, BIT(mode), 0.05);
		compare(&outcome.tenth, first, second, BIT(MODE_BF16_FP32), 0.1);

		/* One RTX 4090 is reported to have gained 73% in TF32, and 1% in BF16. */
		compare(&outcome.large, first, second, BIT(MODE_TF32_FP32), 0.73);
	}
	record_free(&runs);

	printf("# spread %2.0f%%, memory %.1f%s: found %.1f%% together, %.1f%% alone; ",
	       100 * noise.spread, noise.memory, noise.is_turing ? ", Turing" : "",
	       100 * found(outcome.all), 100 * found(outcome.alone));
	printf("false %.1f%%, %.1f%% beside 5%%, %.1f%% beside 73%%; %.1f s at most\n",
	       100 * invented(outcome.none), 100 * invented(outcome.alone),
	       100 * invented(outcome.large), outcome.longest_run);
	return outcome;
}

static const struct noise noises[] = {
	{ .spread = 0.01 }, { .spread = 0.07 }, { .spread = 0.13 }, { .spread = 0.20 },
	{ .spread = 0.20, .is_turing = true }, { .spread = 0.13, .memory = 0.5 },
	{ .spread = 0.10 },
};

TEST(five_percent_is_found_within_20_seconds_and_no_gain_is_invented)
{
	for (size_t i = 0; i < ARRAY_SIZE(noises); i++) {
		struct outcome outcome = try_gains(noises[i]);

		EXPECT_TRUE(outcome.longest_run <= 20);
		EXPECT_TRUE(found(outcome.all) >= 0.9);

		/* That memory leaves a mean as uncertain as a spread of 23% would. */
		EXPECT_TRUE(found(outcome.alone) >= (noises[i].memory > 0 ? 0.8 : 0.9));
		EXPECT_TRUE(noises[i].is_turing || found(outcome.tenth) >= 0.95);

		EXPECT_TRUE(invented(outcome.none) <= 0.05);
		EXPECT_TRUE(invented(outcome.alone) <= 0.05);
		EXPECT_TRUE(invented(outcome.large) <= 0.05);
		EXPECT_TRUE(outcome.none.with_moved_control <= 0.05 * TRIALS);
	}
}

/* The share of pairs in which a job, whose runs vary by @deviation, shows a gain. */
static double try_job(int runs, double deviation, double gain)
{
	int found = 0;

	for (int trial = 0; trial < TRIALS; trial++) {
		struct estimate sides[SIDES];
		double speeds[runs];
		enum side side;

		for_each_side(side) {
			double drift = SWING * sin(100 * draw());

			for (int i = 0; i < runs; i++)
				speeds[i] = 1 + drift + deviation * draw() + (side == AFTER) * gain;
			sides[side] = estimate_from(speeds, runs);
		}
		found += sides[AFTER].median > sides[BEFORE].median &&
			 estimate_has_changed(&sides[BEFORE], runs, &sides[AFTER], runs);
	}
	printf("# %2d runs that vary by %2.0f%%, gain %2.0f%%: shown in %.1f%%\n", runs,
	       100 * deviation, 100 * gain, 100.0 * found / TRIALS);
	return (double)found / TRIALS;
}

TEST(a_repeated_job_shows_its_gain_and_invents_none)
{
	static const int repeats[] = { 2, 3, 5, 20 };

	for (size_t i = 0; i < ARRAY_SIZE(repeats); i++) {
		EXPECT_TRUE(try_job(repeats[i], 0.01, 0) <= 0.05);
		EXPECT_TRUE(try_job(repeats[i], 0.1, 0) <= 0.05);
	}
	EXPECT_TRUE(try_job(3, 0.01, 0.08) >= 0.9);
}

/* NOLINTEND(bugprone-suspicious-semicolon) */

TEST_HARNESS_MAIN
