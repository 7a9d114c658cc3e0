// SPDX-License-Identifier: GPL-2.0-only
/* Runs a job as often as asked, and sums up its runs for each card that it used. */
#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "child.h"
#include "cuda/telemetry.h"
#include "job.h"
#include "lib/output.h"
#include "measure/machine.h"
#include "record/interval.h"
#include "record/stats.h"
#include "record/verdict.h"
#include "watch.h"

#define NO_FIGURE	"the job printed no figure in '%s' (some do only on a terminal); "

/* Enough to notice a change, and too little to check a guess at a secret in the command. */
#define COMMAND_TAG_MASK	0xffff

struct runs {
	const struct job_options *options;
	const char *root;
	int count;
	off_t input_start;		/* -1 if our standard input cannot be rewound */

	double seconds[MAX_REPEATS];
	double figures[MAX_REPEATS];
	double joules[MAX_REPEATS][MAX_CARDS];
	double other_cpu_seconds;
};

/* Gives the job's figure, or NaN. */
static struct child_times run_once(const struct runs *runs, double *figure)
{
	const struct job_options *options = runs->options;
	struct finder finder = { .figure = NAN };
	struct child_times times;

	if (options->figure)
		finder_init(&finder, options->figure);
	if (runs->input_start >= 0)
		lseek(STDIN_FILENO, runs->input_start, SEEK_SET);
	times = run_child(options->command, options->spares_stdout ? STDERR_FILENO : STDOUT_FILENO,
			  options->figure ? &finder : NULL);

	/* Only the owner can tell whether that was the line that they meant. */
	*figure = finder.figure;
	if (!isnan(*figure))
		caution("took %g from: %s", *figure, finder.source);
	return times;
}

static int piped_bytes(const struct runs *runs)
{
	int count;

	if (runs->input_start >= 0 || isatty(STDIN_FILENO) || ioctl(STDIN_FILENO, FIONREAD, &count))
		return 0;
	return count;
}

static void warm_up(const struct runs *runs)
{
	int piped = piped_bytes(runs);
	double figure;

	caution("%s: a run to warm up", runs->options->label);
	run_once(runs, &figure);
	if (piped_bytes(runs) < piped)
		die("the warm-up has used up the job's input; with --repeat, give it as '< FILE'");
	if (runs->options->figure && isnan(figure))
		die(NO_FIGURE "nothing is saved", runs->options->figure);
}

static void time_run(struct runs *runs, struct watch *watch, int index)
{
	struct child_times times;
	double cpu_seconds;

	if (runs->count > 1)
		caution("%s: run %d of %d", runs->options->label, index + 1, runs->count);
	watch_start(watch);
	cpu_seconds = read_cpu_seconds(runs->root);
	times = run_once(runs, &runs->figures[index]);
	runs->other_cpu_seconds += read_cpu_seconds(runs->root) - cpu_seconds - times.cpu_seconds;
	watch_stop(watch, runs->joules[index]);
	runs->seconds[index] = fmax(times.seconds, MIN_SPEED);
}

static void tag_command(char tag[WORD_SIZE], char **command)
{
	u64 digest = 0;

	for (; *command; command++)
		digest = text_digest(digest, *command);
	snprintf(tag, WORD_SIZE, "%04x", (unsigned int)(digest & COMMAND_TAG_MASK));
}

static void sum_up(struct runs *runs, struct job *job, int card)
{
	const struct job_options *options = runs->options;
	double values[MAX_REPEATS], other_cpus;
	int i;

	snprintf(job->label, sizeof(job->label), "%s", options->label);
	tag_command(job->command_tag, options->command);
	read_cpu_governor(job->governor, runs->root);
	job->runs = runs->count;
	job->has_warmed_up = options->repeats;

	job->seconds = estimate_from(memcpy(values, runs->seconds, sizeof(values)), runs->count);
	job->figure = estimate_from(memcpy(values, runs->figures, sizeof(values)), runs->count);
	if (job_has_figure(job)) {
		snprintf(job->unit, sizeof(job->unit), "%s", options->figure);
		job->is_rate = figure_kind(options->figure) == FIGURE_RATE;
	}
	for (i = 0; i < runs->count; i++)
		values[i] = runs->joules[i][card];
	job->joules = estimate_from(values, runs->count);

	other_cpus = runs->other_cpu_seconds / (job->seconds.mean * runs->count);
	job->other_cpus = other_cpus < 0 ? 0 : round_to(other_cpus, 1);
}

/* A card that stood idle beside the one that worked gets no credit for the job. */
static void drop_from_idle_cards(struct record *record)
{
	struct card_record *card, *end = record->cards + record->count;
	int used = 0;

	for (card = record->cards; card < end; card++)
		used += card->job.mean_load >= 0 && !job_hardly_used_card(&card->job);
	for (card = record->cards; card < end && used; card++) {
		card->job.cards = used;
		if (job_hardly_used_card(&card->job))
			job_init(&card->job);
	}
}

/* A laptop's card loses the unlock when it idles, and any card may in a suspend. */
static void insist_on_same_rate(struct record *record, const struct run_options *measuring)
{
	struct record again = {};
	int i;

	measure_again(&again, record, measuring);
	for (i = 0; i < record->count; i++) {
		struct card_record *card = &record->cards[i];
		enum verdict before = judge(card).card.verdict;
		enum verdict after = judge(&again.cards[i]).card.verdict;

		if (before == after || before == VERDICT_INCONCLUSIVE ||
		    after == VERDICT_INCONCLUSIVE)
			continue;
		*card = again.cards[i];
		card_fail(card, "its verdict went from %s to %s during the job, which is not kept",
			  verdict_names[before], verdict_names[after]);
	}
	record_free(&again);
}

static bool can_run(const struct record *record)
{
	const struct card_record *card;
	char address[ADDRESS_SIZE];

	for (card = record->cards; card < record->cards + record->count; card++) {
		enum verdict verdict = judge(card).card.verdict;

		address_format(&card->address, address);
		if (verdict == VERDICT_FAILED || *card->error) {
			complain("the job is not run, since the test of %s failed; %s", address,
				 "--device can choose another card");
			return false;
		}
		caution("%s is %s%s", address, verdict_names[verdict],
			verdict == VERDICT_INCONCLUSIVE ? ", so a job on it will not be kept" : "");
	}
	return true;
}

void time_job(struct record *record, const struct job_options *options,
	      const struct run_options *measuring)
{
	struct runs runs = {
		.options = options,
		.root = measuring->root,
		.count = options->repeats ?: 1,
		.input_start = isatty(STDIN_FILENO) ? -1 : lseek(STDIN_FILENO, 0, SEEK_CUR),
	};
	struct watch *watch;
	int i;

	if (record->count > MAX_CARDS)
		die("a job is watched on at most %d cards; choose some with --device", MAX_CARDS);
	if (!can_run(record))
		return;

	telemetry_start();
	watch = watch_create(record);
	if (options->repeats)
		warm_up(&runs);
	for (i = 0; i < runs.count; i++)
		time_run(&runs, watch, i);
	watch_finish(watch);
	telemetry_stop();

	for (i = 0; i < record->count; i++)
		sum_up(&runs, &record->cards[i].job, i);
	if (options->figure && !job_has_figure(&record->cards->job))
		complain(NO_FIGURE "only its time is kept", options->figure);
	drop_from_idle_cards(record);
	insist_on_same_rate(record, measuring);
}
