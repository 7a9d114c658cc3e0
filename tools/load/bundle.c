// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "bundle.h"
#include "lib/atomic.h"
#include "lib/message.h"
#include "lib/tree.h"
#include "logic/pins.h"
#include "rules/boot_watch.h"
#include "rules/own_files.h"
#include "sysfs.h"

#define SEARCH_PATH	"/sys/module/firmware_class/parameters/path"
#define SPARE_FOLDER	"/run/firmware"

const char *bundle_folder;

void bundle_use(const char *folder)
{
	bundle_folder = realpath(folder, NULL);
	if (!bundle_folder)
		die("--bundle %s: %s", folder, strerror(errno));
	settings_path = xasprintf("%s/" SETTINGS_NAME, bundle_folder);

	/* /etc may be in memory. A drive that a crash has left read-only still has its say. */
	if (!access(bundle_folder, W_OK) || tree_has("%s/" WATCH_NAME, bundle_folder))
		watch_folder = bundle_folder;
}

static int link_files(const char *folder)
{
	char *link __free(text) = xasprintf("%s/" TCU_FIRMWARE_DIR, folder);
	char *files __free(text) = xasprintf("%s/firmware", bundle_folder);

	/* An earlier boot's. */
	unlink(link);
	return make_folder(folder) ?: symlink(files, link) ? -errno : 0;
}

/*
 * For good, since the module reads them again before each sleep. There is only one search path,
 * and NVIDIA's driver container needs it, so we set it as a last resort, and never change it.
 */
static int offer_files(void)
{
	char *taken __free(text) = tree_line(SEARCH_PATH);

	if (!link_files("/lib/firmware"))
		return 0;
	if (taken)
		return link_files(taken);
	return link_files(SPARE_FOLDER) ?: sysfs_write(SEARCH_PATH, SPARE_FOLDER);
}

void bundle_prepare(struct words *argv, const struct modprobe *config)
{
	char *release __free(text) = tree_line("/proc/sys/kernel/osrelease");
	char *module __free(text) = xasprintf("%s/tcunlock-%s.ko", bundle_folder, release ?: "");
	const struct rule *rule;
	size_t i;
	int err;

	if (!tree_has("%s", module))
		die(NOT_UNLOCKED "%s has no module for Linux %s; make the bundle again for it",
		    bundle_folder, release ?: "");
	words_add(argv, "insmod");
	words_add(argv, "%s", module);

	/* insmod reads no rules. */
	for_each_rule(rule, config) {
		if (rule_bars(&rule->words, "tcunlock"))
			die(NOT_UNLOCKED "of %s", rule_describe(rule));
		if (rule_is(&rule->words, "options", "tcunlock"))
			for (i = 2; i < rule->words.count; i++)
				words_add(argv, "%s", rule->words.word[i]);
	}

	err = offer_files();
	if (err)
		die(NOT_UNLOCKED "no folder of firmware takes a link to the files: %s",
		    strerror(-err));
}
