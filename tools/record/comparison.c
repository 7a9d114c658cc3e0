// SPDX-License-Identifier: GPL-2.0-only
/* Puts a comparison's rows into words, and lists what differed between its runs. */
#include <math.h>
#include <stdio.h>

#include "comparison.h"
#include "stats.h"

/* An interval that leaves room for both no gain and more than this has told the owner nothing. */
#define NOTABLE_GAIN	1.05

const char *const side_names[SIDES] = { [BEFORE] = "before", [AFTER] = "after" };

const char *const source_names[SOURCE_COUNT] = {
	[SOURCE_UNLOCK] = "unlock",
	[SOURCE_DOUBTFUL] = "doubtful",
	[SOURCE_OTHER] = "other",
};

const char *const answer_names[ANSWER_COUNT] = {
	[ANSWER_GAINED] = "gained",
	[ANSWER_AT_MOST] = "at-most",
	[ANSWER_UNCLEAR] = "unclear",
};

static const struct watched_reading {
	const char *name, *label, *unit;
	double tolerance;
	enum reading reading;
	int faster;			/* 1 if more of it makes a GEMM faster, -1 if less does */
} watched_readings[] = {
	{ "power-limit", "power limit", " W", LIMIT_TOLERANCE, READING_POWER_LIMIT, 1 },
	{ "clock", "clock", " MHz", TOLERANCE, READING_SM_CLOCK, 1 },
	{ "memory-clock", "memory clock", " MHz", TOLERANCE, READING_MEMORY_CLOCK, 1 },
	{ "other-processes", "number of other programs", "", 0, READING_COMPUTE_PROCESSES, -1 },
	/* Every window counts as one, so this casts no doubt by itself. */
	{ "graphics-processes", "number of graphics programs", "", 0,
	  READING_GRAPHICS_PROCESSES, 0 },
};

/* The ends are rounded outwards to what is printed, so that the answer fits what is read. */
void row_set_gain(struct row *row, struct interval gain)
{
	row->gain = round_to(gain.ratio, 4);
	row->low = floor(round_to(100 * gain.low, 4)) / 100;
	row->high = ceil(round_to(100 * gain.high, 4)) / 100;
	if (row->high > MAX_FIGURE)
		row->high = INFINITY;
	if (isnan(row->low))
		row->has_changed = fabs(row->gain - 1) > TOLERANCE;
	else
		row->has_changed = row->low > 1 || row->high < 1;
}

enum answer row_answer(const struct row *row)
{
	if (isnan(row->low))
		return ANSWER_NONE;
	if (row->low > 1)
		return ANSWER_GAINED;
	return row->high <= NOTABLE_GAIN ? ANSWER_AT_MOST : ANSWER_UNCLEAR;
}

const char *row_advice(const struct row *row)
{
	if (row->kind == ROW_JOB && row_answer(row) == ANSWER_NONE)
		return "Chance or a cache can move a single run. Time three or more on each side.";
	if (row_answer(row) != ANSWER_UNCLEAR)
		return NULL;
	if (row->kind == ROW_JOB)
		return "The runs scatter too much. Close other programs, and time more runs.";
	return "Some timings scatter too much. Close other programs, and measure again.";
}

const char *gemm_advice(const struct comparison *comparison)
{
	const char *advice = NULL;
	int i;

	for (i = 0; i < comparison->row_count && !advice; i++)
		advice = row_advice(&comparison->rows[i]);
	return advice;
}

const char *row_heading(const struct comparison *comparison, const struct row *row)
{
	if (row != comparison->rows && row->kind == row[-1].kind)
		return NULL;
	return row->size ? "GEMM, TFLOPS" : "Instruction rate, FLOP per SM clock";
}

double row_scale(const struct comparison *comparison, const struct row *row)
{
	const struct row *other, *end = comparison->rows + comparison->row_count;
	double largest = 0;
	enum side side;

	for (other = comparison->rows; other < end; other++)
		for_each_side(side)
			if (row->kind == other->kind)
				largest = fmax(largest, other->sides[side].value);
	return largest;
}

const char *row_label(const struct row *row, char text[WORD_SIZE])
{
	if (!row->size)
		return modes[row->mode].label;
	snprintf(text, WORD_SIZE, "%s %d", modes[row->mode].label, row->size);
	return text;
}

/* What follows the figures, as a new string. */
static char *comment_on(const struct row *row)
{
	static const char *const reservations[SOURCE_COUNT] = {
		[SOURCE_DOUBTFUL] = ", doubtful",
		[SOURCE_OTHER] = ", not from the unlock",
	};

	switch (row_answer(row)) {
	case ANSWER_UNCLEAR:
		return xstrdup(", too scattered to tell");
	case ANSWER_AT_MOST:
		if (row->high > 1)
			return xasprintf(", gained no more than %.0f%%", 100 * (row->high - 1));
		return xstrdup(row->has_changed ? ", slower" : ", no gain");
	default:
		return xstrdup(reservations[row->source] ?: "");
	}
}

const char *row_gain(const struct row *row, char text[WORD_SIZE])
{
	char *comment __free(text) = comment_on(row);

	if (row->kind == ROW_RATE && !row->has_changed)
		return "no change";
	if (isnan(row->low))
		snprintf(text, WORD_SIZE, "%.2fx%s%s", row->gain, comment,
			 row->kind == ROW_RATE ? "" : ", single pair");
	else
		snprintf(text, WORD_SIZE, "%.2fx (%.2f to %.2f)%s", row->gain, row->low, row->high,
			 comment);
	return text;
}

char *describe_energy_change(const struct job_gain *job)
{
	double percent = round(100 * job->energy_change);

	if (isnan(percent))
		return NULL;
	return xasprintf("The card's energy: %.4g kJ before, %.4g kJ after: %.0f%% %s",
			 job->joules[BEFORE] / 1000, job->joules[AFTER] / 1000, fabs(percent),
			 percent > 0 ? "more" : "less");
}

void add_difference(struct comparison *comparison, const char *name, const char *format, ...)
{
	struct difference *difference = &comparison->differences[comparison->difference_count++];
	va_list args;

	difference->name = name;
	va_start(args, format);
	vsnprintf(difference->text, sizeof(difference->text), format, args);
	va_end(args);
}

/* As a fraction of the larger side; NaN if a side does not know. */
static double reading_change(const struct row *row, enum reading reading)
{
	double before = row->sides[BEFORE].conditions->readings[reading];
	double after = row->sides[AFTER].conditions->readings[reading];

	return (after - before) / fmax(before, after);
}

/* Only the largest difference, of all the figures'. */
static void compare_reading(struct comparison *comparison, const struct row *rows, int count,
			    const struct watched_reading *watched)
{
	const struct row *row, *worst = NULL;
	double largest = watched->tolerance;
	char label[WORD_SIZE];

	for (row = rows; row < rows + count; row++) {
		double change = fabs(reading_change(row, watched->reading));

		if (change > largest) {
			largest = change;
			worst = row;
		}
	}
	if (worst)
		add_difference(comparison, watched->name,
			       "The %s differs: %.0f%s before, %.0f%s after%s%s.", watched->label,
			       worst->sides[BEFORE].conditions->readings[watched->reading],
			       watched->unit,
			       worst->sides[AFTER].conditions->readings[watched->reading],
			       watched->unit, worst->size ? ", in GEMM " : "",
			       worst->size ? row_label(worst, label) : "");
}

void compare_readings(struct comparison *comparison, const struct row *rows, int count)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(watched_readings); i++)
		compare_reading(comparison, rows, count, &watched_readings[i]);
}

bool readings_favour(const struct row *row)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(watched_readings); i++) {
		const struct watched_reading *watched = &watched_readings[i];

		if (reading_change(row, watched->reading) * watched->faster > watched->tolerance)
			return true;
	}
	return false;
}

void compare_word(struct comparison *comparison, const char *name, const char *label,
		  const char *before, const char *after)
{
	if (words_differ(before, after))
		add_difference(comparison, name, "The %s differs: %s before, %s after.",
			       label, before, after);
}
