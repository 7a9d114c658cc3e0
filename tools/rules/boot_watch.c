// SPDX-License-Identifier: GPL-2.0-only
#include "boot_watch.h"
#include "lib/atomic.h"
#include "lib/root.h"
#include "lib/tree.h"
#include "own_files.h"

#define WATCH_PATH	"%s/" WATCH_NAME
#define BOOT_ID		"/proc/sys/kernel/random/boot_id"

bool boot_never_came_up(void)
{
	char *watched __free(text) = tree_line(WATCH_PATH, watch_folder);
	char *running __free(text) = tree_line(BOOT_ID);

	return tree_has(WATCH_PATH, watch_folder) && !is_word(watched, running ?: "");
}

int boot_watch_start(void)
{
	char *running __free(text) = tree_text(BOOT_ID);

	return running ? tree_write(watch_folder, WATCH_NAME, running) : -ENOENT;
}

/* It must be gone from the disk too, or a power cut could bring it back. */
int boot_watch_clear(void)
{
	char *path __free(text) = xasprintf(WATCH_PATH, watch_folder);
	char *folder __free(text) = NULL;
	int err;

	if (!tree_has("%s", path))
		return 0;
	err = tree_remove(path, "/etc");
	folder = root_path("%s", tree_has("%s", watch_folder) ? watch_folder : "/etc");
	return err ?: sync_path(folder);
}
