// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "bundle.h"
#include "lib/message.h"
#include "lib/run.h"
#include "lib/tree.h"
#include "load.h"
#include "logic/marker.h"
#include "rules/boot_watch.h"
#include "rules/settings_fault.h"
#include "screen.h"
#include "sysfs.h"

#define BUNDLE_LOCK	"/run/tcunlock.bundle"
#define MODULES_MARKER	"/sys/firmware/efi/efivars/" TCU_EFI_MARKER "-" TCU_EFI_VENDOR

static const char *advice(void)
{
	return bundle_folder ? "see the bundle's README.md" : "see 'tcunlock doctor'";
}

/*
 * An idle GPU that is powered down loses the unlock. Keeping it awake costs battery, so
 * the driver's option goes where it lasts no longer than this boot.
 */
static bool keep_awake(const struct settings *settings)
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
	return !err;
}

/* Returns whether any is unlocked, or may yet be. One that shows the console waits for a driver. */
static bool see_to_cards(const struct settings *settings, const struct modprobe *config,
			 bool may_reset_console)
{
	struct words cards __free(words) = {};
	bool any_unlock = false;
	const char *card;

	cards_list(&cards);
	for_each_word(card, &cards) {
		/* It took the card in the initramfs, and the module's turn comes before a bind. */
		if (card_has_driver(card, "vfio-pci") &&
		    card_shows(card, "reason", "driver-bound") &&
		    choice_of(settings, config, card) == CHOICE_WANTED)
			card_rebind_vfio(card);
		if (may_reset_console && card_is_primary(card) &&
		    card_shows(card, "outcome", "pending"))
			screen_pause(card);
		any_unlock |= card_shows(card, "outcome", "@(unlocked|already-full|pending)");
	}
	return any_unlock;
}

/*
 * The module goes by addresses, so it gets those of this boot, which outrank the file's.
 * "all" stands only while no card is to be spared, even one that may be plugged in later.
 */
static void add_targets(struct words *argv, const struct settings *settings,
			const struct modprobe *config)
{
	bool is_all = is_word(settings->targets, "all");
	struct words wanted __free(words) = {};
	char *list __free(text) = NULL;
	const struct entry *entry;

	for_each_entry(entry, &settings->ledger) {
		if (choice_of(settings, config, entry->address) != CHOICE_WANTED)
			is_all = false;
		else if (entry->present || entry->chosen)
			words_add_once(&wanted, entry->address);
	}
	list = words_join(&wanted, ",");
	if (!is_all)
		words_add(argv, "targets=%s", wanted.count ? list : "none");
}

static bool insert(struct words *argv, const struct settings *settings,
		   const struct modprobe *config, bool keep_console)
{
	words_add(argv, "together=1");

	/* The boot goes on beside the unlock, unless our next step depends on its outcome. */
	words_add(argv, "background=%d", !settings->awake.count && !bundle_folder);
	words_add(argv, "keep_console=%d", keep_console);
	add_targets(argv, settings, config);
	return run_words(argv->word, NULL);
}

static bool is_refused(const struct settings *settings, const struct modprobe *config)
{
	struct settings_fault fault __free(settings_fault) = settings_fault_find(settings, config);

	/*
	 * modprobe skips a line that it does not understand, and the kernel skips an option.
	 * Either could turn a trial into a real unlock of every card.
	 */
	if (fault.text) {
		complain(NOT_UNLOCKED "of %s: %s; %s", fault.file ?: "the kernel's command line",
			 fault.text, advice());
		return true;
	}

	/* With its own marker the module refuses too, and can show the cards' rates meanwhile. */
	if (!settings_enabled(settings) || is_word(settings->guard, "off") ||
	    !boot_never_came_up() || tree_has(MODULES_MARKER))
		return false;
	complain(NOT_UNLOCKED "the last boot that was to unlock never came up; %s", advice());
	return true;
}

bool load_module(const struct settings *settings, const struct modprobe *config, bool watch)
{
	bool dry_run = option_is_on(modprobe_option(config, "tcunlock", "dry_run"));
	struct words argv __free(words) = {};
	bool keep_console, loaded, any_unlock;
	int err;

	if (is_refused(settings, config))
		return false;
	if (!settings_enabled(settings))
		return true;

	/* -b obeys a blacklist in another file, or on the kernel's command line. */
	if (bundle_folder)
		bundle_prepare(&argv, config);
	else
		words_cut(&argv, "modprobe -b tcunlock", " ");

	watch = watch && !dry_run && !is_word(settings->guard, "off") && !boot_never_came_up();
	err = watch ? boot_watch_start() : 0;
	if (err)
		caution("a hang in NVIDIA's driver would not trip the boot guard: %s: %s",
			watch_folder, strerror(-err));

	keep_console = screen_must_stay(config);
	loaded = insert(&argv, settings, config, keep_console);
	if (!loaded)
		complain(NOT_UNLOCKED "the module did not load; %s", advice());
	any_unlock = loaded && !dry_run && see_to_cards(settings, config, !keep_console);

	if (watch && !any_unlock)
		boot_watch_clear();
	return any_unlock && settings->awake.count ? keep_awake(settings) : loaded;
}

bool load_bundle(const struct settings *settings, const struct modprobe *config, bool watch)
{
	int lock = open(BUNDLE_LOCK, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
	struct words cards __free(words) = {};
	const char *card;
	bool ok;

	/* udev asks for the driver once for each card, all at once. None may get ahead of us. */
	if (lock < 0 || flock(lock, LOCK_EX))
		die(NOT_UNLOCKED "of " BUNDLE_LOCK ": %s", strerror(errno));
	if (!settings->guard)
		die(NOT_UNLOCKED "%s is missing or has no guard=; %s", settings_path, advice());
	ok = tree_has("/sys/module/tcunlock") || load_module(settings, config, watch);

	cards_list(&cards);
	for_each_word(card, &cards)
		if (card_shows(card, "reason", "boot-display"))
			ok &= screen_restore(config, card);
	close(lock);
	return ok;
}
