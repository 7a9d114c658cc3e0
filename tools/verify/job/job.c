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
#include "lib/tree.h"
#include "record/interval.h"
#include "record/stats.h"
#include "record/verdict.h"
#include "runs.h"

#define NO_FIGURE	"the job printed no figure for '%s' (some do only on a terminal); "

/* Enough to notice a change, and too little to check a guess at a secret in the command. */
#define COMMAND_TAG_MASK	0xffff

#define GOVERNOR	"/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor"

struct timing {
	const struct job_options *options;
	off_t input_start;		/* -1 if our standard input cannot be rewound */

	struct runs runs;
	bool is_server;
	double seconds, other_cpu_seconds;	/* in all but the warm-up */
};

/* How long all CPUs together have worked since the boot, or NaN. */
static double read_cpu_seconds(void)
{
	char *line __free(text) = tree_line("/proc/stat");
	double user, nice, system;

	if (!line || sscanf(line, "cpu %lf %lf %lf", &user, &nice, &system) != 3)
		return NAN;
	return (user + nice + system) / (double)sysconf(_SC_CLK_TCK);
}

static struct child_times run_once(const struct timing *timing, bool may_be_server)
{
	const struct job_options *options = timing->options;

	if (options->finder)
		finder_restart(options->finder);
	if (timing->input_start >= 0)
		lseek(STDIN_FILENO, timing->input_start, SEEK_SET);
	return run_child(options->command, options->spares_stdout ? STDERR_FILENO : STDOUT_FILENO,
			 options->finder, may_be_server);
}

/* What the run that has just ended gave as its figure. */
static struct printed take_figure(const struct finder *finder)
{
	if (!finder)
		return (struct printed){ .figure = NAN };
	tell_of_figure(&finder->last);
	return finder->last;
}

static int piped_bytes(const struct timing *timing)
{
	int count;

	if (timing->input_start >= 0 || isatty(STDIN_FILENO) ||
	    ioctl(STDIN_FILENO, FIONREAD, &count))
		return 0;
	return count;
}

static void warm_up(struct timing *timing)
{
	const struct job_options *options = timing->options;
	int piped = piped_bytes(timing);

	caution("%s: a run to warm up", options->label);
	run_once(timing, false);
	if (piped_bytes(timing) < piped)
		die("the warm-up has used up the job's input; with --repeat, give it as '< FILE'");
	if (options->finder && isnan(take_figure(options->finder).figure))
		die(NO_FIGURE "nothing is saved", options->figure);
	timing->runs.has_warmed_up = true;
}

static void time_run(struct timing *timing, int index)
{
	const struct job_options *options = timing->options;
	bool may_be_server = options->finder && !options->repeats;
	struct runs *runs = &timing->runs;
	struct child_times times;
	double cpu_seconds;
	struct work work;

	if (may_be_server)
		runs_collect(runs, options->finder);
	watch_start();
	cpu_seconds = read_cpu_seconds();
	times = run_once(timing, may_be_server);
	timing->other_cpu_seconds += read_cpu_seconds() - cpu_seconds - times.cpu_seconds;
	timing->seconds += times.seconds;
	work = watch_stop();

	timing->is_server = times.was_interrupted;
	if (timing->is_server) {
		runs_sift(runs);
	} else {
		runs->run[index] = (struct run){
			fmax(times.seconds, MIN_SPEED), take_figure(options->finder), work
		};
		runs->count = index + 1;
	}
	if (!runs->count)
		die("the job was interrupted by SIGINT before it had printed a run's figure; %s",
		    "nothing is saved");
}

static void time_runs(struct timing *timing)
{
	const struct job_options *options = timing->options;
	const struct finder *finder = options->finder;
	int i;

	if (options->repeats)
		warm_up(timing);
	else if (finder && !finder->is_by_unit && finder->job && finder->job->is_server)
		caution("%s: do the same work four times or more, and then press Ctrl-C",
			options->label);

	for (i = 0; i < (options->repeats ?: 1); i++) {
		if (options->repeats > 1)
			caution("%s: run %d of %d", options->label, i + 1, options->repeats);
		time_run(timing, i);
	}
}

/* Another --match may pick another figure, so it counts as part of the command. */
static void tag_command(char tag[WORD_SIZE], const struct job_options *options)
{
	u64 digest = options->match ? text_digest(0, options->match) : 0;
	char **word;

	for (word = options->command; *word; word++)
		digest = text_digest(digest, *word);
	snprintf(tag, WORD_SIZE, "%04x", (unsigned int)(digest & COMMAND_TAG_MASK));
}

static void sum_up(const struct timing *timing, struct job *job, int card)
{
	char *governor __free(text) = tree_line(GOVERNOR);
	double seconds[MAX_RUNS], figures[MAX_RUNS], joules[MAX_RUNS];
	double other_cpus = timing->other_cpu_seconds / timing->seconds;
	const struct job_options *options = timing->options;
	const struct runs *runs = &timing->runs;
	int i;

	snprintf(job->label, sizeof(job->label), "%s", options->label);
	tag_command(job->command_tag, options);
	snprintf(job->governor, sizeof(job->governor), "%s", governor ?: "");
	job->runs = runs->count;
	job->has_warmed_up = runs->has_warmed_up;
	job->other_cpus = other_cpus < 0 ? 0 : round_to(other_cpus, 1);

	for (i = 0; i < runs->count; i++) {
		const struct run *run = &runs->run[i];

		seconds[i] = run->seconds;
		figures[i] = run->printed.figure;
		joules[i] = run->work.joules[card] >= MIN_SPEED ? run->work.joules[card] : NAN;
	}
	job->seconds = estimate_from(seconds, runs->count);
	job->figure = estimate_from(figures, runs->count);
	job->joules = estimate_from(joules, runs->count);
	if (job_has_figure(job)) {
		snprintf(job->unit, sizeof(job->unit), "%s", options->finder->recorded_unit);
		job->is_rate = options->finder->unit.kind == UNIT_RATE;
	}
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
				 "tcunlock-verify --device can choose another card");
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
	static struct timing timing;	/* too large for the stack */
	int i;

	if (record->count > MAX_CARDS)
		die("a job is watched on at most %d cards; choose some with --device", MAX_CARDS);
	if (!can_run(record))
		return;

	timing.options = options;
	timing.input_start = isatty(STDIN_FILENO) ? -1 : lseek(STDIN_FILENO, 0, SEEK_CUR);
	telemetry_start();
	watch_attach(record);
	time_runs(&timing);
	watch_finish(!timing.is_server);
	telemetry_stop();

	for (i = 0; i < record->count; i++)
		sum_up(&timing, &record->cards[i].job, i);
	if (options->figure && !job_has_figure(&record->cards->job))
		complain(NO_FIGURE "only its time is kept", options->figure);
	drop_from_idle_cards(record);
	insist_on_same_rate(record, measuring);
}
