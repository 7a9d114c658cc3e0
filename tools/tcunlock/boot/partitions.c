// SPDX-License-Identifier: GPL-2.0-only
#include <fts.h>
#include <mntent.h>
#include <stdio.h>

#include "image.h"
#include "lib/root.h"
#include "lib/tree.h"
#include "partitions.h"

#define MACHINE_ID_LENGTH	32
#define SNAPSHOTS		"/.snapshots/"
#define UNIFIED_IMAGES		"*/@(EFI/Linux|limine_history)/*.efi*"

/* No distribution's command rebuilds these, and the usual boot entry starts none of them. */
static const char * const spare_names[] = {
	"*@(.bak|.backup|.old|.old-dkms|.orig|~|.iso)",
	"*[-/]0-rescue[-/.]*",		/* Fedora */
	"*kdump*",			/* for the kernel that saves a crash dump */
	"*/EFI/Recovery-*",		/* Pop!_OS */
	"*/limine_history/*",		/* Limine's snapshots */
};

/* What tells this system's files from those of its snapshots and its neighbours. */
struct identity {
	char *machine, *token;
	char *snapshot;		/* the running one, as SNAPSHOTS "N/"; or NULL */
	struct words entries;	/* the text of each boot entry */
};

static int by_name(const FTSENT **left, const FTSENT **right)
{
	return strcmp((*left)->fts_name, (*right)->fts_name);
}

void list_files(struct words *files, struct words *closed, const char *folder)
{
	char *real __free(text) = root_path("%s", folder);
	char * const start[] = { real, NULL };
	FTSENT *entry;
	FTS *walk;

	if (!real)
		return;
	walk = must(fts_open(start, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name));
	while ((entry = fts_read(walk))) {
		const char *below = entry->fts_path + strlen(real);

		if (entry->fts_level && matches(entry->fts_name, "@(.*|lost+found)"))
			fts_set(walk, entry, FTS_SKIP);
		else if (entry->fts_info == FTS_F)
			words_add(files, "%s%s", folder, below);
		else if (entry->fts_errno && entry->fts_errno != ENOENT)
			words_add(closed, "%s%s", folder, below);
	}
	fts_close(walk);
}

static FILE *open_mounts(const char *table)
{
	char *real __free(text) = root_path("%s", table);

	return real ? setmntent(real, "re") : NULL;
}

/* The partitions that fstab has in the usual places, and EFI partitions in others. */
static void list_partitions(struct words *folders)
{
	FILE *table = open_mounts("/etc/fstab");
	const struct mntent *mount;

	while (table && (mount = getmntent(table))) {
		struct words parts __free(words) = {};
		char *folder __free(text) = NULL;

		words_cut(&parts, mount->mnt_dir, "/");
		folder = words_join(&parts, "/");
		if (matches(folder, "@(boot|efi|boot/efi)") ||
		    (is_word(mount->mnt_type, "vfat") && matches(folder, "*@(boot|efi|EFI|esp)*")))
			words_add(folders, "/%s", folder);
	}
	if (table)
		endmntent(table);
}

static char *running_snapshot(void)
{
	FILE *table = open_mounts("/proc/mounts");
	const struct mntent *mount;
	char *snapshot = NULL;

	while (table && !snapshot && (mount = getmntent(table))) {
		const char *start = strstr(mount->mnt_opts, SNAPSHOTS);

		if (start && is_word(mount->mnt_dir, "/"))
			snapshot = xasprintf(SNAPSHOTS "%lu/",
					     strtoul(start + strlen(SNAPSHOTS), NULL, 10));
	}
	if (table)
		endmntent(table);
	return snapshot;
}

static void identify(struct identity *self, const struct words *paths)
{
	const char *path;

	self->machine = tree_line("/etc/machine-id");
	self->token = tree_line("/etc/kernel/entry-token");
	self->snapshot = running_snapshot();
	for_each_word(path, paths) {
		char *text __free(text) = NULL;

		if (self->snapshot && matches(path, "*/loader/entries/*.conf"))
			text = tree_text("%s", path);
		if (text)
			words_add(&self->entries, "%s", text);
	}
}

static void free_identity(struct identity *self)
{
	free(self->machine);
	free(self->token);
	free(self->snapshot);
	free_words(&self->entries);
}

/* Systems that share a partition start the name of a folder or a file with their machine id. */
static bool is_neighbours(const struct identity *self, const char *path)
{
	while (self->machine && (path = strchr(path, '/'))) {
		char *id __free(text) = must(strndup(++path, MACHINE_ID_LENGTH));

		if (strspn(path, "0123456789abcdef") == MACHINE_ID_LENGTH)
			return !is_word(self->machine, id) && !is_word(self->token, id);
	}
	return false;
}

/* Whether boot entries name the file, and all of them start some other snapshot. */
static bool is_snapshots(const struct identity *self, const char *path)
{
	bool is_named = false;
	const char *entry;

	for_each_word(entry, &self->entries) {
		if (!strstr(entry, strrchr(path, '/')))
			continue;
		if (!strstr(entry, SNAPSHOTS) || strstr(entry, self->snapshot))
			return false;
		is_named = true;
	}
	return is_named;
}

static bool is_spare(const struct identity *self, const char *path)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(spare_names); i++)
		if (matches(path, spare_names[i]))
			return true;
	return is_neighbours(self, path) || is_snapshots(self, path);
}

void boot_files_find(struct words *current, struct unchecked *unchecked)
{
	struct identity self __free(identity) = {};
	struct words partitions __free(words) = {};
	struct words paths __free(words) = {};
	const char *path;

	list_files(&paths, &unchecked->unreadable, "/boot");
	list_files(&paths, &unchecked->unreadable, "/efi");

	list_partitions(&partitions);
	for_each_word(path, &partitions) {
		struct words inside __free(words) = {};

		/* A folder with nothing mounted on it is empty, but for other mount points. */
		list_files(&inside, &inside, path);
		if (!inside.count)
			words_add(&unchecked->unmounted, "%s", path);
		else if (!matches(path, "/@(boot|efi)?(/*)"))
			list_files(&paths, &unchecked->unreadable, path);
	}

	identify(&self, &paths);
	for_each_word(path, &paths) {
		if (!is_spare(&self, path))
			words_add(current, "%s", path);
		else if (is_image_name(path) || matches(path, UNIFIED_IMAGES))
			words_add(&unchecked->spare, "%s", path);
	}
}

void free_unchecked(struct unchecked *unchecked)
{
	free_words(&unchecked->unreadable);
	free_words(&unchecked->unmounted);
	free_words(&unchecked->spare);
}

bool has_hidden_copies(void)
{
	char *first __free(text) = tree_line("/etc/kernel/proxmox-boot-uuids");

	return first;
}
