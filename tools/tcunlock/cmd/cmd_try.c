// SPDX-License-Identifier: GPL-2.0-only
/* tcunlock try: measure, unlock and measure again, now if that can be done, or across one boot. */
#include <unistd.h>

#include "boot/console.h"
#include "change/apply.h"
#include "change/news.h"
#include "doctor/checklist.h"
#include "doctor/next_boot.h"
#include "host/child.h"
#include "lib/run.h"
#include "lib/shell.h"
#include "lib/tree.h"
#include "live/reload.h"
#include "live/tuning.h"
#include "operands.h"
#include "show_findings.h"
#include "trial.h"

static const char * const result_keywords[] = {
	[UNCHANGED]	= "unchanged",
	[FULL_ALREADY]	= "full",
	[REBOOT]	= "reboot",
	[GOOD]		= "full",
	[UNPROVEN]	= "full",
	[FAILED]	= "failed",
};

static void free_trial(struct trial *trial)
{
	free(trial->next_command);
	free_routes(&trial->routes);
}

static bool is_blocked(const struct trial *trial, const struct findings *findings)
{
	bool blocked = findings_count(findings, BLOCKER);

	if (trial->report)
		json_put(trial->report, "findings", findings_json(findings, NOTE));
	else
		findings_print(findings, NOTE);
	if (blocked)
		complain(NOTHING_CHANGED ", because of the blockers");
	return blocked;
}

/* Returns false if there is no knowing what a reload would undo. */
static bool read_tuning(struct words *tuning, const struct routes *routes)
{
	bool has_daemon = words_has(&routes->users.helpers, "nvidia-persistenced.service");

	free_words(tuning);
	if (!routes->stack.modules.count || tuning_read(tuning, has_daemon))
		return true;
	complain("nvidia-smi cannot read the power limits, so " NOTHING_CHANGED);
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
		json_push(json_object_get(trial->report, "lost"), json_text(command));
	}
	if (!is_back)
		complain("nothing more is measured; make those settings, and run this again");
	return is_back;
}

static enum result unlock_and_prove(const struct trial *trial, const struct words *tuning)
{
	const struct routes *routes = &trial->routes;
	struct words remarks __free(words) = {};
	struct words full __free(words) = {};
	bool is_tuned, has_all;
	const char *remark;
	enum reload reload;
	enum result result;

	tell_break(trial->report);
	tell(trial->report,
	     "Unlocking. The driver comes back even if this command is interrupted...");
	reload = reload_unlock(routes, tuning, &remarks);
	news_remember();
	if (reload != RELOAD_CALLED_OFF)
		show_outcomes(trial->report, routes, &full);
	for_each_word(remark, &remarks)
		tell(trial->report, "%s", remark);

	has_all = full.count == routes->cards[ROUTE_LIVE].count;
	if (!has_all && reload != RELOAD_CALLED_OFF)
		complain("%s card was unlocked", full.count ? "not every" : "no");
	is_tuned = tuning_is_back(trial, tuning);
	if (reload == RELOAD_CALLED_OFF)
		return UNCHANGED;
	if (!full.count || !is_tuned || reload != RELOAD_DONE)
		return FAILED;

	tell_break(trial->report);
	result = trial_measure_after(trial, &full);
	return has_all ? result : FAILED;
}

static void tell_what_is_lacking(const struct trial *trial)
{
	if (!trial->routes.system.guard.available)
		trial_leave_out(trial, "guard",
				"Without EFI variables there is no boot guard, so a hang would leave no trace.");
	else if (is_word(trial->routes.wanted.guard, "off"))
		trial_leave_out(trial, "guard",
				"You have switched the boot guard off, so a hang would leave no trace.");
	if (!has_program("nvidia-smi"))
		trial_leave_out(trial, "tuning",
				"Without nvidia-smi, a power limit can be neither read nor put back.");
	if (!systemd_is_running())
		trial_leave_out(trial, "services",
				"Without systemd, none of NVIDIA's services is stopped or started.");
}

static enum result try_live(struct trial *trial)
{
	struct words tuning __free(words) = {};
	struct routes *routes = &trial->routes;

	if (!read_tuning(&tuning, routes))
		return UNCHANGED;
	show_live_plan(trial->report, routes, &tuning, trial->options);
	tell_what_is_lacking(trial);
	if (!trial_begin(trial))
		return trial->baseline == STATUS_FULL ? FULL_ALREADY : UNCHANGED;

	routes_look_again(routes);
	if (routes->users.others.count && is_blocked(trial, &routes->users.others))
		return UNCHANGED;
	return read_tuning(&tuning, routes) ? unlock_and_prove(trial, &tuning) : UNCHANGED;
}

static bool mend_console(const struct trial *trial)
{
	char *text __free(text) = xasprintf("%s\n", trial->routes.console_fix);
	int err = tree_write(SETTINGS_FOLDER, CONSOLE_OPTIONS_NAME, text);

	if (err)
		complain("cannot write " CONSOLE_OPTIONS_PATH ": %s", strerror(-err));
	else
		tell(trial->report, "Wrote " CONSOLE_OPTIONS_PATH ".");
	return !err;
}

static bool arm_one_boot(const struct trial *trial)
{
	struct intent intent __free(intent) = {};
	const char *path;
	bool armed;

	apply_begin(&intent, false);
	apply_one_boot(&intent.settings, &intent.system, &trial->routes.cards[ROUTE_BOOT]);
	armed = apply_settings(&intent);
	for_each_word(path, &intent.rebuilt)
		tell(trial->report, "Rebuilt %s.", path);
	return armed;
}

/* Nobody is asked for a reboot that doctor knows to be useless. */
static bool boot_is_in_vain(const struct routes *routes)
{
	const char *address;

	for_each_word(address, &routes->cards[ROUTE_BOOT])
		if (!findings_first(&routes->findings, STOPS, address))
			return false;
	complain("until those findings are fixed a boot unlocks no card, so " NOTHING_CHANGED);
	return true;
}

static enum result try_at_boot(struct trial *trial)
{
	const struct routes *routes = &trial->routes;
	struct words tuning __free(words) = {};

	if (boot_is_in_vain(routes))
		return UNCHANGED;
	if (routes->stack.modules.count)
		tuning_read(&tuning, false);
	show_boot_plan(trial->report, routes, &tuning, trial->options);
	if (!trial_begin(trial))
		return trial->baseline == STATUS_FULL ? FULL_ALREADY : UNCHANGED;

	tell_break(trial->report);
	if (routes->console_fix && !mend_console(trial))
		return UNCHANGED;
	return routes->every_boot || arm_one_boot(trial) ? REBOOT : FAILED;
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
		return trial_measure_after(trial, &routes->cards[ROUTE_MEASURE]);
	case ROUTE_BOOT:
		return try_at_boot(trial);
	default:
		complain("no card can be tried, so " NOTHING_CHANGED);
		return UNCHANGED;
	}
}

static void tell_command(struct trial *trial, const char *lead, char *command)
{
	trial->next_command = command;
	tell(trial->report, "%s", lead);
	tell(trial->report, "    %s", command);
}

/* The owner's command, but for --yes and --json, which would keep it from offering more. */
static char *same_command(const struct options *options)
{
	char *folder __free(text) = options->run_label || options->cublas ? getcwd(NULL, 0) : NULL;
	char *quoted __free(text) = folder ? shell_quote(folder) : NULL;
	struct words arguments __free(words) = {};
	struct words command __free(words) = {};
	const char *word;

	operands_addresses(&arguments, options);
	trial_gemm_arguments(&arguments, options);
	trial_job_arguments(&arguments, options);

	/* Those may name files in this folder. */
	if (folder)
		words_add(&command, "cd %s &&", quoted);
	words_add(&command, "sudo tcunlock try");
	for_each_word(word, &arguments) {
		char *argument __free(text) = shell_quote(word);

		words_add(&command, "%s", argument);
	}
	return words_join(&command, " ");
}

static void tell_of_reboot(struct trial *trial)
{
	char *command __free(text) = same_command(trial->options);

	tell_command(trial, "Now reboot:", xstrdup("sudo reboot"));
	tell(trial->report, "Then, to see the gain%s:",
	     trial->options->run_label ? ", in the same environment as now" : "");
	tell(trial->report, "    %s", command);
	json_put(trial->report, "after_reboot", json_text(command));
}

/* Not one that every boot unlocks already, nor one whose wrong results still stand. */
static void list_cards_to_keep(struct words *cards, const struct routes *routes,
			       const struct scenario *now)
{
	const char *address;

	for_each_word(address, &routes->cards[routes->taken]) {
		enum choice choice = scenario_choice(now, address);

		if (choice == CHOICE_WANTED ? !routes->every_boot : choice != CHOICE_WRONG_RESULTS)
			words_add(cards, "%s", address);
	}
}

/* Returns false if the owner said yes, and that failed. */
static bool offer_to_keep(struct trial *trial, const struct scenario *now, bool is_good)
{
	struct words cards __free(words) = {};
	char *list __free(text) = NULL;

	list_cards_to_keep(&cards, &trial->routes, now);
	if (!cards.count)
		return true;

	show_keeping(trial->report, now->system, &cards);
	if (is_good && trial_ask(trial, "Keep the unlock, at every boot?"))
		return !enable_command(&(struct options){
			.add = true, .operands = cards.word, .operand_count = (int)cards.count,
		});

	list = words_join(&cards, " ");
	tell_command(trial, is_good ? "To have the unlock at every boot:" :
		     "To have the unlock at every boot, unchecked as it is:",
		     xasprintf("sudo tcunlock enable --add %s", list));
	return true;
}

/* From the system as it now is. Returns false if a further step has failed. */
static bool conclude(struct trial *trial, enum result result)
{
	struct findings findings __free(findings) = {};
	struct system system __free(system) = {};
	char *next_boot __free(text) = NULL;
	const struct scenario now = scenario_of(&system);

	system_read(&system);
	guard_look_closer(&system.guard);
	checklist_run(&findings, &now);
	next_boot = describe_next_boot(&now, &findings);
	tell_break(trial->report);
	if (result == FULL_ALREADY)
		tell(trial->report, "That is full rate already, so there is nothing to unlock.");
	tell(trial->report, "%s", next_boot);

	if (result == GOOD || result == UNPROVEN)
		return offer_to_keep(trial, &now, result == GOOD);
	if (result == REBOOT)
		tell_of_reboot(trial);
	else if (result == FAILED)
		tell_command(trial, "For each card's state, and what to do next:",
			     xstrdup("tcunlock status"));
	else if (result == UNCHANGED && scenario_plan(&now) == PLAN_TRIAL)
		tell(trial->report, "That was armed earlier. To undo it: sudo tcunlock disable");
	return true;
}

static json_t *new_report(void)
{
	return json_pack("{s:[], s:[], s:[], s:n, s:n, s:n, s:n, s:n, s:n}", "messages", "left_out",
			 "lost", "before", "after", "job_before", "job_after", "soak",
			 "after_reboot");
}

static void check_usage(const struct options *options)
{
	if (!options->run_label && (options->repeat || options->figure || options->match))
		usage_error("--repeat, --figure and --match go with --run");
	if (options->run_label && !*options->job)
		usage_error("--run LABEL needs a command after '--'");
}

int try_command(const struct options *options)
{
	struct trial trial __free(trial) = { .options = options, .baseline = STATUS_CANNOT_RUN };
	const struct system *system = &trial.routes.system;
	struct words named __free(words) = {};
	enum result result;
	bool ok;

	operands_addresses(&named, options);
	check_usage(options);
	reload_lock();

	/* The module forgets a failure when it is loaded again, as it may be below. */
	news_remember();
	routes_find(&trial.routes, &named);

	trial.report = options->json ? new_report() : NULL;
	result = take_route(&trial);
	ok = result != UNCHANGED && result != FAILED;
	if (result != UNCHANGED || is_armed(plan_of(&system->settings, &system->guard)))
		ok &= conclude(&trial, result);

	if (trial.report) {
		json_put(trial.report, "ok", json_boolean(ok));
		json_put(trial.report, "result", json_text(result_keywords[result]));
		json_put(trial.report, "route", json_text(route_names[trial.routes.taken]));
		json_put(trial.report, "cards", candidates_json(&trial.routes));
		json_put(trial.report, "next_command", json_text(trial.next_command));
		json_report(trial.report);
	}
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
