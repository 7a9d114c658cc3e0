// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <termios.h>
#include <unistd.h>

#include "change/news.h"
#include "live/verifier.h"
#include "trial.h"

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

bool trial_may_go_on(const struct trial *trial, const char *question)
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
	if (trial->report)
		json_push(json_object_get(trial->report, "left_out"), json_text(keyword));
	tell(trial->report, "%s", sentence);
}

/* In JSON, the verifier's own report goes under @key. */
static enum status measure(const struct trial *trial, const struct words *cards,
			   const struct words *arguments, bool *ctrl_c, const char *key)
{
	json_t *json = json_incref(json_object_get(trial->report, key));
	enum status status;

	/* A soak's text would only repeat the rates. It reports a fault on standard error. */
	bool has_text = !trial->report && !is_word(key, "soak");

	if (has_text)
		tell_break(NULL);
	status = verifier_run(cards, arguments, ctrl_c, has_text ? NULL : &json);
	if (trial->report)
		json_put(trial->report, key, json);
	else
		json_decref(json);
	return status;
}

/* --strict tells a poor baseline from a good one. */
static enum status measure_capped_gemms(const struct trial *trial, const struct words *cards)
{
	struct words arguments __free(words) = {};

	words_add(&arguments, "--strict");
	trial_gemm_arguments(&arguments, trial->options);
	return measure(trial, cards, &arguments, NULL, "before");
}

/* Ctrl-C is how the owner ends a job that is a server, so it does not end us. */
static enum status time_job(const struct trial *trial, const struct words *cards, bool is_before,
			    bool *ctrl_c)
{
	struct words arguments __free(words) = {};

	if (is_before)
		words_add(&arguments, "--strict");
	trial_job_arguments(&arguments, trial->options);
	return measure(trial, cards, &arguments, ctrl_c, is_before ? "job_before" : "job_after");
}

static bool is_poor(enum status status)
{
	return status == STATUS_POOR_BASELINE || status == STATUS_INCONCLUSIVE;
}

static bool measures_again(const struct trial *trial, enum status status)
{
	if (!is_poor(status))
		return false;
	tell_break(trial->report);
	tell(trial->report,
	     "That baseline is poor. After the unlock, a better one takes a power-off.");
	return trial_ask(trial, "Measure again?");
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
	return trial_may_go_on(trial, "Go on all the same?");
}

static bool time_capped_job(const struct trial *trial, const struct words *cards)
{
	bool ctrl_c = false;
	enum status status;

	do {
		status = time_job(trial, cards, true, &ctrl_c);
	} while (measures_again(trial, status));

	if (is_poor(status))
		return accepts_poor_baseline(trial);
	if (status > STATUS_CAPPED) {
		complain("your job could not be timed, so %s; fix that, or leave out --run",
			 NOTHING_CHANGED);
		return false;
	}

	/* That key may have been meant for us too. */
	return !ctrl_c || trial_may_go_on(trial, "Your job has been timed. Go on to the unlock?");
}

enum baseline trial_measure_before(struct trial *trial)
{
	const struct words *cards = &trial->routes.cards[trial->routes.taken];
	enum status status;

	tell_break(trial->report);
	tell(trial->report, "Measuring before the unlock...");
	do {
		status = measure_capped_gemms(trial, cards);
	} while (measures_again(trial, status));

	trial->has_baseline = status != STATUS_CANNOT_RUN;
	if (status == STATUS_FULL)
		return BASELINE_FULL;
	if (!may_follow_gemms(trial, status) ||
	    (trial->options->run_label && !time_capped_job(trial, cards)))
		return BASELINE_STOP;
	return BASELINE_GO_ON;
}

static void blame(const char *address)
{
	news_remember_results(address, false);
	complain("%s gives wrong results; do not use it, and power the machine off", address);
}

/* A card at a time, since the exit status of a run on several would not say which was wrong. */
static enum status measure_one(const struct trial *trial, const char *address, bool soak)
{
	struct words arguments __free(words) = {};
	struct words card __free(words) = {};
	enum status status;

	words_add(&card, "%s", address);
	if (soak)
		words_add(&arguments, "--soak=%d", SOAK_SECONDS);
	trial_gemm_arguments(&arguments, trial->options);
	status = measure(trial, &card, &arguments, NULL, soak ? "soak" : "after");

	if (status == STATUS_WRONG)
		blame(address);
	else if (status == STATUS_CAPPED)
		complain("the registers of %s say full rate, but it does not measure so", address);
	if (status == STATUS_FULL && soak) {
		news_remember_results(address, true);
		tell(trial->report, "%s passed, with every result right.", address);
	}
	return status;
}

static enum proof measure_each(const struct trial *trial, const struct words *cards, bool soak)
{
	enum proof proof = PROOF_GOOD;
	const char *address;

	for_each_word(address, cards) {
		enum status status = measure_one(trial, address, soak);

		if (status == STATUS_WRONG || status == STATUS_CAPPED)
			return PROOF_FAILED;

		/* A soak needs cuBLAS, which the baseline can do without. */
		if (status == STATUS_CANNOT_RUN && trial->has_baseline && !soak) {
			complain("%s could be measured before the unlock, and cannot now", address);
			return PROOF_FAILED;
		}
		if (status != STATUS_FULL)
			proof = PROOF_LACKING;
	}
	return proof;
}

static bool time_unlocked_job(const struct trial *trial, const struct words *cards)
{
	bool ctrl_c = false;
	enum status status = time_job(trial, cards, false, &ctrl_c);

	if (status != STATUS_WRONG && status > STATUS_CAPPED)
		complain("your job could not be timed after the unlock; run this again for that");
	else if (status == STATUS_WRONG && cards->count == 1)
		blame(cards->word[0]);
	else if (status == STATUS_WRONG && measure_each(trial, cards, true) != PROOF_FAILED)
		complain("one of the cards gave wrong results once; power the machine off");
	return status <= STATUS_CAPPED;
}

/* The soak comes last, since its heat would spoil the comparisons. */
enum proof trial_measure_after(const struct trial *trial, const struct words *cards)
{
	enum proof proof;

	tell(trial->report, "Measuring after the unlock...");
	proof = measure_each(trial, cards, false);
	if (proof == PROOF_FAILED)
		return proof;
	if (trial->options->run_label && !time_unlocked_job(trial, cards))
		return PROOF_FAILED;
	if (proof == PROOF_LACKING)
		trial_leave_out(trial, "comparison",
				"Only the registers say full rate: no measurement has confirmed it.");

	tell_break(trial->report);
	tell(trial->report,
	     "Checking results under load, for %d s a card. An undervolt that was stable may not be now...",
	     SOAK_SECONDS);
	proof = measure_each(trial, cards, true);
	if (proof == PROOF_LACKING)
		trial_leave_out(trial, "soak",
				"That check did not run to its end, so the results under load are not known to be right.");
	return proof;
}
