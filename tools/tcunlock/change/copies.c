// SPDX-License-Identifier: GPL-2.0-only
#include <sys/stat.h>
#include <unistd.h>

#include "boot/partitions.h"
#include "copies.h"
#include "lib/atomic.h"
#include "lib/root.h"
#include "lib/shell.h"
#include "lib/tree.h"

enum need { NOT_NEEDED, NEEDED, CANNOT_TELL };

/* Under its kernel's release, since a name such as Arch's passes from one kernel to the next. */
static char *copy_of(const struct kernel *kernel, const char *path)
{
	return xasprintf(COPIES_FOLDER "/%s%s", kernel->release, path);
}

static const char *original_of(const char *copy)
{
	return strchrnul(copy + strlen(COPIES_FOLDER "/"), '/');
}

/* An image may hold the keys of a disk, so the folder is closed before anything is in it. */
int copy_keep(const struct kernel *kernel, const char *path)
{
	char *copy __free(text) = copy_of(kernel, path);
	char *real __free(text) = root_path("%s", copy);
	char *top __free(text) = root_path(COPIES_FOLDER);
	char *folder __free(text) = real ? parent_of(real) : NULL;
	struct blob contents = {};
	int err = top && real ? make_folder(top) : -ELOOP;

	if (!err && chmod(top, 0700))
		err = -errno;
	err = err ?: tree_load(&contents, path, SZ_1G);
	err = err ?: write_atomically(folder, basename(real), &contents);
	if (!err && chmod(real, 0600))
		err = -errno;
	blob_free(&contents);
	return err;
}

/* Some generators name an image by its digest, or count its boots in its name. */
static bool has_successor(const struct kernel *kernel, const char *path)
{
	char *folder __free(text) = parent_of(path);
	const struct image *image;

	for_each_image(image, kernel) {
		char *its_folder __free(text) = parent_of(image->path);
		char *copy __free(text) = copy_of(kernel, image->path);

		if (!image->error && !strcmp(its_folder, folder) && !tree_has("%s", copy))
			return true;
	}
	return false;
}

static enum need need_for(const struct system *system, const char *copy)
{
	const char *path = original_of(copy), *partition;

	char *folder __free(text) = must(strndup(copy, path - copy));
	const struct kernel *kernel = kernel_named(&system->kernels, basename(folder));
	struct image image __free(image) = {};

	if (!kernel)
		return NOT_NEEDED;
	for_each_word(partition, &system->unchecked.unmounted)
		if (!strncmp(path, partition, strlen(partition)))
			return CANNOT_TELL;

	image_read(&image, path);
	if (!image.error || (image.error == -ENOENT && has_successor(kernel, path)))
		return NOT_NEEDED;
	return NEEDED;
}

/* Only root may look. Anyone else is still told of the damaged image itself. */
static void list_copies(struct words *copies)
{
	struct words closed __free(words) = {};

	list_files(copies, &closed, COPIES_FOLDER);
}

void copies_drop(const struct system *system)
{
	struct words copies __free(words) = {};
	struct words spent __free(words) = {};
	const char *copy;

	/* All are judged first, or an image whose copy has gone would pass for a successor. */
	list_copies(&copies);
	for_each_word(copy, &copies)
		if (need_for(system, copy) == NOT_NEEDED)
			words_add(&spent, "%s", copy);

	/* What we read back may have come from memory. */
	if (spent.count)
		sync();
	for_each_word(copy, &spent)
		tree_remove(copy, "/var/lib");
}

void copies_needed(struct words *paths, struct words *commands, const struct system *system)
{
	struct words copies __free(words) = {};
	const char *copy;

	list_copies(&copies);
	for_each_word(copy, &copies) {
		char *from __free(text) = shell_quote(copy);
		char *to __free(text) = shell_quote(original_of(copy));

		if (need_for(system, copy) != NEEDED)
			continue;
		words_add(paths, "%s", original_of(copy));
		words_add(commands, "sudo cp %s %s && sync", from, to);
	}
}
