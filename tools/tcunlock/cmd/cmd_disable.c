// SPDX-License-Identifier: GPL-2.0-only
/* tcunlock disable: stop loading the module at boot, or leave some cards out. */
#include "change/apply.h"
#include "command.h"
#include "operands.h"
#include "show_change.h"

/* The targets as a list. The module has no word for "all but these". */
static void list_targets(struct words *targets, const struct system *system)
{
	struct tcu_targets parsed;
	char address[ADDRESS_SIZE];
	unsigned int i;

	if (!settings_targets(&system->settings, &parsed))
		die("targets=%s is not valid; see 'tcunlock doctor'", system->settings.targets);
	if (parsed.all)
		system_expected_cards(targets, system);
	for (i = 0; i < parsed.count; i++)
		words_add_once(targets, address_format(&parsed.addresses[i], address));
}

static void leave_out(struct system *system, const struct words *addresses)
{
	struct words targets __free(words) = {};
	struct words kept __free(words) = {};
	char *text __free(text) = NULL;
	const char *address;

	list_targets(&targets, system);
	for_each_word(address, addresses) {
		if (words_has(&targets, address))
			continue;
		if (is_word(system->settings.targets, "all"))
			die("no supported card is at %s; 'tcunlock status' lists them", address);
		caution("%s was not targeted", address);
	}
	for_each_word(address, &targets)
		if (!words_has(addresses, address))
			words_add(&kept, "%s", address);
	if (kept.count > TCU_MAX_TARGETS)
		die("the module takes a list of %d cards at most", TCU_MAX_TARGETS);

	text = words_join(&kept, ",");
	settings_set_targets(&system->settings, kept.count ? text : "none");
	if (!kept.count)
		settings_disable(&system->settings);
}

int disable_command(const struct options *options)
{
	struct system system __free(system) = {};
	struct words addresses __free(words) = {};
	struct words rebuilt __free(words) = {};
	const struct findings none = {};
	int status;

	operands_addresses(&addresses, options);
	if (options->forget && addresses.count)
		usage_error("--forget takes no address");

	apply_begin(&system, options->check);
	system.forgotten = options->forget;
	system.rebuilds_only_old = true;
	if (options->forget)
		settings_forget(&system.settings);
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

	status = show_change(options, &system, &rebuilt, &none, NOTE);
	if (!options->json && !status)
		say("No card was touched. Only a power-off is sure to restore the stock rate.");
	return status;
}
