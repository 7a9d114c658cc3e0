// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <errno.h>
#include <linux/magic.h>
#include <search.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include "lib/alloc.h"
#include "lib/root.h"
#include "walk.h"

struct identity {
	dev_t device;
	ino_t inode;
};

static int compare_identities(const void *left, const void *right)
{
	const struct identity *a = left, *b = right;

	if (a->device != b->device)
		return a->device < b->device ? -1 : 1;
	return (a->inode > b->inode) - (a->inode < b->inode);
}

/* This is what ends a loop of links to folders. */
static bool is_new(struct walk *walk, const struct stat *st)
{
	struct identity *identity = xmalloc(sizeof(*identity)), **node;

	*identity = (struct identity){ st->st_dev, st->st_ino };
	node = must(tsearch(identity, &walk->seen, compare_identities));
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

static int is_child(const struct dirent *entry)
{
	return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static void walk_entry(struct walk *walk, const char *path, bool named);

/* @real is where @path lies on this machine. */
static int walk_folder(struct walk *walk, const char *path, const char *real)
{
	const char *slash = path[strlen(path) - 1] == '/' ? "" : "/";
	struct dirent **entries;
	int count, i;

	count = scandir(real, &entries, is_child, alphasort);
	if (count < 0)
		return -errno;

	for (i = 0; i < count; i++) {
		char *child = xasprintf("%s%s%s", path, slash, entries[i]->d_name);

		walk_entry(walk, child, false);
		free(child);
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
	walk->visit(walk->context, real, named, 0);
	return 0;
}

static void walk_entry(struct walk *walk, const char *path, bool named)
{
	char *real = walk->in_root ? root_path("%s", path) : xstrdup(path);
	int err = real ? enter(walk, path, real, named) : -ELOOP;

	if (err)
		walk->visit(walk->context, real ?: path, named, err);
	free(real);
}

void walk_path(struct walk *walk, const char *path)
{
	walk_entry(walk, path, true);
}

void walk_end(struct walk *walk)
{
	tdestroy(walk->seen, free);
	walk->seen = NULL;
}
