// SPDX-License-Identifier: GPL-2.0-only
/*
 * The loader: load tcunlock, if its owner has asked for that. It runs in the real root, ahead
 * of udev and of every list of modules. It needs only libc, so that no update can break it.
 */
#include "lib/address.h"
#include "lib/message.h"
#include "lib/root.h"
#include "lib/run.h"
#include "lib/tree.h"
#include "rules/settings_fault.h"
#include "screen.h"
#include "sysfs.h"

#define USAGE		"usage: load [--root DIR] [opted-in | restore ADDRESS]"
#define EXIT_USAGE	2

#define NOT_UNLOCKED	"no card is unlocked, because "
#define SEE_DOCTOR	"; see 'tcunlock doctor'"

/*
 * An idle GPU that is powered down loses the unlock. Keeping it awake costs battery, so
 * the driver's option goes where it lasts no longer than this boot.
 */
static void keep_awake(const struct settings *settings)
{
	struct words lines __free(words) = {};
	char *text __free(text) = NULL;
	const char *module;
	int err;

	for_each_word(module, &settings->awake)
		words_add(&lines, "options %s " KEEP_AWAKE "\n", module);
	text = words_join(&lines, "");
	err = tree_write(AWAKE_FOLDER, AWAKE_NAME, text);
	if (err)
		complain("the GPU will lose its unlock when idle: cannot write " AWAKE_PATH ": %s",
			 strerror(-err));
}

/*
 * vfio-pci may have taken a card in the initramfs, and the module gets its turn only before a
 * bind. A card for a guest is not disturbed on the strength of "all".
 */
static bool is_named_for_vfio(const struct modprobe *config, const char *address)
{
	return matches(modprobe_option(config, "tcunlock", "targets"), "*:*") &&
	       card_shows(address, "reason", "driver-bound") &&
	       card_has_driver(address, "vfio-pci");
}

/* The card that shows the console is still pending: it is unlocked as its driver binds. */
static void see_to_cards(const struct settings *settings, const struct modprobe *config,
			 bool may_reset_console)
{
	struct words cards __free(words) = {};
	bool any_unlock = false;
	const char *card;

	cards_list(&cards);
	for_each_word(card, &cards) {
		any_unlock |= card_shows(card, "outcome", "@(unlocked|already-full|pending)");
		if (is_named_for_vfio(config, card))
			card_rebind_vfio(card);
		if (may_reset_console && card_is_primary(card) &&
		    card_shows(card, "outcome", "pending"))
			screen_pause(card);
	}
	if (any_unlock && settings->awake.count)
		keep_awake(settings);
}

/*
 * modprobe skips a line that it does not understand, and the kernel skips an option. Either
 * could turn a trial into a real unlock of every card, so settings in doubt load nothing.
 */
static void load(const struct settings *settings, const struct modprobe *config)
{
	struct settings_fault fault __free(settings_fault) = settings_fault_find(settings, config);
	const char *dry_run = modprobe_option(config, "tcunlock", "dry_run");
	bool keep_console;

	if (fault.text) {
		complain(NOT_UNLOCKED "of %s: %s" SEE_DOCTOR,
			 fault.file ?: "the kernel's command line", fault.text);
		return;
	}
	if (!settings_enabled(settings))
		return;

	/*
	 * -b obeys a blacklist in another file, or on the kernel's command line. The boot goes on
	 * beside the unlock, unless the driver's options depend on how that ends.
	 */
	keep_console = screen_must_stay(config);
	if (!run_system(NULL, "modprobe", "-b", "tcunlock", "together=1",
			settings->awake.count ? "background=0" : "background=1",
			keep_console ? "keep_console=1" : "keep_console=0"))
		complain(NOT_UNLOCKED "the module did not load" SEE_DOCTOR);
	else if (!option_is_on(dry_run))
		see_to_cards(settings, config, !keep_console);
}

int main(int argc, char **argv)
{
	bool has_root = argc > 2 && is_word(argv[1], "--root");
	char **words = argv + (has_root ? 3 : 1);
	int count = argv + argc - words;
	struct tcu_address address;
	struct settings settings;
	struct modprobe config;
	int status = EXIT_SUCCESS;

	root_init(has_root ? argv[2] : "/");
	settings_read(&settings);
	modprobe_read(&config);

	if (!count) {
		load(&settings, &config);
	} else if (count == 1 && is_word(words[0], "opted-in")) {
		/* For the initramfs hooks. Still so after a disable, or enable would rebuild. */
		status = settings.guard ? EXIT_SUCCESS : EXIT_FAILURE;
	} else if (count == 2 && is_word(words[0], "restore") && address_parse(&address, words[1])) {
		screen_restore(&config, words[1]);
	} else {
		caution(USAGE);
		status = EXIT_USAGE;
	}

	modprobe_free(&config);
	settings_free(&settings);
	return has_complained() ? EXIT_FAILURE : status;
}
