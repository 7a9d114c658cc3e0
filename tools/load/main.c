// SPDX-License-Identifier: GPL-2.0-only
/*
 * The loader: load tcunlock, if its owner has asked for that. It runs in the real root, ahead
 * of udev and of every list of modules. It needs only libc, so that no update can break it.
 */
#include "lib/address.h"
#include "lib/message.h"
#include "lib/root.h"
#include "load.h"
#include "rules/boot_watch.h"
#include "screen.h"

#define USAGE		"usage: load [--root DIR] [watch | came-up | opted-in | restore ADDRESS]"
#define EXIT_USAGE	2

/* What an earlier boot has left stays, until the owner resets the guard. */
static bool came_up(void)
{
	int err = boot_never_came_up() ? 0 : boot_watch_clear();

	if (err)
		complain("the boot guard will trip, though this boot came up: %s", strerror(-err));
	return !err;
}

int main(int argc, char **argv)
{
	bool has_root = argc > 2 && is_word(argv[1], "--root");
	char **words = argv + (has_root ? 3 : 1);
	int count = argv + argc - words;
	const char *command = count == 1 ? words[0] : NULL;
	struct tcu_address address;
	struct settings settings;
	struct modprobe config;
	bool ok;

	root_init(has_root ? argv[2] : "/");
	settings_read(&settings);
	modprobe_read(&config);

	if (!count || is_word(command, "watch")) {
		ok = load_module(&settings, &config, count);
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
