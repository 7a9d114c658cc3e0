// SPDX-License-Identifier: GPL-2.0-only
#include <pwd.h>
#include <stdio.h>

#include "lib/blob.h"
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

static void add_all(struct words *places, const char *base, const char * const *folders)
{
	for (; base && *folders; folders++)
		words_add(places, "%s/%s", base, *folders);
}

void usual_places(struct words *places)
{
	char *sudo_home __free(text) = sudo_user_home();

	add_all(places, "/lib/firmware", firmware_folders);
	add_all(places, "/usr/lib/firmware", firmware_folders);
	add_all(places, getenv("HOME"), home_folders);
	add_all(places, sudo_home, home_folders);
}
