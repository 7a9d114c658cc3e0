// SPDX-License-Identifier: GPL-2.0-only
#include <pwd.h>
#include <stdio.h>

#include "lib/alloc.h"
#include "lib/blob.h"
#include "lib/cleanup.h"
#include "lib/root.h"
#include "logic/pins.h"
#include "places.h"

/* Ours too: Ampere and Ada share a GSP image. */
static const char * const firmware_folders[] = {
	"nvidia", "gpu-unlock", "turing-unlock", TCU_FIRMWARE_DIR, NULL
};

/* Where the publishers' "make assets" writes. */
static const char * const home_folders[] = {
	".cache/gpu-unlock/assets", ".cache/turing-unlock/assets", NULL
};

/* getpwnam() knows only this machine's users. */
static const struct passwd *user_in_tree(const char *user)
{
	char *path __free(text) = root_path("/etc/passwd");
	const struct passwd *entry;
	size_t size;
	FILE *file = path ? fdopen(blob_open(path, &size), "r") : NULL;

	if (!file)
		return NULL;
	do {
		entry = fgetpwent(file);
	} while (entry && strcmp(entry->pw_name, user) != 0);
	fclose(file);
	return entry;
}

char *sudo_user_home(void)
{
	const char *user = getenv("SUDO_USER");
	const struct passwd *entry;

	if (!user)
		return NULL;
	entry = (root_is_foreign() ? user_in_tree(user) : NULL) ?: getpwnam(user);
	return entry ? xstrdup(entry->pw_dir) : NULL;
}

static void visit_all(visit_place_t visit, void *context, const char *base,
		      const char * const *folders)
{
	for (; base && *folders; folders++) {
		char *path = xasprintf("%s/%s", base, *folders);

		visit(context, path);
		free(path);
	}
}

void visit_usual_places(visit_place_t visit, void *context)
{
	char *sudo_home = sudo_user_home();

	visit_all(visit, context, "/lib/firmware", firmware_folders);
	visit_all(visit, context, "/usr/lib/firmware", firmware_folders);
	visit_all(visit, context, getenv("HOME"), home_folders);
	visit_all(visit, context, sudo_home, home_folders);
	free(sudo_home);
}
