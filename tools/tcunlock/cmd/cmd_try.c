// SPDX-License-Identifier: GPL-2.0-only
/* tcunlock try: measure, unlock and measure again, now if that can be done, or across one boot. */
#include <stdio.h>
#include <termios.h>
#include <unistd.h>

#include "change/apply.h"
#include "command.h"
#include "doctor/checklist.h"
#include "doctor/next_boot.h"
#include "lib/run.h"
#include "live/child.h"
#include "live/reload.h"
#include "live/tuning.h"
#include "live/verifier.h"
#include "operands.h"
#include "show_findings.h"
#include "show_try.h"

#define NOTHING_CHANGED	"nothing was changed"

enum result { UNCHANGED, FULL, REBOOT, FAILED };

static const char * const result_names[] = {
	[UNCHANGED]	= "unchanged",
	[FULL]		= "full",
	[REBOOT]	= "reboot",
	[FAILED]	= "failed",
};

struct trial {
	const struct options *options;
	struct routes routes;
	json_t *report;		/* NULL for text */
	struct words job;	/* the verifier's arguments for it, if there is one */
	bool has_baseline;	/* so the verifier is known to work */
	char *next_command;
};

static void free_trial(struct trial *trial)
{
	free(trial->next_command);
	free_words(&trial->job);
	free_routes(&trial->routes);
}

static void parse_job(struct words *job, const struct options *options)
{
	char **word;

	if (!options->run_label) {
		if (options->repeat || options->figure)
			usage_error("--repeat and --figure go with --run");
		return;
	}
	if (!options->job || !*options->job)
		usage_error("--run LABEL needs a command after '--'");

	words_add(job, "--run=%s", options->run_label);
	if (options->repeat)
		words_add(job, "--repeat=%s", options->repeat);
	if (options->figure)
		words_add(job, "--figure=%s", options->figure);
	words_add(job, "--");
	for (word = options->job; *word; word++)
		words_add(job, "%s", *word);
}

static bool owner_agrees(const struct trial *trial, const char *question, const char *if_not)
{
	char *answer __free(text) = NULL;
	size_t size = 0;

	if (trial->options->yes)
		return true;
	if (trial->report || !isatty(STDIN_FILENO)) {
		complain(NOTHING_CHANGED "; %s, add --yes to go on",
			 trial->report ? "with --json" : "without a terminal");
		return false;
	}

	/* What was typed before the question is no answer to it. */
	tcflush(STDIN_FILENO, TCIFLUSH);
	fprintf(stderr, "\n%s [y/N] ", question);
	if (getline(&answer, &size, stdin) > 0 && matches(answer, "*( )[yY]?([eE][sS])*([ \r\n])"))
		return true;
	complain("%s", if_not);
	return false;
}

static void leave_out(const struct trial *trial, const char *keyword, const char *sentence)
{
	if (trial->report)
		json_push(json_object_get(trial->report, "left_out"), json_text(keyword));
	tell(trial->report, "%s", sentence);
}

/* In JSON, the verifier's own report goes under @key. */
static enum status measure(const struct trial *trial, const struct words *cards,
			   const struct words *job, const char *key)
{
	json_t *json = NULL;
	enum status status;

	tell_break(trial->report);
	status = verifier_run(cards, job ?: &(struct words){}, trial->report ? &json : NULL);
	if (json)
		json_put(trial->report, key, json);
	return status;
}

static bool time_job(const struct trial *trial, const struct words *cards, const char *key)
{
	return !trial->job.count || measure(trial, cards, &trial->job, key) <= STATUS_CAPPED;
}

/* Returns STATUS_CAPPED to go on. Once a card is unlocked, a new baseline takes a power-off. */
static enum status take_baseline(struct trial *trial)
{
	const struct words *cards = &trial->routes.cards[trial->routes.taken];
	enum status status;

	tell_break(trial->report);
	tell(trial->report, "Measuring before the unlock...");
	status = measure(trial, cards, NULL, "before");
	trial->has_baseline = status != STATUS_CANNOT_RUN;
	if (status == STATUS_FULL)
		return status;
	if (status == STATUS_WRONG) {
		complain("a card gives wrong results as it is, so " NOTHING_CHANGED);
		return status;
	}
	if (!time_job(trial, cards, "job_before")) {
		complain("your job could not be timed, so %s; fix that, or leave out --run",
			 NOTHING_CHANGED);
		return STATUS_CANNOT_RUN;
	}
	if (status == STATUS_CAPPED)
		return status;

	leave_out(trial, "baseline", trial->has_baseline ?
		  "That measurement is in doubt, so there may be nothing to compare with." :
		  "tcunlock-verify could not measure, so there will be nothing to compare with.");
	return owner_agrees(trial, "Go on all the same?", NOTHING_CHANGED) ? STATUS_CAPPED :
									     STATUS_CANNOT_RUN;
}

/* No command is needed if every boot unlocks these cards already. Nor may it drop another. */
static void choose_keep_command(struct trial *trial, const struct words *full)
{
	const struct routes *routes = &trial->routes;
	struct words kept __free(words) = {};
	char *choice __free(text) = NULL;
	const struct pci_card *card;
	struct settings saved;

	settings_read(&saved);
	for_each_card(card, &routes->system.cards)
		if (words_has(full, card->address) ||
		    words_has(&routes->cards[ROUTE_MEASURE], card->address) ||
		    (card->model && routes->every_boot && settings_name(&saved, card->address)))
			words_add(&kept, "%s", card->address);
	settings_free(&saved);

	choice = routes_choice(routes, &kept, " ");
	if (choice || !routes->every_boot)
		trial->next_command = xasprintf("sudo tcunlock enable%s%s", choice ? " " : "",
						choice ?: "");
}

/* The registers say full. The measurement has the last word. */
static enum result compare(struct trial *trial, const struct words *cards)
{
	enum status status;

	tell(trial->report, "Measuring after the unlock...");
	status = measure(trial, cards, NULL, "after");
	if (status == STATUS_WRONG)
		complain("a card gives wrong results; do not use it, and power the machine off");
	else if (status == STATUS_CAPPED)
		complain("a card's registers say full rate, but it does not measure so");
	else if (status == STATUS_CANNOT_RUN && trial->has_baseline)
		complain("the cards could be measured before the unlock, and cannot now");
	else if (!time_job(trial, cards, "job_after"))
		complain("your job could not be timed after the unlock; run this again for that");
	else if (status != STATUS_FULL)
		leave_out(trial, "comparison",
			  "Only the registers say full rate: no measurement has confirmed it.");

	if (has_complained())
		return FAILED;
	choose_keep_command(trial, cards);
	return FULL;
}

static bool is_blocked(const struct trial *trial, const struct findings *findings)
{
	if (trial->report)
		json_put(trial->report, "findings", findings_json(findings, NOTE));
	else
		findings_print(findings, NOTE);
	if (findings_count(findings, BLOCKER))
		complain(NOTHING_CHANGED ", because of the blockers");
	return has_complained();
}

/* Returns false if there is no knowing what a reload would undo. */
static bool read_tuning(struct words *tuning, const struct routes *routes)
{
	bool has_daemon = words_has(&routes->users.helpers, "nvidia-persistenced.service");

	free_words(tuning);
	if (!routes->stack.modules.count || tuning_read(tuning, has_daemon))
		return true;
	complain("nvidia-smi cannot read the power limits, so no card is put under load");
	return false;
}

/* A higher power limit spoils the comparison, and may be more than the supply can give. */
static bool tuning_is_back(const struct trial *trial, const struct words *before)
{
	struct words now __free(words) = {};
	const char *setting;
	bool is_back = true;

	if (before->count)
		tuning_read(&now, true);
	for_each_word(setting, before) {
		char *command __free(text) = xasprintf("sudo nvidia-smi %s", setting);

		if (words_has(&now, setting))
			continue;
		is_back = false;
		tell(trial->report, "This setting could not be put back: %s", command);
		if (trial->report)
			json_push(json_object_get(trial->report, "lost"), json_text(command));
	}
	if (!is_back)
		complain("nothing more is measured; make those settings, and run this again");
	return is_back;
}

static enum result unlock_and_compare(struct trial *trial, const struct words *tuning)
{
	const struct routes *routes = &trial->routes;
	struct words remarks __free(words) = {};
	struct words full __free(words) = {};
	const char *remark;
	enum reload reload;
	bool is_tuned;

	tell_break(trial->report);
	tell(trial->report,
	     "Unlocking. The driver comes back even if this command is interrupted...");
	reload = reload_unlock(routes, tuning, &remarks);
	if (reload != RELOAD_CALLED_OFF)
		show_outcomes(trial->report, routes, &full);
	for_each_word(remark, &remarks)
		tell(trial->report, "%s", remark);
	is_tuned = tuning_is_back(trial, tuning);
	if (reload == RELOAD_CALLED_OFF)
		return UNCHANGED;

	if (full.count < routes->cards[ROUTE_LIVE].count)
		complain("%s card was unlocked", full.count ? "not every" : "no");
	if (!full.count || !is_tuned || reload != RELOAD_DONE)
		return FAILED;
	tell_break(trial->report);
	return compare(trial, &full);
}

static enum result found_full(struct trial *trial)
{
	tell_break(trial->report);
	tell(trial->report, "That is full rate already, so there is nothing to unlock.");
	return FULL;
}

static enum result try_live(struct trial *trial)
{
	struct words tuning __free(words) = {};
	struct routes *routes = &trial->routes;
	enum status status;

	if (!read_tuning(&tuning, routes))
		return UNCHANGED;
	show_live_plan(trial->report, routes, &tuning, trial->options->run_label);
	if (!routes->system.guard.available)
		leave_out(trial, "guard",
			  "Without EFI variables there is no boot guard, so a hang would leave no trace.");
	if (!has_program("nvidia-smi"))
		leave_out(trial, "tuning",
			  "Without nvidia-smi, a power limit can be neither read nor put back.");
	if (!systemd_is_running())
		leave_out(trial, "services",
			  "Without systemd, none of NVIDIA's services is stopped or started.");
	if (!owner_agrees(trial, "Go on?", NOTHING_CHANGED))
		return UNCHANGED;

	status = take_baseline(trial);
	if (status != STATUS_CAPPED)
		return status == STATUS_FULL ? found_full(trial) : UNCHANGED;

	routes_look_again(routes);
	if (routes->users.others.count && is_blocked(trial, &routes->users.others))
		return UNCHANGED;
	if (!read_tuning(&tuning, routes))
		return UNCHANGED;
	return unlock_and_compare(trial, &tuning);
}

static bool arm_one_boot(const struct routes *routes, json_t *report)
{
	char *targets __free(text) = routes_choice(routes, &routes->cards[ROUTE_BOOT], ",");
	struct intent intent __free(intent) = {};
	const char *path;
	bool armed;

	apply_begin(&intent, false);
	apply_choose(&intent.settings, &intent.system, targets, true, false);
	armed = apply_settings(&intent);
	for_each_word(path, &intent.rebuilt)
		tell(report, "Rebuilt %s.", path);
	return armed;
}

static enum result try_at_boot(struct trial *trial)
{
	enum status status;

	show_boot_plan(trial->report, &trial->routes, trial->options->run_label);
	if (!owner_agrees(trial, "Go on?", NOTHING_CHANGED))
		return UNCHANGED;

	status = take_baseline(trial);
	if (status != STATUS_CAPPED)
		return status == STATUS_FULL ? found_full(trial) : UNCHANGED;
	if (!trial->routes.every_boot && !arm_one_boot(&trial->routes, trial->report))
		return FAILED;
	trial->next_command = xstrdup("sudo reboot");
	return REBOOT;
}

static enum result take_route(struct trial *trial)
{
	const struct routes *routes = &trial->routes;

	show_candidates(trial->report, routes);
	if (is_blocked(trial, &routes->findings))
		return UNCHANGED;

	switch (routes->taken) {
	case ROUTE_LIVE:
		return try_live(trial);
	case ROUTE_MEASURE:
		return compare(trial, &routes->cards[ROUTE_MEASURE]);
	case ROUTE_BOOT:
		return try_at_boot(trial);
	default:
		complain("no card can be tried, so " NOTHING_CHANGED);
		return UNCHANGED;
	}
}

/* From the system as it now is. An earlier command may have armed a boot, whatever we did. */
static void tell_what_follows(struct trial *trial, enum result result)
{
	struct findings findings __free(findings) = {};
	struct system now __free(system) = {};
	const struct scenario scenario = scenario_of(&now);
	char *next_boot __free(text) = NULL;
	const char *lead = "To have the unlock at every boot:";

	system_read(&now);
	guard_look_closer(&now.guard);
	checklist_run(&findings, &scenario);
	next_boot = describe_next_boot(&scenario, &findings);
	tell_break(trial->report);
	tell(trial->report, "%s", next_boot);

	if (result == REBOOT) {
		lead = "Reboot, and then run this same command again to see the gain:";
	} else if (result == FAILED) {
		lead = "For each card's state, and what to do next:";
		trial->next_command = xstrdup("tcunlock status");
	}
	if (trial->next_command) {
		tell(trial->report, "%s", lead);
		tell(trial->report, "    %s", trial->next_command);
	}
}

static json_t *new_report(void)
{
	return json_pack("{s:[], s:[], s:[], s:n, s:n, s:n, s:n}", "messages", "left_out", "lost",
			 "before", "after", "job_before", "job_after");
}

int try_command(const struct options *options)
{
	struct trial trial __free(trial) = { .options = options };
	struct words named __free(words) = {};
	enum result result;

	operands_addresses(&named, options);
	parse_job(&trial.job, options);
	reload_lock();
	routes_find(&trial.routes, &named);

	trial.report = options->json ? new_report() : NULL;
	result = take_route(&trial);
	if (result != UNCHANGED)
		tell_what_follows(&trial, result);

	if (trial.report) {
		json_put(trial.report, "ok", json_boolean(!has_complained()));
		json_put(trial.report, "result", json_text(result_names[result]));
		json_put(trial.report, "route", json_text(route_names[trial.routes.taken]));
		json_put(trial.report, "cards", candidates_json(&trial.routes));
		json_put(trial.report, "next_command", json_text(trial.next_command));
		json_report(trial.report);
	}
	return has_complained() ? EXIT_FAILURE : EXIT_SUCCESS;
}
