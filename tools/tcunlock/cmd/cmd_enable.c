// SPDX-License-Identifier: GPL-2.0-only
/* tcunlock enable: unlock at boot, unless doctor finds a blocker. */
#include "boot/awake.h"
#include "change/apply.h"
#include "command.h"
#include "doctor/checklist.h"
#include "operands.h"
#include "show_change.h"

/* The operands in the form that the module takes; NULL if there are none. */
static char *parse_targets(const struct options *options)
{
	struct words addresses __free(words) = {};

	if (options->operand_count == 1 && !strcmp(options->operands[0], "all"))
		return xstrdup("all");
	operands_addresses(&addresses, options);
	return addresses.count ? words_join(&addresses, ",") : NULL;
}

static void check_present(const struct system *system, const char *targets)
{
	struct words supported __free(words) = {};
	struct words addresses __free(words) = {};
	const struct pci_card *card;
	const char *address;

	for_each_card(card, &system->cards)
		if (card->model)
			words_add(&supported, "%s", card->address);
	words_add(&supported, "all");

	words_cut(&addresses, targets, ",");
	for_each_word(address, &addresses)
		if (!words_has(&supported, address))
			die("no supported card is at %s; 'tcunlock status' lists them", address);
}

/*
 * Only on request, or a playbook would retry a bad card at every run. And only
 * once no image holds an older release, which could repeat what tripped it.
 */
static void reset_guard_if_asked(const struct options *options, struct system *system)
{
	if (options->reset_guard)
		apply_reset_guard(system);
	else if (system_plan(system) == PLAN_TRIPPED)
		complain("the boot guard has tripped, and only --reset-guard resets it");
}

int enable_command(const struct options *options)
{
	struct findings findings __free(findings) = {};
	struct system system __free(system) = {};
	struct words rebuilt __free(words) = {};
	char *targets __free(text) = parse_targets(options);

	if (options->dry_run && !options->once)
		usage_error("--dry-run goes with --once");
	if (options->keep_awake && options->save_battery)
		usage_error("give --keep-awake or --save-battery, not both");

	apply_begin(&system, options->check);
	if (options->once && !system.guard.available)
		die("--once needs EFI variables to end the trial, and this machine has none");
	if (system.settings.damaged && !targets)
		die(SETTINGS_PATH " is not plain text, so name the cards again, or give 'all'");
	if (targets && !options->force)
		check_present(&system, targets);

	apply_choose(&system, targets, options->once, options->dry_run);
	if (options->keep_awake)
		awake_choose(&system);
	else if (options->save_battery)
		settings_save_battery(&system.settings);
	checklist_run(&findings, &system);
	if (findings_count(&findings, BLOCKER) && !options->force) {
		complain("nothing was changed, because of these blockers; see --force");
		return show_change(options, &system, &rebuilt, &findings, BLOCKER);
	}

	if (!apply_settings(&system, &rebuilt))
		complain("enabling is not complete; fix that, and run this again");
	else
		reset_guard_if_asked(options, &system);
	free_findings(&findings);
	checklist_run(&findings, &system);
	return show_change(options, &system, &rebuilt, &findings, WARNING);
}
