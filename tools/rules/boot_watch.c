// SPDX-License-Identifier: GPL-2.0-only
#include "boot_watch.h"
#include "ledger.h"
#include "lib/atomic.h"
#include "lib/root.h"
#include "lib/tree.h"

#define WATCH_NAME	"booting"
#define WATCH_PATH	LEDGER_FOLDER "/" WATCH_NAME
#define BOOT_ID		"/proc/sys/kernel/random/boot_id"

bool boot_never_came_up(void)
{
	char *watched __free(text) = tree_line(WATCH_PATH);
	char *running __free(text) = tree_line(BOOT_ID);

	return tree_has(WATCH_PATH) && !is_word(watched, running ?: "");
}

int boot_watch_start(void)
{
	char *running __free(text) = tree_text(BOOT_ID);

	return running ? tree_write(LEDGER_FOLDER, WATCH_NAME, running) : -ENOENT;
}

/* It must be gone from the disk too, or a power cut could bring it back. */
int boot_watch_clear(void)
{
	char *folder __free(text) = NULL;
	int err;

	if (!tree_has(WATCH_PATH))
		return 0;
	err = tree_remove(WATCH_PATH, "/etc");
	folder = root_path(tree_has(LEDGER_FOLDER) ? LEDGER_FOLDER : "/etc");
	return err ?: sync_path(folder);
}
