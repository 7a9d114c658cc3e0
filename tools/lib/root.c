// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "alloc.h"
#include "message.h"
#include "root.h"

#define MAX_LINKS	40	/* as in the kernel */

/* Free of links, and with no final slash: so empty for this machine's own tree. */
static char root[PATH_MAX];

void root_init(const char *folder)
{
	struct stat st;

	if (!realpath(folder, root) || stat(root, &st))
		die("--root %s: %s", folder, strerror(errno));
	if (!S_ISDIR(st.st_mode))
		die("--root %s: %s", folder, strerror(ENOTDIR));
	if (!strcmp(root, "/"))
		root[0] = '\0';
}

bool root_is_foreign(void)
{
	return root[0];
}

static void replace(char **text, char *with)
{
	free(*text);
	*text = with;
}

/*
 * openat2() can do this, but libpci wants a path, and so does a message about a
 * file that does not exist yet.
 */
static char *resolve(char *path)
{
	char *done = xstrdup(root), *rest = path, *name;
	char target[PATH_MAX];
	int links = 0;

	while ((name = strsep(&rest, "/"))) {
		ssize_t length;

		if (!*name || !strcmp(name, "."))
			continue;
		if (!strcmp(name, "..")) {
			if (strlen(done) > strlen(root))
				*strrchr(done, '/') = '\0';
			continue;
		}

		replace(&done, xasprintf("%s/%s", done, name));
		length = readlink(done, target, sizeof(target));
		if (length <= 0)
			continue;
		if (++links > MAX_LINKS) {
			replace(&done, NULL);
			break;
		}

		if (target[0] == '/')
			done[strlen(root)] = '\0';
		else
			*strrchr(done, '/') = '\0';
		replace(&path, xasprintf("%.*s/%s", (int)length, target, rest ?: ""));
		rest = path;
	}
	free(path);
	return done;
}

char *root_path(const char *format, ...)
{
	char *path = FORMATTED();

	return root_is_foreign() ? resolve(path) : path;
}
