// SPDX-License-Identifier: GPL-2.0-only
#include "change/apply.h"
#include "doctor/advice.h"
#include "logic/result.h"
#include "show_change.h"
#include "show_findings.h"

/* Whether the card's rate now differs from what the next boot is set to give it. */
static bool awaits_reboot(const struct system *system, const struct pci_card *card)
{
	bool wanted = system_targets(system, card) && !system->settings.disabled &&
		      !system->forgotten;
	struct card_state state;
	bool full, ours;

	card_state_read(&state, card->address);
	full = is_word(state.rate, tcu_rate_names[TCU_RATE_FULL]);
	ours = is_word(state.outcome, tcu_outcome_names[TCU_OUTCOME_UNLOCKED]);
	card_state_free(&state);

	if (!wanted)
		return full && ours;

	/* Never for a card that a boot failed to unlock, or a playbook would keep rebooting. */
	return !full && !is_for_guest(card) && is_armed(system_plan(system)) &&
	       (system->changed || plan_is_new());
}

static bool is_reboot_required(const struct system *system)
{
	const struct pci_card *card;

	for_each_card(card, &system->cards)
		if (card->model && awaits_reboot(system, card))
			return !has_complained();
	return false;
}

void show_changed(struct system *system, const struct words *rebuilt, json_t *report)
{
	json_t *list = report ? json_array() : NULL;
	const char *path;

	for_each_word(path, rebuilt) {
		if (report)
			json_push(list, json_text(path));
		else
			say("%s %s.", system->check ? "Would rebuild" : "Rebuilt", path);
	}
	if (report) {
		json_put(report, "rebuilt", list);
		json_put(report, "changed", json_boolean(system->changed));
		json_put(report, "reboot_required", json_boolean(is_reboot_required(system)));
	} else if (system->check) {
		say("This was only a check. %s", !system->changed ? "Nothing would change." :
		    "Without --check, this would change the system.");
	}
}

void change_read_result(struct system *system)
{
	if (system->check && !has_complained())
		return;

	settings_free(&system->settings);
	settings_read(&system->settings);
	free(system->guard.marker);
	guard_read(&system->guard);
}

void change_json(json_t *report, const struct system *system, const struct findings *findings,
		 enum severity at_least)
{
	const struct settings *settings = &system->settings;

	json_put(report, "enabled", json_boolean(settings_enabled(settings)));
	json_put(report, "every_boot", json_boolean(system_plan(system) == PLAN_EVERY_BOOT));
	json_put(report, "targets", json_text(settings->targets));
	json_put(report, "keep_awake",
		 json_boolean(settings_enabled(settings) && settings->awake.count));
	json_put(report, "findings", findings_json(findings, at_least));
}

int show_change(const struct options *options, struct system *system, const struct words *rebuilt,
		const struct findings *findings, enum severity at_least)
{
	char *summary __free(text) = NULL;
	json_t *report = options->json ? json_object() : NULL;

	change_read_result(system);
	show_changed(system, rebuilt, report);
	if (report) {
		json_put(report, "ok", json_boolean(!has_complained()));
		change_json(report, system, findings, at_least);
		json_report(report);
		return has_complained() ? EXIT_FAILURE : EXIT_SUCCESS;
	}

	findings_print(findings, at_least);
	if (has_complained())
		return EXIT_FAILURE;
	if (settings_enabled(&system->settings) && system->settings.awake.count) {
		say("While the GPU is unlocked, the driver will not power it down.");
		say(BATTERY_COST);
		say("If you prefer the battery to a lasting unlock, add --save-battery.");
	}
	summary = describe_next_boot(system);
	say("%s%s", system->check ? "Afterwards: " : "", summary);
	return EXIT_SUCCESS;
}
