// SPDX-License-Identifier: GPL-2.0-only
/* tcunlock enable: unlock at boot, unless doctor finds a blocker. */
#include "boot/awake.h"
#include "change/apply.h"
#include "command.h"
#include "doctor/checklist.h"
#include "operands.h"
#include "show_change.h"

/*
 * Only on request, or a playbook would retry a bad card at every run. And only
 * once no image holds an older release, which could repeat what tripped it.
 */
static bool reset_guard_if_asked(const struct options *options, struct intent *intent)
{
	if (options->reset_guard)
		return apply_reset_guard(intent);
	if (plan_of(&intent->settings, &intent->guard) != PLAN_TRIPPED)
		return true;
	complain("the boot guard has tripped, and only --reset-guard resets it");
	return false;
}

static void tell_dropped(const struct intent *intent)
{
	const struct scenario before = scenario_of(&intent->system), now = intent_scenario(intent);
	const struct entry *entry;

	for_each_entry(entry, &before.settings->ledger)
		if (settings_enabled(before.settings) &&
		    scenario_choice(&before, entry->address) == CHOICE_WANTED &&
		    scenario_choice(&now, entry->address) != CHOICE_WANTED)
			caution("this drops %s. To unlock it too: %s --add %s", entry->address,
				settings_enable_command(now.settings), entry->address);
}

/* With no @addresses, the operand is "all", or there is none. */
static void choose(const struct options *options, struct intent *intent,
		   const struct words *addresses)
{
	char *list __free(text) = words_join(addresses, ",");
	const char *targets = *list ? list : options->operand_count ? "all" : NULL;

	if (options->once && !intent->guard.available)
		die("--once needs EFI variables to end the trial, and this machine has none");
	if (intent->settings.damaged && !targets)
		die(SETTINGS_PATH " is not plain text, so name the cards again, or give 'all'");
	if (!options->force)
		apply_needs_cards(&intent->system, addresses);

	if (options->add)
		apply_add(&intent->settings, &intent->system, addresses, options->once,
			  options->dry_run);
	else
		apply_choose(&intent->settings, &intent->system, targets, options->once,
			     options->dry_run);
	if (options->keep_awake)
		awake_choose(&intent->settings, &intent->system);
	else if (options->save_battery)
		settings_save_battery(&intent->settings);
}

/* Adds the blockers to @shown if they stop it. */
static bool carry_out(const struct options *options, struct intent *intent, struct findings *shown)
{
	const struct scenario wanted = intent_scenario(intent);
	struct findings findings __free(findings) = {};

	checklist_run(&findings, &wanted);
	if (findings_count(&findings, BLOCKER) && !options->force) {
		complain("nothing was changed, because of these blockers; see --force");
		findings_pick(shown, &findings, BLOCKER, 0);
		return false;
	}

	tell_dropped(intent);
	if (apply_settings(intent))
		return reset_guard_if_asked(options, intent);
	complain("enabling is not complete; fix that, and run this again");
	return false;
}

int enable_command(const struct options *options)
{
	struct words addresses __free(words) = {};
	struct findings shown __free(findings) = {};
	struct intent intent __free(intent) = {};
	struct ending ending __free(ending) = {};

	if (options->operand_count != 1 || !is_word(options->operands[0], "all"))
		operands_addresses(&addresses, options);
	if (options->dry_run && !options->once)
		usage_error("--dry-run goes with --once");
	if (options->add && !addresses.count)
		usage_error("--add needs the address of a card");
	if (options->keep_awake && options->save_battery)
		usage_error("give --keep-awake or --save-battery, not both");

	apply_begin(&intent, options->check);
	choose(options, &intent, &addresses);
	ending_find(&ending, &intent, carry_out(options, &intent, &shown));
	if (!shown.count)
		findings_pick(&shown, &ending.findings, WARNING, STOPS | COSTS_LATER);
	return show_change(options, &ending, &shown);
}
