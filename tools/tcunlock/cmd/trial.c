// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <termios.h>
#include <unistd.h>

#include "change/news.h"
#include "host/child.h"
#include "trial.h"

enum measurement { GEMMS_BEFORE, JOB_BEFORE, GEMMS_AFTER, JOB_AFTER, SOAK };

/* tcunlock-verify measures for us. It keeps the baselines, and compares. */
static const struct {
	const char *key;	/* of its own report, in ours */
	const char *option;	/* --strict tells a poor baseline from a good one */
	void (*add_arguments)(struct words *arguments, const struct options *options);
} measurements[] = {
	[GEMMS_BEFORE]	= { "before", "--strict", trial_gemm_arguments },
	[JOB_BEFORE]	= { "job_before", "--strict", trial_job_arguments },
	[GEMMS_AFTER]	= { "after", NULL, trial_gemm_arguments },
	[JOB_AFTER]	= { "job_after", NULL, trial_job_arguments },
	[SOAK]		= { "soak", "--soak=" SOAK_SECONDS, trial_gemm_arguments },
};

static void add_option(struct words *arguments, const char *name, const char *value)
{
	if (value)
		words_add(arguments, "--%s=%s", name, value);
}

void trial_gemm_arguments(struct words *arguments, const struct options *options)
{
	add_option(arguments, "cublas", options->cublas);
	add_option(arguments, "size", options->size);
}

void trial_job_arguments(struct words *arguments, const struct options *options)
{
	char **word;

	if (!options->run_label)
		return;
	add_option(arguments, "run", options->run_label);
	add_option(arguments, "repeat", options->repeat);
	add_option(arguments, "figure", options->figure);
	add_option(arguments, "match", options->match);
	words_add(arguments, "--");
	for (word = options->job; *word; word++)
		words_add(arguments, "%s", *word);
}

static bool can_ask(const struct trial *trial)
{
	return !trial->options->yes && !trial->report && isatty(STDIN_FILENO);
}

bool trial_ask(const struct trial *trial, const char *question)
{
	char *answer __free(text) = NULL;
	size_t size = 0;

	if (!can_ask(trial))
		return false;

	/* What was typed before the question is no answer to it. */
	tcflush(STDIN_FILENO, TCIFLUSH);
	fflush(stdout);
	fprintf(stderr, "\n%s [y/N] ", question);
	return getline(&answer, &size, stdin) > 0 &&
	       matches(answer, "*( )[yY]?([eE][sS])*([ \r\n])");
}

/* For a step that --yes agrees to as well. Complains if the owner does not agree. */
static bool may_go_on(const struct trial *trial, const char *question)
{
	if (trial->options->yes || trial_ask(trial, question))
		return true;
	if (can_ask(trial))
		complain(NOTHING_CHANGED);
	else
		complain(NOTHING_CHANGED "; %s, add --yes to go on",
			 trial->report ? "with --json" : "without a terminal");
	return false;
}

void trial_leave_out(const struct trial *trial, const char *keyword, const char *sentence)
{
	json_push(json_object_get(trial->report, "left_out"), json_text(keyword));
	tell(trial->report, "%s", sentence);
}

/* Each list in a report has an item a card, so two runs add up to one on all of their cards. */
static void add_report(json_t *ours, const char *name, json_t *report)
{
	json_t *sum = json_object_get(ours, name), *value;
	const char *key;

	if (!json_is_object(sum))
		return json_put(ours, name, report);
	json_object_foreach(report, key, value) {
		json_t *earlier = json_object_get(sum, key);

		if (json_is_array(earlier))
			json_array_extend(earlier, value);
		else if (!earlier || json_is_null(earlier))
			json_object_set(sum, key, value);
	}
	json_decref(report);
}

/*
 * As the user who asked, since root would not load the cuBLAS of that user's PyTorch.
 * With @ctrl_c, that key does not end us: it is how the owner ends a job that is a server.
 */
static enum status measure(const struct trial *trial, enum measurement what,
			   const struct words *cards, bool *ctrl_c)
{
	/* A soak's text would only repeat the rates. It reports a fault on standard error. */
	bool has_text = !trial->report && what != SOAK;
	struct words argv __free(words) = {};
	char *output __free(text) = NULL;
	const char *address;
	int status;

	words_add(&argv, "tcunlock-verify");
	for_each_word(address, cards)
		words_add(&argv, "--device=%s", address);
	if (has_text)
		tell_break(NULL);
	else
		words_add(&argv, "--json");
	if (measurements[what].option)
		words_add(&argv, "%s", measurements[what].option);
	measurements[what].add_arguments(&argv, trial->options);

	/* The next step is ours to say. */
	setenv("TCUNLOCK_NO_ADVICE", "1", true);
	status = child_run_as_user(&argv, ctrl_c, has_text ? NULL : &output);
	if (trial->report)
		add_report(trial->report, measurements[what].key, json_loads(output, 0, NULL));
	return status >= STATUS_FULL && status <= STATUS_POOR_BASELINE ? status : STATUS_CANNOT_RUN;
}

static bool is_poor(enum status status)
{
	return status == STATUS_POOR_BASELINE || status == STATUS_INCONCLUSIVE;
}

/* A poor one is repeated for as long as the owner likes. */
static enum status measure_baseline(const struct trial *trial, enum measurement what, bool *ctrl_c)
{
	const struct words *cards = &trial->routes.cards[trial->routes.taken];
	enum status status;

	do {
		status = measure(trial, what, cards, ctrl_c);
		if (!is_poor(status))
			break;
		tell_break(trial->report);
		tell(trial->report,
		     "That baseline is poor. After the unlock, a better one takes a power-off.");
	} while (trial_ask(trial, "Measure again?"));
	return status;
}

/* --yes is a yes to the plan, which did not foresee this. */
static bool accepts_poor_baseline(const struct trial *trial)
{
	if (trial_ask(trial, "Unlock all the same?"))
		return true;
	complain("the baseline is poor, so " NOTHING_CHANGED "; run this again%s",
		 can_ask(trial) ? "" : ". To overrule that, do so at a terminal, without --yes");
	return false;
}

static bool may_follow_gemms(const struct trial *trial, enum status status)
{
	if (status == STATUS_WRONG) {
		complain("a card gives wrong results as it is, so " NOTHING_CHANGED);
		return false;
	}
	if (status != STATUS_CANNOT_RUN)
		return !is_poor(status) || accepts_poor_baseline(trial);

	/* A slip in one of those must not cost the baseline. */
	if (trial->options->cublas || trial->options->size) {
		complain("it could not measure with that --cublas or --size, so " NOTHING_CHANGED);
		return false;
	}

	trial_leave_out(trial, "baseline",
			"tcunlock-verify could not measure, so there will be nothing to compare with.");
	return may_go_on(trial, "Go on all the same?");
}

static bool time_capped_job(const struct trial *trial)
{
	bool ctrl_c = false;
	enum status status = measure_baseline(trial, JOB_BEFORE, &ctrl_c);

	if (is_poor(status))
		return accepts_poor_baseline(trial);
	if (status > STATUS_CAPPED) {
		complain("your job could not be timed, so %s; fix that, or leave out --run",
			 NOTHING_CHANGED);
		return false;
	}

	/* That key may have been meant for us too. */
	return !ctrl_c || may_go_on(trial, "Your job has been timed. Go on to the unlock?");
}

bool trial_begin(struct trial *trial)
{
	if (!may_go_on(trial, "Go on?"))
		return false;

	tell_break(trial->report);
	tell(trial->report, "Measuring before the unlock...");
	trial->baseline = measure_baseline(trial, GEMMS_BEFORE, NULL);
	return trial->baseline != STATUS_FULL && may_follow_gemms(trial, trial->baseline) &&
	       (!trial->options->run_label || time_capped_job(trial));
}

static void blame(const char *address)
{
	news_remember_results(address, false);
	complain("%s gives wrong results; do not use it, and power the machine off", address);
}

/* A card at a time, since the exit status of a run on several would not say which was wrong. */
static enum status measure_one(const struct trial *trial, enum measurement what,
			       const char *address)
{
	struct words card __free(words) = {};
	enum status status;

	words_add(&card, "%s", address);
	status = measure(trial, what, &card, NULL);
	if (status == STATUS_WRONG)
		blame(address);
	else if (status == STATUS_CAPPED)
		complain("the registers of %s say full rate, but it does not measure so", address);
	if (status == STATUS_FULL && what == SOAK) {
		news_remember_results(address, true);
		tell(trial->report, "%s passed, with every result right.", address);
	}
	return status;
}

static enum result measure_each(const struct trial *trial, enum measurement what,
				const struct words *cards)
{
	enum result result = GOOD;
	const char *address;

	for_each_word(address, cards) {
		enum status status = measure_one(trial, what, address);

		if (status == STATUS_WRONG || status == STATUS_CAPPED)
			return FAILED;

		/* A soak needs cuBLAS, which the baseline can do without. */
		if (status == STATUS_CANNOT_RUN && what != SOAK &&
		    trial->baseline != STATUS_CANNOT_RUN) {
			complain("%s could be measured before the unlock, and cannot now", address);
			return FAILED;
		}
		if (status != STATUS_FULL)
			result = UNPROVEN;
	}
	return result;
}

static bool time_unlocked_job(const struct trial *trial, const struct words *cards)
{
	bool ctrl_c = false;
	enum status status = measure(trial, JOB_AFTER, cards, &ctrl_c);

	if (status != STATUS_WRONG && status > STATUS_CAPPED)
		complain("your job could not be timed after the unlock; run this again for that");
	else if (status == STATUS_WRONG && cards->count == 1)
		blame(cards->word[0]);
	else if (status == STATUS_WRONG && measure_each(trial, SOAK, cards) != FAILED)
		complain("one of the cards gave wrong results once; power the machine off");
	return status <= STATUS_CAPPED;
}

/* The soak comes last, since its heat would spoil the comparisons. */
enum result trial_measure_after(const struct trial *trial, const struct words *cards)
{
	enum result result;

	tell(trial->report, "Measuring after the unlock...");
	result = measure_each(trial, GEMMS_AFTER, cards);
	if (result == FAILED)
		return result;
	if (trial->options->run_label && !time_unlocked_job(trial, cards))
		return FAILED;
	if (result == UNPROVEN)
		trial_leave_out(trial, "comparison",
				"Only the registers say full rate: no measurement has confirmed it.");

	tell_break(trial->report);
	tell(trial->report,
	     "Checking results under load, for %s s a card. An undervolt that was stable may not be now...",
	     SOAK_SECONDS);
	result = measure_each(trial, SOAK, cards);
	if (result == UNPROVEN)
		trial_leave_out(trial, "soak",
				"That check did not run to its end, so the results under load are not known to be right.");
	return result;
}
