// SPDX-License-Identifier: GPL-2.0-only
/* tcunlock monitor boot and update: say so when this boot, or the next, falls short. */
#include <unistd.h>

#include "change/news.h"
#include "doctor/health.h"
#include "lib/tree.h"
#include "logic/result.h"
#include "monitor.h"
#include "show_findings.h"

static bool was_meant_to_unlock(const struct health *health)
{
	const char *trial_over = tcu_reasons[TCU_REASON_TRIAL_OVER].keyword;
	const struct survey *survey = &health->survey;
	const struct seen_card *card;

	if (!settings_enabled(&health->settings) || health->settings.dry_run)
		return false;

	/* With no module to take a trial's ticket, the next boot's plan is still this boot's. */
	if (!survey->module.loaded)
		return survey->plan != PLAN_TRIAL_OVER && !plan_is_new();

	for_each_seen_card(card, survey)
		if (is_word(card->facts.state.reason, trial_over))
			return false;
	return true;
}

/* Whether all that is wrong is that some card has not had its turn yet. */
static bool is_worth_waiting(const struct health *health)
{
	const struct survey *survey = &health->survey;
	const struct seen_card *card;
	bool pending = false;

	for_each_seen_card(card, survey) {
		if (!health_is_degraded(health, card))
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
	say("Next step for %s: %s", address,
	    card->advice.next_step ?: "Run 'sudo tcunlock doctor'.");
}

/* What will spoil the next boot has most likely spoilt this one. */
static void explain_missing_module(void)
{
	struct findings findings __free(findings) = {};

	health_check_next_boot(&findings);
	findings_print(&findings, WARNING);
	say("Next step: %s, and reboot.", findings_count(&findings, WARNING) ?
	    "run the commands above" : "fix what 'journalctl -b -u tcunlock.service' shows");
}

/* Returns how many cards fall short. */
static size_t report_cards(const struct health *health)
{
	const struct survey *survey = &health->survey;
	const struct seen_card *card;
	size_t degraded = 0;
	const char *address;

	for_each_seen_card(card, survey) {
		if (health_is_degraded(health, card)) {
			report_card(card);
			degraded++;
		}
	}
	if (degraded && !survey->module.loaded)
		explain_missing_module();

	for_each_word(address, &survey->absent) {
		say("%s is enabled, but no supported card is there.", address);
		say("Next step for %s: %s", address, survey_how_to_forget(survey, address));
	}
	return degraded + survey->absent.count;
}

int monitor_boot_command(const struct options *options)
{
	const char *seconds = options->operand_count ? options->operands[0] : "0";
	struct health health __free(health) = {};
	unsigned long left;

	if (!matches(seconds, "+([0-9])"))
		usage_error("'%s' is not a number of seconds", seconds);

	/* systemd runs this after every attempt, so it is the first to hear of a failure. */
	if (!geteuid() && tree_has("/etc"))
		news_remember();

	for (left = strtoul(seconds, NULL, 10);; left--) {
		health_read(&health, NULL);
		if (!health.has_settings)
			die("cannot read " SETTINGS_PATH);
		if (!was_meant_to_unlock(&health))
			return EXIT_SUCCESS;
		if (!left || !is_worth_waiting(&health))
			break;
		free_health(&health);
		sleep(1);
	}
	return report_cards(&health) || has_complained() ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* Whether the owner counts on the next boot. */
static bool is_to_unlock(enum plan plan)
{
	return plan == PLAN_EVERY_BOOT || plan == PLAN_TRIAL || plan == PLAN_TRIPPED;
}

int monitor_update_command(const struct options *options)
{
	struct findings findings __free(findings) = {};
	struct health health __free(health) = {};

	(void)options;
	if (!tree_has(SETTINGS_PATH))
		return EXIT_SUCCESS;
	health_read(&health, NULL);
	if (health.settings_valid && !is_to_unlock(health.survey.plan))
		return EXIT_SUCCESS;

	health_check_next_boot(&findings);
	if (!findings_count(&findings, WARNING))
		return EXIT_SUCCESS;
	say("tcunlock: the next boot may leave a card at half rate. The update is not affected.");
	findings_print(&findings, WARNING);
	return EXIT_FAILURE;
}
