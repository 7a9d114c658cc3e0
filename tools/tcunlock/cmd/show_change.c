// SPDX-License-Identifier: GPL-2.0-only
#include "change/apply.h"
#include "doctor/checklist.h"
#include "doctor/next_boot.h"
#include "logic/result.h"
#include "rules/guests.h"
#include "show_change.h"
#include "show_findings.h"

void ending_find(struct ending *ending, struct intent *intent, bool ok)
{
	*ending = (struct ending){ .intent = intent, .ok = ok };
	ending->scenario = apply_result(intent, ok);
	checklist_run(&ending->findings, &ending->scenario);
}

void findings_pick(struct findings *shown, const struct findings *from, enum severity at_least,
		   unsigned int flags)
{
	const struct finding *finding;

	for_each_finding(finding, from)
		if (finding->severity >= at_least || finding->flags & flags)
			findings_adopt(shown, finding);
}

/* Whether the card's rate now differs from what the next boot is set to give it. */
static bool awaits_reboot(const struct ending *ending, const struct pci_card *card)
{
	const struct scenario *scenario = &ending->scenario;
	const struct card_state *state = system_state(scenario->system, card);
	bool full = is_word(state->rate, tcu_rate_names[TCU_RATE_FULL]);

	if (!scenario_targets(scenario, card) || scenario->settings->disabled ||
	    ending->intent->forgotten)
		return full && is_word(state->outcome, tcu_outcome_names[TCU_OUTCOME_UNLOCKED]);

	/* Never for a card that a boot failed to unlock, or a playbook would keep rebooting. */
	return !full && !matches(card->driver, GUEST_DRIVERS) &&
	       next_boot_tries(scenario, &ending->findings, card->address) &&
	       !findings_first(&ending->findings, SPOILS, card->address) &&
	       (ending->intent->changed || scenario->system->plan_is_new);
}

static bool is_reboot_required(const struct ending *ending)
{
	const struct pci_card *card;

	for_each_card(card, &ending->scenario.system->cards)
		if (card->model && awaits_reboot(ending, card))
			return ending->ok;
	return false;
}

void show_changed(const struct ending *ending, json_t *report)
{
	const struct intent *intent = ending->intent;
	json_t *list = report ? json_array() : NULL;
	const char *path;

	for_each_word(path, &intent->rebuilt) {
		if (report)
			json_push(list, json_text(path));
		else
			say("%s %s.", intent->check ? "Would rebuild" : "Rebuilt", path);
	}
	if (report) {
		json_put(report, "rebuilt", list);
		json_put(report, "changed", json_boolean(intent->changed));
		json_put(report, "reboot_required", json_boolean(is_reboot_required(ending)));
	} else if (intent->check) {
		say("This was only a check. %s", !intent->changed ? "Nothing would change." :
		    "Without --check, this would change the system.");
	}
}

void change_json(json_t *report, const struct ending *ending, const struct findings *shown)
{
	const struct settings *settings = ending->scenario.settings;

	json_put(report, "enabled", json_boolean(settings_enabled(settings)));
	json_put(report, "every_boot",
		 json_boolean(scenario_plan(&ending->scenario) == PLAN_EVERY_BOOT));
	json_put(report, "targets", json_text(settings->targets));
	json_put(report, "keep_awake",
		 json_boolean(settings_enabled(settings) && settings->awake.count));
	json_put(report, "findings", findings_json(shown, NOTE));
}

static void print_result(const struct ending *ending)
{
	char *summary __free(text) = describe_next_boot(&ending->scenario, &ending->findings);
	const struct settings *settings = ending->scenario.settings;

	if (settings_enabled(settings) && settings->awake.count) {
		say("While the GPU is unlocked, the driver will not power it down.");
		say(BATTERY_COST);
		say("If you prefer the battery to a lasting unlock, add --save-battery.");
	}
	say("%s%s", ending->intent->check ? "Afterwards: " : "", summary);
}

int show_change(const struct options *options, const struct ending *ending,
		const struct findings *shown)
{
	json_t *report = options->json ? json_object() : NULL;

	show_changed(ending, report);
	if (report) {
		json_put(report, "ok", json_boolean(ending->ok));
		change_json(report, ending, shown);
		json_report(report);
	} else {
		findings_print(shown, NOTE);
		if (ending->ok)
			print_result(ending);
	}
	return ending->ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
