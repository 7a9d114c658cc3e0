// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <errno.h>
#include <linux/magic.h>
#include <search.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include "lib/root.h"
#include "lib/words.h"
#include "walk.h"

/* linux-firmware has each file under many names, and /lib may be /usr/lib. */
static bool is_new(struct walk *walk, const struct stat *st)
{
	char *identity = xasprintf("%lx:%lx", st->st_dev, st->st_ino);
	char **node = must(tsearch(identity, &walk->seen, (comparison_fn_t)strcmp));

	if (*node == identity)
		return true;
	free(identity);
	return false;
}

/* A stray link can lead here, where files look regular but a read may wake a device. */
static bool is_kernel_interface(const char *path)
{
	struct statfs fs;

	return !statfs(path, &fs) &&
	       (fs.f_type == SYSFS_MAGIC || fs.f_type == PROC_SUPER_MAGIC ||
		fs.f_type == DEBUGFS_MAGIC || fs.f_type == TRACEFS_MAGIC);
}

static void walk_entry(struct walk *walk, const char *path, bool named);

/* @real is where @path lies on this machine. */
static int walk_folder(struct walk *walk, const char *path, const char *real)
{
	const char *slash = path[strlen(path) - 1] == '/' ? "" : "/";
	struct dirent **entries;
	int count, i;

	count = scandir(real, &entries, NULL, alphasort);
	if (count < 0)
		return -errno;

	for (i = 0; i < count; i++) {
		char *child __free(text) = xasprintf("%s%s%s", path, slash, entries[i]->d_name);

		if (!matches(entries[i]->d_name, ".?(.)"))
			walk_entry(walk, child, false);
		free(entries[i]);
	}
	free(entries);
	return 0;
}

/* In an owner's folder, one may lead anywhere: a Wine prefix has a link to the root. */
static bool is_link_to_folder(const char *path, const struct stat *target)
{
	struct stat st;

	return S_ISDIR(target->st_mode) && !lstat(path, &st) && S_ISLNK(st.st_mode);
}

static int enter(struct walk *walk, const char *path, const char *real, bool named)
{
	struct stat st;

	if (stat(real, &st))
		return -errno;
	if ((!S_ISREG(st.st_mode) && !S_ISDIR(st.st_mode)) || is_kernel_interface(real))
		return -ENODEV;
	if ((!named && is_link_to_folder(real, &st)) || !is_new(walk, &st))
		return 0;

	if (S_ISDIR(st.st_mode))
		return walk_folder(walk, path, real);
	walk->visit(walk->context, real, st.st_size, named, 0);
	return 0;
}

static void walk_entry(struct walk *walk, const char *path, bool named)
{
	char *real __free(text) = walk->in_root ? root_path("%s", path) : xstrdup(path);
	int err = real ? enter(walk, path, real, named) : -ELOOP;

	if (err)
		walk->visit(walk->context, real ?: path, 0, named, err);
}

void walk_path(struct walk *walk, const char *path)
{
	walk_entry(walk, path, true);
}

void free_walk(struct walk *walk)
{
	tdestroy(walk->seen, free);
}
