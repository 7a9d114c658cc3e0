/* SPDX-License-Identifier: GPL-2.0-only */
/* One card, before and after: its figures side by side, and what else differed. */
#ifndef COMPARISON_H
#define COMPARISON_H

#include "interval.h"

enum side { BEFORE, AFTER, SIDES };

#define for_each_side(side)	for ((side) = BEFORE; (side) < SIDES; (side)++)

#define MAX_DIFFERENCES	24

/* The unlock doubles a rate. The rest allows for a clock that is a little higher. */
#define MOST_GAIN	2.1

/* Two runs can differ by this much with no cause that matters, as their clocks do. */
#define TOLERANCE	0.02

extern const char *const side_names[SIDES];

/* Where a gain comes from. */
enum source {
	SOURCE_NONE,			/* there is no gain */
	SOURCE_UNLOCK,
	SOURCE_DOUBTFUL,		/* something else may account for some or all of it */
	SOURCE_OTHER,			/* this mode's cap was not lifted between the runs */
	SOURCE_COUNT
};

extern const char *const source_names[SOURCE_COUNT];

/* What an interval says. */
enum answer {
	ANSWER_NONE,			/* there is no interval */
	ANSWER_GAINED,
	ANSWER_AT_MOST,			/* any gain is no more than the interval's upper end */
	ANSWER_UNCLEAR,
	ANSWER_COUNT
};

extern const char *const answer_names[ANSWER_COUNT];

/* An instruction rate, a GEMM, or a job's speed. */
struct row {
	enum { ROW_RATE, ROW_GEMM, ROW_JOB } kind;
	enum mode mode;
	int size;
	struct figure {
		double value;
		const struct conditions *conditions;
	} sides[SIDES];
	double gain;
	double low, high;		/* its 95% interval; NaN for a rate or a single pair */
	bool has_changed;
	enum source source;
	bool lags;			/* its instruction rate doubled, and it did not */
};

struct job_gain {
	const char *label;		/* NULL unless both runs have a job of one label */
	const char *unit;		/* of the row, whose gain is above 1 for a faster job */
	struct row row;
	double joules[SIDES];
	double energy_change;		/* -0.2 for a fifth less */
};

struct comparison {
	const struct card_record *cards[SIDES];

	/* The figures that both sides have: the rates, then the GEMMs. */
	struct row rows[MODE_COUNT + MAX_GEMMS];
	int row_count;
	int gemm_count;			/* of those rows */
	struct job_gain job;

	/* What else than the unlock could explain a gain. */
	struct difference {
		const char *name;
		char text[TEXT_SIZE];
	} differences[MAX_DIFFERENCES];
	int difference_count;
};

/* Fills in the gain, its interval, and whether that is a change. */
void row_set_gain(struct row *row, struct interval gain);

enum answer row_answer(const struct row *row);

/* What to do for a clearer answer, or NULL. */
const char *row_advice(const struct row *row);

/* For the first row of each kind; otherwise NULL. */
const char *row_heading(const struct comparison *comparison, const struct row *row);

/* What a bar of full length stands for: the largest figure of this row's kind. */
double row_scale(const struct comparison *comparison, const struct row *row);

/* That of the first row which has any, or NULL. All GEMMs share theirs. */
const char *gemm_advice(const struct comparison *comparison);

/* Such as "BF16/FP32 8192". */
const char *row_label(const struct row *row, char text[WORD_SIZE]);

/* Such as "1.39x (1.35 to 1.43)" or "4.23x, doubtful, single pair". */
const char *row_gain(const struct row *row, char text[WORD_SIZE]);

/* A line about the job's energy on both sides, as a new string; NULL if that is unknown. */
char *describe_energy_change(const struct job_gain *job);

__printf(3, 4) void add_difference(struct comparison *comparison, const char *name,
				   const char *format, ...);

static inline const char *which_runs(bool before, bool after)
{
	return !after ? "the first run" : !before ? "the second run" : "both runs";
}

/* An empty one is unknown, and differs from none. */
static inline bool words_differ(const char *before, const char *after)
{
	return *before && *after && strcmp(before, after) != 0;
}

/* Adds a difference if they differ. */
void compare_word(struct comparison *comparison, const char *name, const char *label,
		  const char *before, const char *after);

/* The same for the conditions of these rows. */
void compare_readings(struct comparison *comparison, const struct row *rows, int count);

/* Whether the row's second run had conditions that make a card faster. */
bool readings_favour(const struct row *row);

#endif
