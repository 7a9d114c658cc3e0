// SPDX-License-Identifier: GPL-2.0-only
/* Prints a job's figures, and sets its capped and its full run side by side. */
#include <math.h>
#include <stdio.h>

#include "job_text.h"
#include "lib/output.h"
#include "terminal.h"

/* From here on, a card spends more of its working time on its memory than not. */
#define MOSTLY	0.5

static void say_estimate(const char *name, const struct estimate *estimate, const char *unit)
{
	double value = estimate_value(estimate);
	char spread[WORD_SIZE] = "";

	if (!isnan(estimate->spread))
		snprintf(spread, sizeof(spread), ", spread %.1f%%", 100 * estimate->spread);
	if (!isnan(value))
		say(LABEL "%8.*f  %s%s", name, job_decimals(value), value, unit, spread);
}

/* As a new string. */
static char *describe_telemetry(const struct job *job)
{
	char *conditions __free(text) = conditions_describe(&job->conditions);
	struct words parts __free(words) = {};

	if (!isnan(job->mean_load))
		words_add(&parts, "%.0f%% busy", job->mean_load);
	if (!isnan(job->memory_load))
		words_add(&parts, "memory %.0f%% busy", job->memory_load);
	if (*conditions)
		words_add(&parts, "%s", conditions);
	return parts.count ? words_join(&parts, ", ") : xstrdup("none recorded");
}

void print_job(const struct job *job)
{
	char *telemetry __free(text) = describe_telemetry(job);
	char *label __free(text) = escape(job->label);
	const char *warm_up = job->has_warmed_up ? ", after a warm-up" : "";

	if (job->runs == 1)
		print_in(BOLD, "\n  Job %s: a single run%s\n", label, warm_up);
	else
		print_in(BOLD, "\n  Job %s: the %s of %d runs%s\n", label,
			 job->seconds.mean > 0 || job->figure.mean > 0 ? "mean" : "median",
			 job->runs, warm_up);
	say_estimate("Its own figure", &job->figure, job->unit);
	say_estimate("Time", &job->seconds, "seconds");
	say_estimate("Card's energy", &job->joules, "J");
	say("  Telemetry: %s", telemetry);
	if (job_hardly_used_card(job))
		puts("  The job hardly used this card.");
}

static void print_bars(const struct job_gain *job)
{
	char *unit __free(text) = escape(job->unit);
	const struct figure *sides = job->row.sides;
	enum side side;

	for_each_side(side) {
		printf(LABEL "%-7s%8.*f  ", "", side_names[side], job_decimals(sides[side].value),
		       sides[side].value);
		print_bar(side == BEFORE ? DIM : row_colour(&job->row),
			  sides[side].value / fmax(sides[BEFORE].value, sides[AFTER].value));
		printf("  %s\n", unit);
	}
}

/* The telemetry can hint at a cause, but not prove one. */
static void say_no_gain(const struct comparison *comparison)
{
	const struct job *job = &comparison->cards[AFTER]->job;
	enum side side;

	puts("\n  The job shows no gain. The telemetry:");
	for_each_side(side) {
		char *telemetry __free(text) = describe_telemetry(&comparison->cards[side]->job);

		say("  %-7s%s", side_names[side], telemetry);
	}
	if (!job_hardly_used_card(job) && job->memory_load > MOSTLY * job->mean_load) {
		puts("  The card's memory was busy for most of the time that the card worked.");
		puts("  So the job may be waiting on memory, which the unlock does not speed up.");
	}
}

void print_job_gain(const struct comparison *comparison)
{
	char *energy __free(text) = describe_energy_change(&comparison->job);
	char *label __free(text) = escape(comparison->job.label);
	const struct job_gain *job = &comparison->job;
	char gain[WORD_SIZE];

	print_in(BOLD, "\n  Job %s: ", label);
	print_in(row_colour(&job->row), "%s\n", row_gain(&job->row, gain));
	print_bars(job);
	if (energy)
		say("  %s", energy);
	if (row_advice(&job->row))
		say("  %s", row_advice(&job->row));
	if (job->row.source == SOURCE_NONE && row_answer(&job->row) != ANSWER_UNCLEAR)
		say_no_gain(comparison);
}
