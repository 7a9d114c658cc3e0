// SPDX-License-Identifier: GPL-2.0-only
/*
 * Times a steady card briefly, and an unsteady one for as long as a 20 s run allows.
 *
 * On a very unsteady card that is too short for every mode at two sizes to
 * show a 5% gain. One size that can is worth more than two that cannot.
 */
#include "batches.h"
#include "record/stats.h"

/* For all GEMMs of a card. The rest of a run took 2.8 s on an H100. */
#define BUDGET_SECONDS	17.0

/* The time goes to the modes that can gain. */
#define CONTROL_SHARE	0.4

/* A second size needs this share of what the first one took. */
#define SECOND_SHARE	0.8

#define MIN_BATCHES	5

/* Timing ends at the first of these that is met. The last is enough to show a 5% gain. */
static const struct goal {
	double seconds, uncertainty;
} goals[] = { { 0.6, 0.003 }, { 1.6, 0.005 } };

double batches_share(enum mode mode)
{
	return modes[mode].is_control ? CONTROL_SHARE : 1;
}

void batches_init(struct batches *batches, enum mode mode, double spent, double shares_left)
{
	double seconds = (BUDGET_SECONDS - spent) * batches_share(mode) / shares_left;

	*batches = (struct batches){ .most_seconds = seconds - WARM_UP_SECONDS };
}

void batches_add(struct batches *batches, double teraflop, double seconds)
{
	batches->tflops[batches->count++] = teraflop / seconds;
	batches->seconds += seconds;
}

bool batches_are_enough(const struct batches *batches)
{
	const struct goal *goal;
	double reached;

	if (batches->count < MIN_BATCHES)
		return false;
	reached = uncertainty(batches->tflops, batches->count);
	for (goal = goals; goal < goals + ARRAY_SIZE(goals); goal++)
		if (batches->seconds >= goal->seconds && reached <= goal->uncertainty)
			return true;
	return batches->count == MAX_BATCHES || batches->seconds >= batches->most_seconds;
}

void batches_sum_up(struct batches *batches, struct gemm *gemm)
{
	gemm->tflops = round_to(mean(batches->tflops, batches->count), 6);
	gemm->uncertainty = round_to(uncertainty(batches->tflops, batches->count), 4);
	gemm->spread = round_to(spread(batches->tflops, batches->count), 4);
}

bool has_time_for_second_size(double spent)
{
	return BUDGET_SECONDS - spent >= SECOND_SHARE * spent;
}
