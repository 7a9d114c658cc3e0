// SPDX-License-Identifier: GPL-2.0-only
/*
 * The loader: load tcunlock, if its owner has asked for that. It runs in the real root, ahead
 * of udev and of every list of modules. It needs only libc, so that no update can break it.
 */
#include "bundle.h"
#include "lib/address.h"
#include "lib/efi.h"
#include "lib/message.h"
#include "lib/root.h"
#include "lib/tree.h"
#include "load.h"
#include "logic/marker.h"
#include "rules/boot_watch.h"
#include "screen.h"

#define USAGE		"usage: load [--root DIR | --bundle DIR] " \
			"[watch | came-up | reset-guard | opted-in | restore ADDRESS]"
#define EXIT_USAGE	2

/* In /run. A driver that is first asked for after that has nobody to end its watch. */
#define CAME_UP		"tcunlock.came-up"

/* What an earlier boot has left stays, until the owner resets the guard. */
static bool came_up(void)
{
	int err = boot_never_came_up() ? 0 : boot_watch_clear();

	if (!err && bundle_folder)
		err = tree_write("/run", CAME_UP, "");
	if (err)
		complain("the boot guard will trip, though this boot came up: %s", strerror(-err));
	return !err;
}

static bool reset_guard(void)
{
	int err = boot_watch_clear();

	if (efi_is_unmounted())
		die("cannot reset the boot guard, since efivarfs is not mounted");
	if (!err && efi_has_variables())
		err = efi_remove(TCU_EFI_MARKER "-" TCU_EFI_VENDOR) ?:
		      efi_remove(TCU_EFI_WAKE_MARKER "-" TCU_EFI_VENDOR);
	if (err)
		complain("cannot reset the boot guard: %s", strerror(-err));
	return !err;
}

int main(int argc, char **argv)
{
	bool has_root = argc > 2 && is_word(argv[1], "--root");
	bool has_bundle = argc > 2 && is_word(argv[1], "--bundle");
	char **words = argv + (has_root || has_bundle ? 3 : 1);
	int count = argv + argc - words;
	const char *command = count == 1 ? words[0] : NULL;
	struct tcu_address address;
	struct settings settings;
	struct modprobe config;
	bool ok;

	root_init(has_root ? argv[2] : "/");
	if (has_bundle)
		bundle_use(argv[2]);
	settings_read(&settings);
	modprobe_read(&config);

	if (!count || is_word(command, "watch")) {
		bool watch = count && !tree_has("/run/" CAME_UP);

		ok = (has_bundle ? load_bundle : load_module)(&settings, &config, watch);
	} else if (is_word(command, "reset-guard")) {
		ok = reset_guard();
	} else if (is_word(command, "came-up")) {
		ok = came_up();
	} else if (is_word(command, "opted-in")) {
		/* For the initramfs hooks. Still so after a disable, or enable would rebuild. */
		ok = settings.guard;
	} else if (count == 2 && is_word(*words, "restore") && address_parse(&address, words[1])) {
		ok = screen_restore(&config, words[1]);
	} else {
		caution(USAGE);
		exit(EXIT_USAGE);
	}

	modprobe_free(&config);
	settings_free(&settings);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
