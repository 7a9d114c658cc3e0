// SPDX-License-Identifier: GPL-2.0-only
/* Judges capped runs as baselines: which are good, and which to compare with. */
#include <math.h>

#include "baseline.h"
#include "compare.h"

/* A card at its power cap has been seen to reach 20% on its own. */
#define UNSTEADY_SPREAD	0.3

#define OVERHEATED	(THROTTLE_SOFTWARE_THERMAL | THROTTLE_HARDWARE_THERMAL | \
			 THROTTLE_POWER_BRAKE)

const char *baseline_flaw(const struct card_record *run)
{
	const struct job *job = &run->job;
	u64 seen = job->conditions.throttles;
	double spread = 0;
	int i;

	for (i = 0; i < run->gemm_count; i++) {
		spread = fmax(spread, run->gemms[i].spread);
		seen |= run->gemms[i].conditions.throttles;
	}

	if (job_hardly_used_card(job))
		return "the job hardly used the card";
	if (!run->gemm_count && !card_has_job(run))
		return "it has no GEMM figures";
	if (card_was_busy(run) || card_extreme(run, READING_COMPUTE_PROCESSES, fmax) > 0)
		return "other programs were using the card";
	if ((job_has_figure(job) ? job->figure : job->seconds).spread > UNSTEADY_SPREAD)
		return "the job's speed was unsteady";
	if (spread > UNSTEADY_SPREAD)
		return "its GEMM timings were unsteady";
	if (seen & OVERHEATED)
		return "the card slowed down to protect itself";
	if (*run->error || card_has_note(run, NOTE_SHORT_OF_MEMORY))
		return "some GEMM figures are missing";
	if (!strcmp(run->tf32_override, "0"))
		return "NVIDIA_TF32_OVERRIDE was 0";
	return NULL;
}

/* Without tags, a card that is alone of its model may have moved from any address. */
static bool may_be_of(const struct card_record *run, const struct record *current,
		      const struct card_record *card)
{
	return is_same_card(run, card) ||
	       (is_same_model(run, card) && !(*run->tag && *card->tag) &&
		only_one_like(current, card));
}

/* What the owner chooses: the card, its power limit, and the GEMMs' size or the job. */
static bool has_same_settings(const struct card_record *run, const struct card_record *card)
{
	double limits = card_extreme(run, READING_POWER_LIMIT, fmin) /
			card_extreme(card, READING_POWER_LIMIT, fmin);
	int last = card->gemm_count - 1;

	if (!is_same_card(run, card) || fabs(limits - 1) > LIMIT_TOLERANCE)
		return false;
	if (last >= 0)
		return card_find_gemm(run, card->gemms[last].mode, card->gemms[last].size);
	return !strcmp(run->job.command_tag, card->job.command_tag) &&
	       !strcmp(run->job.unit, card->job.unit);
}

const struct card_record *baseline_choose(const struct record *history,
					  const struct record *current,
					  const struct card_record *card)
{
	const struct card_record *chosen = NULL;
	int best = 0, i;

	for (i = 0; i < history->count; i++) {
		const struct card_record *run = &history->cards[i];
		int rank = 2 * !baseline_flaw(run) + has_same_settings(run, card);

		if (may_be_of(run, current, card) && rank >= best) {
			chosen = run;
			best = rank;
		}
	}
	return chosen;
}
