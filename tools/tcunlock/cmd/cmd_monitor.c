// SPDX-License-Identifier: GPL-2.0-only
/* tcunlock monitor boot and update: say so when this boot, or the next, falls short. */
#include <unistd.h>

#include "change/news.h"
#include "command.h"
#include "doctor/checklist.h"
#include "doctor/health.h"
#include "lib/tree.h"
#include "logic/result.h"
#include "show_findings.h"

static bool was_meant_to_unlock(const struct survey *survey)
{
	const char *trial_over = tcu_reasons[TCU_REASON_TRIAL_OVER].keyword;
	const struct settings *settings = &survey->system->settings;
	const struct seen_card *card;

	if (!settings_enabled(settings) || settings->dry_run)
		return false;

	/* With no module to take a trial's ticket, the next boot's plan is still this boot's. */
	if (!survey->system->module.loaded)
		return survey->plan != PLAN_TRIAL_OVER && !survey->system->plan_is_new;

	for_each_seen_card(card, survey)
		if (is_word(card->facts.state.reason, trial_over))
			return false;
	return true;
}

/* Whether all that is wrong is that some card has not had its turn yet. */
static bool is_worth_waiting(const struct survey *survey)
{
	const struct seen_card *card;
	bool pending = false;

	for_each_seen_card(card, survey) {
		if (!health_is_degraded(survey->system, card))
			continue;
		if (!is_word(card->facts.state.outcome, tcu_outcome_names[TCU_OUTCOME_PENDING]))
			return false;
		pending = true;
	}
	return pending && !survey->absent.count;
}

/* Each line stands alone, since the journal mixes them with others. */
static void report_card(const struct seen_card *card)
{
	const char *address = card->facts.card->address, *reason = card->facts.state.reason;

	if (!card->facts.module_loaded) {
		say("%s was not unlocked, because the tcunlock module is not loaded.", address);
		return;
	}
	say("%s is not at full rate [%s]: %s", address,
	    card->advice.lost ? "lost" : reason ?: "unknown", card->advice.explanation);
	if (card->advice.next_step)
		say("Next step for %s: %s", address, card->advice.next_step);
}

/* What will spoil the next boot has most likely spoilt this one. */
static void explain_missing_module(const struct findings *findings)
{
	findings_print(findings, WARNING);
	say("Next step: %s, and reboot.", findings_count(findings, WARNING) ?
	    "mend what is listed above" : "fix what 'journalctl -b -u tcunlock.service' shows");
}

/* Returns how many cards fall short. */
static size_t report_cards(const struct survey *survey, const struct findings *findings)
{
	const struct seen_card *card;
	size_t degraded = 0;
	const char *address;

	for_each_seen_card(card, survey) {
		if (health_is_degraded(survey->system, card)) {
			report_card(card);
			degraded++;
		}
	}
	if (degraded && !survey->system->module.loaded)
		explain_missing_module(findings);

	for_each_word(address, &survey->absent) {
		say("%s is enabled, but no supported card is there.", address);
		say("Next step for %s: %s", address, survey_how_to_forget(survey, address));
	}
	return degraded + survey->absent.count;
}

/* Returns whether there may be anything to report. */
static bool wait_for_cards(struct system *system, unsigned long seconds)
{
	const struct scenario scenario = scenario_of(system);

	for (;; seconds--) {
		struct survey survey __free(survey) = {};

		free_system(system);
		system_read_now(system, NULL);
		settings_must_be_read(system->settings_error);
		survey_take(&survey, &scenario, NULL);
		if (!was_meant_to_unlock(&survey) ||
		    (survey_is_good(&survey) && survey.counted == survey.supported))
			return false;
		if (!seconds || !is_worth_waiting(&survey))
			return true;
		sleep(1);
	}
}

int monitor_boot_command(const struct options *options)
{
	const char *seconds = options->operand_count ? options->operands[0] : "0";
	struct findings findings __free(findings) = {};
	struct system system __free(system) = {};
	struct survey survey __free(survey) = {};
	const struct scenario scenario = scenario_of(&system);

	if (!matches(seconds, "+([0-9])"))
		usage_error("'%s' is not a number of seconds", seconds);

	/* systemd runs this after every attempt, so it is the first to hear of a failure. */
	if (!geteuid() && tree_has("/etc"))
		news_remember();
	if (!wait_for_cards(&system, strtoul(seconds, NULL, 10)))
		return EXIT_SUCCESS;

	system_read_boot(&system);
	checklist_run(&findings, &scenario);
	survey_take(&survey, &scenario, &findings);
	if (report_cards(&survey, &findings) || !health_can_be_seen(&system))
		return EXIT_FAILURE;
	return EXIT_SUCCESS;
}

/* Whether the owner counts on the next boot. */
static bool is_to_unlock(enum plan plan)
{
	return plan == PLAN_EVERY_BOOT || plan == PLAN_TRIAL || plan == PLAN_TRIPPED;
}

int monitor_update_command(const struct options *options)
{
	struct findings findings __free(findings) = {};
	struct system system __free(system) = {};
	const struct scenario scenario = scenario_of(&system);

	(void)options;
	if (!tree_has(SETTINGS_PATH))
		return EXIT_SUCCESS;
	system_read_now(&system, NULL);
	settings_must_be_read(system.settings_error);
	if (health_settings_are_valid(&system) && !is_to_unlock(scenario_plan(&scenario)))
		return EXIT_SUCCESS;

	system_read_boot(&system);
	checklist_run(&findings, &scenario);
	if (!findings_count(&findings, WARNING))
		return EXIT_SUCCESS;
	say("tcunlock: the next boot may leave a card at half rate. The update is not affected.");
	findings_print(&findings, WARNING);
	return EXIT_FAILURE;
}
