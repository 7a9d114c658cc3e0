// SPDX-License-Identifier: GPL-2.0-only
#include <sys/stat.h>

#include "lib/output.h"
#include "lib/root.h"
#include "lib/tree.h"
#include "memo.h"

#define MEMO_FOLDER	"/var/cache/tcunlock"
#define MEMO_NAME	"files"
#define MEMO_PATH	MEMO_FOLDER "/" MEMO_NAME

/* Raise it when any facts change their meaning. */
#define FORMAT		1

/* By each file's path: its "stamp", and the "facts" that hold while it has that stamp. */
static json_t *memo;
static bool has_news;

/* No inode, since FAT makes those up anew at each mount. NULL if there is no such file. */
static char *stamp_of(const char *path)
{
	char *real __free(text) = root_path("%s", path);
	struct stat st;

	if (!real || stat(real, &st))
		return NULL;
	return xasprintf("%d %ld %ld.%ld %ld.%ld", FORMAT, st.st_size, st.st_mtim.tv_sec,
			 st.st_mtim.tv_nsec, st.st_ctim.tv_sec, st.st_ctim.tv_nsec);
}

static bool has_stamp(const json_t *entry, const char *stamp)
{
	return stamp && is_word(json_string_value(json_object_get(entry, "stamp")), stamp);
}

static void load(void)
{
	char *text __free(text) = tree_text(MEMO_PATH);

	memo = json_loads(text ?: "", 0, NULL);
	if (json_is_object(memo))
		return;
	json_decref(memo);
	memo = json_object();
}

/* The stamp is taken before the file is read, so a change in between shows at the next run. */
json_t *memo_recall(const char *path)
{
	char *stamp __free(text) = stamp_of(path);

	if (!memo)
		load();
	if (!has_stamp(json_object_get(memo, path), stamp))
		json_put(memo, path, json_pack("{s:s?}", "stamp", stamp));
	return json_object_get(json_object_get(memo, path), "facts");
}

void memo_note(const char *path, json_t *facts)
{
	has_news |= !json_object_set_new(json_object_get(memo, path), "facts", facts);
}

void memo_save(void)
{
	char *text __free(text) = NULL;
	const char *path;
	json_t *entry;
	void *next;

	/* Without an installation, no uninstalling would take it away again. */
	if (!has_news || !tree_has("/usr/lib/tcunlock/load"))
		return;

	json_object_foreach_safe(memo, next, path, entry) {
		char *stamp __free(text) = stamp_of(path);

		if (!has_stamp(entry, stamp))
			json_object_del(memo, path);
	}
	text = must(json_dumps(memo, JSON_COMPACT));
	tree_write(MEMO_FOLDER, MEMO_NAME, text);
}

void memo_erase(void)
{
	has_news = false;
	tree_remove(MEMO_PATH, "/var/cache");
}
