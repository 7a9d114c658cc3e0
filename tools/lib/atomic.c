// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "alloc.h"
#include "atomic.h"

#define FILE_MODE	0644
#define FOLDER_MODE	0755

static int sync_folder(const char *path)
{
	int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC), err;

	if (fd < 0)
		return -errno;
	/* EINVAL: this file system has no way to sync a folder. */
	err = fsync(fd) && errno != EINVAL ? -errno : 0;
	close(fd);
	return err;
}

/* @path is absolute. */
static int make_folder(const char *path)
{
	char *parent;
	int err;

	if (!access(path, F_OK))
		return 0;
	if (errno != ENOENT)
		return -errno;

	parent = xasprintf("%.*s", (int)(strrchr(path, '/') - path) ?: 1, path);
	err = make_folder(parent);
	if (!err && (mkdir(path, FOLDER_MODE) || chmod(path, FOLDER_MODE)) && errno != EEXIST)
		err = -errno;
	if (!err)
		err = sync_folder(parent);
	free(parent);
	return err;
}

static int fill(int fd, const struct blob *contents)
{
	size_t done = 0;

	while (done < contents->size) {
		ssize_t written = write(fd, contents->data + done, contents->size - done);

		if (written < 0)
			return -errno;
		done += written;
	}
	return fchmod(fd, FILE_MODE) || fsync(fd) ? -errno : 0;
}

static int write_and_rename(char *template, const char *path, const struct blob *contents)
{
	int fd = mkostemp(template, O_CLOEXEC), err;

	if (fd < 0)
		return -errno;
	err = fill(fd, contents);
	if (close(fd) && !err)
		err = -errno;
	if (!err && rename(template, path))
		err = -errno;
	if (err)
		unlink(template);
	return err;
}

int write_atomically(const char *folder, const char *name, const struct blob *contents)
{
	char *template = xasprintf("%s/.%s.XXXXXX", folder, name);
	char *path = xasprintf("%s/%s", folder, name);
	sigset_t all, before;
	int err;

	/* Ctrl-C waits, and a file size limit is an error: neither leaves 80 MB of litter. */
	signal(SIGXFSZ, SIG_IGN);
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	err = make_folder(folder) ?: write_and_rename(template, path, contents);
	sigprocmask(SIG_SETMASK, &before, NULL);

	free(path);
	free(template);
	return err ?: sync_folder(folder);
}
