// SPDX-License-Identifier: GPL-2.0-only
/* Checks a path that an option names for output, and writes a file there. */
#include <sys/stat.h>
#include <unistd.h>

#include "destination.h"
#include "lib/alloc.h"
#include "lib/atomic.h"
#include "lib/cleanup.h"
#include "lib/output.h"
#include "record_write.h"

char *destination_check(const char *option, const char *path)
{
	char *given_folder __free(text) = NULL;
	char *folder __free(text) = NULL;
	char *resolved = realpath(path, NULL);
	const char *target = resolved ?: path;
	struct stat st;

	/* Writing is a rename, which would put a file in the place of, say, /dev/null. */
	if (!*basename(path) || (!lstat(target, &st) && !S_ISREG(st.st_mode)))
		die("%s %s: not a regular file", option, path);
	if (resolved && access(resolved, W_OK))
		die("%s %s: %m", option, path);

	given_folder = strchr(target, '/') ? parent_of(target) : xstrdup(".");
	folder = realpath(given_folder, NULL);
	if (!folder || access(folder, W_OK | X_OK))
		die("%s %s: %m", option, path);
	return resolved ?: xasprintf("%s/%s", folder, basename(path));
}

int destination_write(const char *path, const struct blob *contents)
{
	char *folder __free(text) = parent_of(path);

	return write_atomically(folder, basename(path), contents);
}

int destination_write_record(const char *path, const struct record *record)
{
	char *dump __free(text) = NULL;
	char *text __free(text) = NULL;
	json_t *tree = record_to_json(record);

	dump = must(json_dumps(tree, JSON_LAYOUT));
	text = xasprintf("%s\n", dump);
	json_decref(tree);
	return destination_write(path, &(struct blob){ (u8 *)text, strlen(text) });
}
