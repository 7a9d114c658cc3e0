// SPDX-License-Identifier: GPL-2.0-only
/* Works out what a job has gained, and what else than the unlock may have moved it. */
#include <math.h>

#include "job_gain.h"
#include "stats.h"

/* NVML's load is sampled, and lags behind the work. */
#define LOAD_MARGIN	0.1

#define NOTABLE_CPUS	1.0

static bool share_figure(const struct job *before, const struct job *after)
{
	return job_has_figure(before) && job_has_figure(after) &&
	       !strcmp(before->unit, after->unit);
}

static struct sample job_sample(const struct job *job, bool by_figure)
{
	const struct estimate *estimate = by_figure ? &job->figure : &job->seconds;

	return (struct sample){ estimate_value(estimate), estimate->uncertainty, job->runs };
}

void job_gain_add(struct comparison *comparison)
{
	const struct job *before = &comparison->cards[BEFORE]->job;
	const struct job *after = &comparison->cards[AFTER]->job;
	bool by_figure = share_figure(before, after);
	struct sample first = job_sample(before, by_figure), second = job_sample(after, by_figure);
	struct job_gain *job = &comparison->job;

	if (!*after->label || strcmp(before->label, after->label) != 0 ||
	    isnan(first.mean + second.mean))
		return;
	*job = (struct job_gain){
		.label = after->label,
		.unit = by_figure ? after->unit : "seconds",
		.row.kind = ROW_JOB,
		.row.sides[BEFORE] = { first.mean, &before->conditions },
		.row.sides[AFTER] = { second.mean, &after->conditions },
		.joules[BEFORE] = estimate_value(&before->joules),
		.joules[AFTER] = estimate_value(&after->joules),
	};
	job->energy_change = round_to(job->joules[AFTER] / job->joules[BEFORE] - 1, 4);
	if (by_figure && after->is_rate)
		row_set_gain(&job->row, ratio_of(second, first));
	else
		row_set_gain(&job->row, ratio_of(first, second));
}

/*
 * The unlock shortens only the time for which the card works. That catches a
 * second run which had less to do, as when the first one downloaded a model.
 */
static double most_gain(const struct job *before, const struct job *after)
{
	double working = fmin(1, before->mean_load / 100 + LOAD_MARGIN);

	return share_figure(before, after) ? MOST_GAIN : 1 / (1 - working + working / MOST_GAIN);
}

static void compare_count(struct comparison *comparison, const char *name, const char *what,
			  double before, double after)
{
	if (fabs(after - before) > 0)
		add_difference(comparison, name,
			       "The number of %s differs: %.0f before, %.0f after.", what, before,
			       after);
}

/* None of these is known to favour one side, so each casts doubt. */
static void add_doubts(struct comparison *comparison, const struct job *before,
		       const struct job *after)
{
	bool idle_before = job_hardly_used_card(before), idle_after = job_hardly_used_card(after);
	const struct row *row = &comparison->job.row;

	if (words_differ(before->command_tag, after->command_tag))
		add_difference(comparison, "command", "The job's command differs.");
	if (before->has_warmed_up != after->has_warmed_up)
		add_difference(comparison, "warm-up", "Only the %s run had a warm-up.",
			       before->has_warmed_up ? "first" : "second");
	compare_word(comparison, "governor", "CPU governor", before->governor, after->governor);
	compare_count(comparison, "job-processes", "programs on the card during the job",
		      before->processes, after->processes);
	compare_count(comparison, "job-cards", "cards at work", before->cards, after->cards);

	if (idle_before || idle_after)
		add_difference(comparison, "idle", "The job hardly used the card in %s.",
			       which_runs(idle_before, idle_after));
	else if (row->has_changed && row->gain > most_gain(before, after))
		add_difference(comparison, "excess-job-gain",
			       "The job reads %.2fx, but the unlock can give it at most %.2fx.",
			       row->gain, most_gain(before, after));
}

bool job_gain_add_differences(struct comparison *comparison)
{
	const struct card_record *const *cards = comparison->cards;
	const struct job *before = &cards[BEFORE]->job, *after = &cards[AFTER]->job;
	double cpus_freed = before->other_cpus - after->other_cpus;
	int known;

	if (fabs(cpus_freed) >= NOTABLE_CPUS)
		add_difference(comparison, "cpu-load",
			       "Other programs kept %.1f CPUs busy before, and %.1f after.",
			       before->other_cpus, after->other_cpus);
	if ((job_has_figure(before) || job_has_figure(after)) && !share_figure(before, after))
		add_difference(comparison, "unit",
			       "The runs share no --figure, so their whole times are compared.");

	known = comparison->difference_count;
	add_doubts(comparison, before, after);
	return comparison->difference_count > known || cpus_freed >= NOTABLE_CPUS ||
	       words_differ(cards[BEFORE]->driver, cards[AFTER]->driver);
}
