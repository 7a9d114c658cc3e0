// SPDX-License-Identifier: GPL-2.0-only
/* tcunlock disable: stop loading the module at boot, or leave some cards out. */
#include "change/apply.h"
#include "command.h"
#include "operands.h"
#include "rules/boot_watch.h"
#include "show_change.h"

/* With no card left to unlock, there is no call to load the module. */
static void disable_if_none_is_left(struct intent *intent)
{
	const struct scenario scenario = intent_scenario(intent);
	struct words left __free(words) = {};

	scenario_expected_cards(&left, &scenario);
	if (!left.count)
		settings_disable(&intent->settings);
}

static void leave_out(struct intent *intent, const struct words *addresses)
{
	struct settings *settings = &intent->settings;
	const char *address;

	apply_needs_ledger(settings);
	for_each_word(address, addresses) {
		if (!ledger_find(&settings->ledger, address) &&
		    !words_has(&intent->system.seen, address))
			die(NO_CARD_AT, address);
		choice_leave_out(settings, address);
	}
	disable_if_none_is_left(intent);
}

static void forget_missing(struct intent *intent)
{
	struct words missing __free(words) = {};
	const char *address;

	apply_needs_ledger(&intent->settings);
	choice_missing(&missing, &intent->settings);
	for_each_word(address, &missing)
		caution("forgetting the card that was at %s", address);
	choice_forget_missing(&intent->settings);
	if (missing.count)
		disable_if_none_is_left(intent);
}

/* The marker goes last, and only with the settings: it may be what holds an old image back. */
static bool carry_out(struct intent *intent)
{
	bool ok = settings_enabled(&intent->settings) || apply_ticket(intent, false);

	if (!apply_write(intent) || !apply_images(intent)) {
		complain("until that is fixed, only module_blacklist=tcunlock stops the unlock");
		return false;
	}
	if (intent->forgotten && !intent->check)
		boot_watch_clear();
	return (!intent->forgotten || apply_reset_guard(intent)) && ok;
}

int disable_command(const struct options *options)
{
	struct intent intent __free(intent) = {};
	struct ending ending __free(ending) = {};
	struct words addresses __free(words) = {};
	const struct findings none = {};
	int status;

	operands_addresses(&addresses, options);
	if (options->forget + options->gone + !!addresses.count > 1)
		usage_error("give addresses, --gone or --forget, but only one of those");

	apply_begin(&intent, options->check);
	intent.forgotten = options->forget;
	intent.rebuilds_only_old = true;
	if (options->forget)
		settings_forget(&intent.settings);
	else if (options->gone)
		forget_missing(&intent);
	else if (addresses.count)
		leave_out(&intent, &addresses);
	else
		settings_disable(&intent.settings);

	ending_find(&ending, &intent, carry_out(&intent));
	status = show_change(options, &ending, &none);
	if (!options->json && !status)
		say("No card was touched. Only a power-off is sure to restore the stock rate.");
	return status;
}
