// SPDX-License-Identifier: GPL-2.0-only
/* Pairs a card with its earlier self, and works out each gain and what else has changed. */
#include <math.h>

#include "compare.h"
#include "job_gain.h"
#include "stats.h"
#include "verdict.h"

/* For rates with less spread, or none on record. */
#define LEAST_CHANGE	0.01
#define DOUBLED		1.8

/* The first release saved only the spread, and took the median of as few as five batches. */
#define UNCERTAINTY_PER_SPREAD	0.22

/* A control that gains this share of what another mode does casts doubt on it. */
#define SHARED_GAIN	0.75

bool is_same_model(const struct card_record *a, const struct card_record *b)
{
	return !strcmp(a->name, b->name) && a->capability == b->capability &&
	       a->sm_count == b->sm_count;
}

bool is_same_card(const struct card_record *a, const struct card_record *b)
{
	if (!is_same_model(a, b))
		return false;
	if (*a->tag && *b->tag)
		return !strcmp(a->tag, b->tag);
	return !address_compare(&a->address, &b->address);
}

const struct card_record *only_one_like(const struct record *record,
					const struct card_record *card)
{
	const struct card_record *found = NULL;
	int i, count = 0;

	for (i = 0; i < record->count; i++) {
		if (is_same_model(&record->cards[i], card)) {
			found = &record->cards[i];
			count++;
		}
	}
	return count == 1 ? found : NULL;
}

const struct card_record *find_earlier(const struct record *before, const struct record *after,
				       const struct card_record *card)
{
	int i;

	for (i = 0; i < before->count; i++)
		if (is_same_card(&before->cards[i], card))
			return &before->cards[i];

	/* The record may be another owner's, of the same model. */
	for (i = 0; i < before->count; i++)
		if (is_same_model(&before->cards[i], card) &&
		    !address_compare(&before->cards[i].address, &card->address))
			return &before->cards[i];

	/* Fitting another device can renumber the buses. */
	return only_one_like(after, card) ? only_one_like(before, card) : NULL;
}

static void add_rate(struct comparison *comparison, enum mode mode)
{
	struct row row = { .kind = ROW_RATE, .mode = mode, .low = NAN, .high = NAN };
	double noise = LEAST_CHANGE;
	enum side side;

	for_each_side(side) {
		const struct card_record *card = comparison->cards[side];

		row.sides[side].value = card->rates[mode].flop_per_sm_clock;
		row.sides[side].conditions = &card->conditions;
		noise = fmax(noise, card->rates[mode].spread);
	}
	row.gain = round_to(row.sides[AFTER].value / row.sides[BEFORE].value, 4);
	row.has_changed = fabs(row.gain - 1) > noise;
	if (!isnan(row.gain))
		comparison->rows[comparison->row_count++] = row;
}

/* Older records had more timings than GROUPS too, so their intervals err on the wide side. */
static struct sample gemm_sample(const struct gemm *gemm)
{
	struct sample sample = { gemm->tflops, gemm->uncertainty, GROUPS };

	if (isnan(sample.uncertainty))
		sample.uncertainty = gemm->spread * UNCERTAINTY_PER_SPREAD;
	return sample;
}

static void add_gemm(struct comparison *comparison, const struct gemm *before,
		     const struct gemm *after)
{
	double rate_gain = comparison->cards[AFTER]->rates[after->mode].flop_per_sm_clock /
			   comparison->cards[BEFORE]->rates[after->mode].flop_per_sm_clock;
	struct row row = {
		.kind = ROW_GEMM,
		.mode = after->mode,
		.size = after->size,
		.sides[BEFORE] = { before->tflops, &before->conditions },
		.sides[AFTER] = { after->tflops, &after->conditions },
	};

	row_set_gain(&row, ratio_of(gemm_sample(after), gemm_sample(before)));
	if (isnan(row.gain))
		return;
	row.lags = rate_gain >= DOUBLED && row.gain < DOUBLED;
	comparison->rows[comparison->row_count++] = row;
	comparison->gemm_count++;
}

static void compare_circumstances(struct comparison *comparison)
{
	const struct card_record *before = comparison->cards[BEFORE];
	const struct card_record *after = comparison->cards[AFTER];

	if (!is_same_card(before, after))
		add_difference(comparison, "card", "The runs may be of two cards.");
	if (card_was_busy(before) || card_was_busy(after))
		add_difference(comparison, "other-load",
			       "Other programs kept the card busy in %s.",
			       which_runs(card_was_busy(before), card_was_busy(after)));
	if (comparison->job.label)
		compare_readings(comparison, &comparison->job.row, 1);
	else
		compare_readings(comparison, comparison->rows, comparison->row_count);
	compare_word(comparison, "driver", "driver", before->driver, after->driver);
	compare_word(comparison, "cublas", "cuBLAS version", before->cublas, after->cublas);
	if (before->gemm_count && after->gemm_count)
		compare_word(comparison, "tf32-override", "value of NVIDIA_TF32_OVERRIDE",
			     *before->tf32_override ? before->tf32_override : "unset",
			     *after->tf32_override ? after->tf32_override : "unset");
	if (after->gemm_count && !comparison->gemm_count)
		add_difference(comparison, "no-gemms",
			       "The first run has no GEMM figures%s.",
			       before->gemm_count ? " of these sizes" : "");
}

/* A GEMM's whole interval must lie beyond what clocks differ by anyway. */
static bool is_moved_control(const struct row *row)
{
	bool is_tolerable = row->low <= 1 + TOLERANCE && row->high >= 1 - TOLERANCE;

	return modes[row->mode].is_control && row->has_changed && !is_tolerable;
}

static bool is_beyond_unlock(const struct row *row)
{
	return row->has_changed && row->gain > MOST_GAIN;
}

/* Of the rows that pass @test, the one that changed most; or NULL. */
static const struct row *most_changed(const struct comparison *comparison,
				      bool (*test)(const struct row *row))
{
	const struct row *row, *most = NULL;

	for (row = comparison->rows; row < comparison->rows + comparison->row_count; row++)
		if (test(row) && (!most || fabs(log(row->gain)) > fabs(log(most->gain))))
			most = row;
	return most;
}

/* These need no telemetry, and so catch what it misses. */
static void compare_with_what_is_possible(struct comparison *comparison)
{
	const struct row *row = most_changed(comparison, is_moved_control);
	char label[WORD_SIZE];

	if (row)
		add_difference(comparison, "control",
			       "%s is never capped, yet it reads %.2fx: something else changed.",
			       row_label(row, label), row->gain);
	row = most_changed(comparison, is_beyond_unlock);
	if (row)
		add_difference(comparison, "excess-gain",
			       "%s reads %.2fx, but the unlock can give no more than 2x.",
			       row_label(row, label), row->gain);
}

/* A rise too small to count as a change can still explain most of a small gain. */
static bool gained_too(const struct row *control, const struct row *row)
{
	return modes[control->mode].is_control && control->gain > 1 &&
	       (is_moved_control(control) || control->gain - 1 > SHARED_GAIN * (row->gain - 1));
}

static bool conditions_favour(const struct comparison *comparison, const struct row *row)
{
	const struct card_record *before = comparison->cards[BEFORE];

	return readings_favour(row) || card_was_busy(before) ||
	       !is_same_card(before, comparison->cards[AFTER]);
}

/* Whether anything but the unlock is known to have favoured this row's second run. */
static bool is_favoured(const struct comparison *comparison, const struct row *row)
{
	const struct card_record *before = comparison->cards[BEFORE];
	const struct card_record *after = comparison->cards[AFTER];
	const struct row *other, *end = comparison->rows + comparison->row_count;

	for (other = comparison->rows; other < end; other++)
		if (row->kind == other->kind && gained_too(other, row))
			return true;

	/* An instruction rate is counted in clock ticks, and from undisturbed launches. */
	if (row->kind == ROW_RATE)
		return false;
	return conditions_favour(comparison, row) || words_differ(before->cublas, after->cublas) ||
	       (row->mode == MODE_TF32_FP32 &&
		strcmp(before->tf32_override, after->tf32_override) != 0);
}

static enum source source_between(const struct row *row, enum verdict before, enum verdict after,
				  bool is_in_doubt)
{
	if (!row->has_changed || row->gain < 1)
		return SOURCE_NONE;
	if (before == VERDICT_FULL || after == VERDICT_CAPPED)
		return SOURCE_OTHER;
	if (before != VERDICT_CAPPED || after != VERDICT_FULL || is_in_doubt)
		return SOURCE_DOUBTFUL;
	return SOURCE_UNLOCK;
}

static enum source source_of(const struct comparison *comparison, const struct row *row)
{
	enum verdict before = judge(comparison->cards[BEFORE]).modes[row->mode].verdict;
	enum verdict after = judge(comparison->cards[AFTER]).modes[row->mode].verdict;

	return source_between(row, modes[row->mode].is_control ? VERDICT_FULL : before, after,
			      is_beyond_unlock(row) || is_favoured(comparison, row));
}

static void trace_job_gain(struct comparison *comparison)
{
	bool is_in_doubt = job_gain_add_differences(comparison);
	struct row *row = &comparison->job.row;

	row->source = source_between(row, judge(comparison->cards[BEFORE]).card.verdict,
				     judge(comparison->cards[AFTER]).card.verdict,
				     is_in_doubt || conditions_favour(comparison, row));
}

void compare_cards(struct comparison *comparison, const struct card_record *before,
		   const struct card_record *after)
{
	const struct gemm *gemm;
	enum mode mode;
	int i;

	*comparison = (struct comparison){ .cards = { [BEFORE] = before, [AFTER] = after } };
	for_each_mode(mode)
		add_rate(comparison, mode);
	for (gemm = after->gemms; gemm < after->gemms + after->gemm_count; gemm++) {
		const struct gemm *earlier = card_find_gemm(before, gemm->mode, gemm->size);

		if (earlier)
			add_gemm(comparison, earlier, gemm);
	}
	job_gain_add(comparison);
	if (before == after)
		return;

	compare_circumstances(comparison);
	compare_with_what_is_possible(comparison);
	for (i = 0; i < comparison->row_count; i++)
		comparison->rows[i].source = source_of(comparison, &comparison->rows[i]);
	if (comparison->job.label)
		trace_job_gain(comparison);
	else if (card_has_job(after))
		add_difference(comparison, "no-job",
			       "The first run has no job of this label and figure.");
}
