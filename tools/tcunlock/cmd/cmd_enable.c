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

static void list_wanted(struct words *addresses, const struct system *system)
{
	const struct entry *entry;

	for_each_entry(entry, &system->settings.ledger)
		if (settings_enabled(&system->settings) &&
		    system_choice(system, entry->address) == CHOICE_WANTED)
			words_add_once(addresses, entry->address);
}

static void tell_dropped(const struct words *before, const struct system *system)
{
	struct words now __free(words) = {};
	const char *address;

	list_wanted(&now, system);
	for_each_word(address, before)
		if (!words_has(&now, address))
			caution("this drops %s. To unlock it too: %s --add %s", address,
				settings_enable_command(&system->settings), address);
}

/* "all" passes over a card for a guest, so naming that one takes a list. */
static void list_all_and(struct system *system, const char *address)
{
	struct words cards __free(words) = {};
	char *list __free(text) = NULL;

	list_wanted(&cards, system);
	words_add(&cards, "%s", address);
	list = words_join(&cards, ",");
	choice_set(&system->settings, list);
	caution("the choice is a list now, so a card that you fit later stays capped");
}

/* A yes to these cards is none to the others, if those were off or had only a single boot. */
static void add_cards(const struct options *options, struct system *system, const char *targets)
{
	struct settings *settings = &system->settings;
	struct words addresses __free(words) = {};
	const char *address;

	apply_needs_ledger(system);
	if (!settings_enabled(settings) || is_word(settings->guard, "once") != options->once ||
	    settings->dry_run != options->dry_run)
		choice_set(settings, targets);

	words_cut(&addresses, targets, ",");
	for_each_word(address, &addresses) {
		choice_add(settings, address);
		if (system_choice(system, address) == CHOICE_FOR_GUEST)
			list_all_and(system, address);
	}
}

int enable_command(const struct options *options)
{
	struct findings findings __free(findings) = {};
	struct system system __free(system) = {};
	struct words rebuilt __free(words) = {};
	struct words before __free(words) = {};
	char *targets __free(text) = parse_targets(options);

	if (options->dry_run && !options->once)
		usage_error("--dry-run goes with --once");
	if (options->add && !matches(targets, "*:*"))
		usage_error("--add needs the address of a card");
	if (options->keep_awake && options->save_battery)
		usage_error("give --keep-awake or --save-battery, not both");

	apply_begin(&system, options->check);
	if (options->once && !system.guard.available)
		die("--once needs EFI variables to end the trial, and this machine has none");
	if (system.settings.damaged && !targets)
		die(SETTINGS_PATH " is not plain text, so name the cards again, or give 'all'");
	if (targets && !options->force)
		check_present(&system, targets);

	list_wanted(&before, &system);
	if (options->add)
		add_cards(options, &system, targets);
	apply_choose(&system, options->add ? NULL : targets, options->once, options->dry_run);
	if (options->keep_awake)
		awake_choose(&system);
	else if (options->save_battery)
		settings_save_battery(&system.settings);
	checklist_run(&findings, &system);
	if (findings_count(&findings, BLOCKER) && !options->force) {
		complain("nothing was changed, because of these blockers; see --force");
		return show_change(options, &system, &rebuilt, &findings, BLOCKER);
	}

	tell_dropped(&before, &system);
	if (!apply_settings(&system, &rebuilt))
		complain("enabling is not complete; fix that, and run this again");
	else
		reset_guard_if_asked(options, &system);
	free_findings(&findings);
	checklist_run(&findings, &system);
	return show_change(options, &system, &rebuilt, &findings, WARNING);
}
