// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "backup.h"
#include "base/tree.h"
#include "boot/partitions.h"
#include "copy.h"
#include "lib/atomic.h"
#include "lib/output.h"

/* The backup has this name while it is being made or removed, and is then worth nothing. */
#define PARTIAL_FOLDER	BACKUP_FOLDER ".partial"
#define OPEN_FOLDERS	16

char *saved_as(const char *path)
{
	return xasprintf(BACKUP_FOLDER "%s", path);
}

static int remove_entry(const char *path, const struct stat *st __always_unused,
			int kind __always_unused, struct FTW *place __always_unused)
{
	return remove(path);
}

static void remove_partial(void)
{
	char *partial __free(text) = real_path(PARTIAL_FOLDER);

	nftw(partial, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static int rename_folder(const char *old_name, const char *new_name)
{
	char *from __free(text) = real_path(old_name);
	char *to __free(text) = real_path(new_name);

	return rename(from, to) ? -errno : flush_file(new_name);
}

bool backup_exists(void)
{
	return tree_has(BACKUP_FOLDER);
}

int backup_make(const struct words *paths)
{
	char *partial __free(text) = real_path(PARTIAL_FOLDER);
	const char *path;
	int err;

	remove_partial();

	/* An image may hold the keys of a disk. */
	err = make_folder(partial);
	if (!err && chmod(partial, 0700))
		err = -errno;
	for_each_word(path, paths) {
		char *copy __free(text) = xasprintf(PARTIAL_FOLDER "%s", path);

		err = err ?: copy_file(path, copy);
	}
	err = err ?: rename_folder(PARTIAL_FOLDER, BACKUP_FOLDER);
	if (err)
		backup_remove();
	return err;
}

void backup_remove(void)
{
	int err;

	remove_partial();
	if (!backup_exists())
		return;
	err = rename_folder(BACKUP_FOLDER, PARTIAL_FOLDER);
	if (err)
		complain("cannot remove %s: %s", BACKUP_FOLDER, strerror(-err));
	remove_partial();
}

int backup_lock(void)
{
	char *real __free(text) = real_path(BACKUP_FOLDER "/.lock");
	int fd = open(real, O_RDONLY | O_CREAT | O_CLOEXEC, 0400);

	if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) {
		caution("waiting for an earlier rebuild of the initramfs to finish");
		flock(fd, LOCK_EX);
	}
	return fd;
}

void backup_list(struct words *paths)
{
	struct words copies __free(words) = {};
	const char *path;

	/* A folder that cannot be listed then passes for a file that cannot be put back. */
	list_files(&copies, &copies, BACKUP_FOLDER);
	for_each_word(path, &copies)
		words_add(paths, "%s", path + strlen(BACKUP_FOLDER));
}

static off_t size_of(const char *path)
{
	char *real __free(text) = real_path(path);
	struct stat st;

	return stat(real, &st) ? 0 : st.st_size;
}

static bool put_back(const char *path)
{
	char *saved __free(text) = saved_as(path);
	int err;

	if (compare_files(saved, path) == UNCHANGED)
		return true;
	caution("putting the old %s back", path);

	/* What is there now may well boot, but a boot partition may have no room for both. */
	err = replace_file(saved, path) ? copy_file(saved, path) : 0;
	if (err)
		complain("cannot put the old %s back: %s", path, strerror(-err));
	return !err;
}

/* Those that have grown go first, since they have taken the room that the others need. */
bool backup_restore(const struct words *paths)
{
	struct words rest __free(words) = {};
	const char *path;
	bool good = true;

	for_each_word(path, paths) {
		char *saved __free(text) = saved_as(path);

		if (size_of(path) > size_of(saved))
			good &= put_back(path);
		else
			words_add(&rest, "%s", path);
	}
	for_each_word(path, &rest)
		good &= put_back(path);
	return good;
}
