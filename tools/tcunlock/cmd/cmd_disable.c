// SPDX-License-Identifier: GPL-2.0-only
/* tcunlock disable: stop loading the module at boot, or leave some cards out. */
#include "change/apply.h"
#include "command.h"
#include "operands.h"
#include "rules/boot_watch.h"
#include "show_change.h"

/* With no card left to unlock, there is no call to load the module. */
static void disable_if_none_is_left(struct system *system)
{
	struct words left __free(words) = {};

	system_expected_cards(&left, system);
	if (!left.count)
		settings_disable(&system->settings);
}

static void leave_out(struct system *system, const struct words *addresses)
{
	struct settings *settings = &system->settings;
	struct words expected __free(words) = {};
	const char *address;

	system_expected_cards(&expected, system);
	for_each_word(address, addresses) {
		if (!words_has(&expected, address) && !ledger_find(&settings->ledger, address))
			die("no supported card is at %s; 'tcunlock status' lists them", address);
		choice_leave_out(settings, address);
	}
	disable_if_none_is_left(system);
}

static void forget_missing(struct system *system)
{
	struct words missing __free(words) = {};
	const char *address;

	choice_missing(&missing, &system->settings);
	for_each_word(address, &missing)
		caution("forgetting the card that was at %s", address);
	choice_forget_missing(&system->settings);
	if (missing.count)
		disable_if_none_is_left(system);
}

int disable_command(const struct options *options)
{
	struct system system __free(system) = {};
	struct words addresses __free(words) = {};
	struct words rebuilt __free(words) = {};
	const struct findings none = {};
	int status;

	operands_addresses(&addresses, options);
	if (options->forget + options->gone + !!addresses.count > 1)
		usage_error("give addresses, --gone or --forget, but only one of those");

	apply_begin(&system, options->check);
	system.forgotten = options->forget;
	system.rebuilds_only_old = true;
	if (options->gone || addresses.count)
		apply_needs_ledger(&system);
	if (options->forget)
		settings_forget(&system.settings);
	else if (options->gone)
		forget_missing(&system);
	else if (addresses.count)
		leave_out(&system, &addresses);
	else
		settings_disable(&system.settings);

	if (!settings_enabled(&system.settings))
		apply_ticket(&system, false);

	/* The marker goes last, and only with the settings: it may be what holds an image back. */
	if (!apply_write(&system) || !apply_images(&system, &rebuilt))
		complain("until that is fixed, only module_blacklist=tcunlock stops the unlock");
	else if (options->forget)
		apply_reset_guard(&system);
	if (options->forget && !options->check && !has_complained())
		boot_watch_clear();

	status = show_change(options, &system, &rebuilt, &none, NOTE);
	if (!options->json && !status)
		say("No card was touched. Only a power-off is sure to restore the stock rate.");
	return status;
}
