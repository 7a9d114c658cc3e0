// SPDX-License-Identifier: GPL-2.0-only
#include <sched.h>
#include <sys/mount.h>

#include "backup.h"
#include "base/tree.h"
#include "boot/generator.h"
#include "boot/partitions.h"
#include "copy.h"
#include "lib/atomic.h"
#include "lib/output.h"
#include "stage.h"

/* Each file lies in it under its own path. The dot keeps it out of backup_list(). */
#define STAGE_FOLDER	BACKUP_FOLDER "/.stage"

int keep_mounts_private(void)
{
	return unshare(CLONE_NEWNS) || mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) ? -errno : 0;
}

/* The nearest folder above @path that holds one named EFI, or NULL. */
static char *efi_partition_of(const char *path)
{
	char *folder __free(text) = parent_of(path);

	if (is_word(folder, "/"))
		return NULL;
	return tree_has("%s/EFI", folder) ? xstrdup(folder) : efi_partition_of(folder);
}

/*
 * Hooks ask which file system the top of a partition is on, and GRUB's ask that of
 * the boot entries in a plain /boot. The stage would mislead them, so it covers neither.
 */
bool is_staged(const struct kernel *kernel, const struct image *image)
{
	char *partition __free(text) = efi_partition_of(image->path);
	char *folder __free(text) = parent_of(image->path);
	const struct owner *owner = image_owner(kernel, image);

	return owner && !owner->lists_digests && partition && !is_word(partition, folder);
}

static void add_folders(struct words *folders, struct words *entries, const char *image)
{
	char *partition __free(text) = efi_partition_of(image);
	char *folder __free(text) = parent_of(image);

	words_add_once(folders, folder);
	if (tree_has("%s/loader/entries", partition))
		words_add(entries, "%s/loader/entries", partition);
}

/* The boot entries come last, so that none is published before the files that it names. */
static void choose_folders(struct words *folders, const struct kernels *kernels)
{
	struct words entries __free(words) = {};
	const struct kernel *kernel;
	const struct image *image;
	const char *folder;

	for_each_kernel(kernel, kernels)
		for_each_image(image, kernel)
			if (is_staged(kernel, image))
				add_folders(folders, &entries, image->path);
	for_each_word(folder, &entries)
		words_add_once(folders, folder);
}

static char *staged(const char *path)
{
	return xasprintf(STAGE_FOLDER "%s", path);
}

/* The files in @folders, or with STAGE_FOLDER as @top those on the stage. */
static int list_all(struct words *files, const char *top, const struct words *folders)
{
	struct words closed __free(words) = {};
	const char *folder;

	for_each_word(folder, folders) {
		char *path __free(text) = xasprintf("%s%s", top, folder);

		list_files(files, &closed, path);
	}
	return closed.count ? -EIO : 0;
}

static int cover(const char *folder)
{
	char *copy __free(text) = staged(folder);
	char *source __free(text) = real_path(copy);
	char *target __free(text) = real_path(folder);

	return make_folder(source) ?: mount(source, target, NULL, MS_BIND, NULL) ? -errno : 0;
}

int stage_open(struct words *folders, const struct kernels *kernels)
{
	struct words wanted __free(words) = {};
	struct words files __free(words) = {};
	const char *path;
	int err;

	choose_folders(&wanted, kernels);
	if (!wanted.count)
		return 0;

	err = keep_mounts_private() ?: list_all(&files, "", &wanted);
	for_each_word(path, &files) {
		char *copy __free(text) = staged(path);

		err = err ?: copy_file(path, copy);
	}
	for_each_word(path, &wanted) {
		err = err ?: cover(path);
		if (!err)
			words_add(folders, "%s", path);
	}
	if (err)
		stage_close(folders);
	return err;
}

/* Backwards, since one may lie in another. */
void stage_close(const struct words *folders)
{
	size_t i = folders->count;

	while (i--) {
		char *real __free(text) = real_path(folders->word[i]);

		/* We would go on to take the stage for the real files. */
		if (umount2(real, MNT_DETACH))
			die("cannot uncover %s: %m", folders->word[i]);
	}
}

static int publish_file(const char *copy)
{
	const char *path = copy + strlen(STAGE_FOLDER);

	if (is_temporary(path) || compare_files(path, copy) == UNCHANGED)
		return 0;
	return replace_file(copy, path);
}

/* To FAT, names that differ only in case are one file, which we may just have published. */
static bool has_copy(const struct words *copies, const char *path)
{
	const char *copy;

	for_each_word(copy, copies)
		if (!strcasecmp(copy + strlen(STAGE_FOLDER), path))
			return true;
	return false;
}

/* Backwards, so that a boot entry goes before the files that it names. */
static int remove_unstaged(const struct words *files, const struct words *copies)
{
	size_t i = files->count;
	int err = 0;

	while (!err && i--) {
		char *folder __free(text) = parent_of(files->word[i]);

		if (has_copy(copies, files->word[i]))
			continue;
		remove_file(files->word[i]);
		err = flush_file(folder);
	}
	return err;
}

int stage_publish(const struct words *folders)
{
	struct words copies __free(words) = {};
	struct words files __free(words) = {};
	int err = list_all(&files, "", folders) ?: list_all(&copies, STAGE_FOLDER, folders);
	const char *copy;

	for_each_word(copy, &copies)
		err = err ?: publish_file(copy);
	return err ?: remove_unstaged(&files, &copies);
}
