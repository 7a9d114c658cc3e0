// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "alloc.h"
#include "atomic.h"
#include "cleanup.h"

char *parent_of(const char *path)
{
	return xasprintf("%.*s", (int)(strrchr(path, '/') - path) ?: 1, path);
}

#define FILE_MODE	0644
#define FOLDER_MODE	0755

/* NAME is written as .NAME.partial-XXXXXX, which its writer keeps locked. */
#define PARTIAL		".%s.partial-"

int sync_path(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC), err;

	if (fd < 0)
		return -errno;
	/* EINVAL: this file system has no way to sync a folder. */
	err = fsync(fd) && errno != EINVAL ? -errno : 0;
	close(fd);
	return err;
}

int make_folder(const char *path)
{
	char *parent __free(text) = NULL;
	int err;

	if (!access(path, F_OK))
		return 0;
	if (errno != ENOENT)
		return -errno;

	parent = parent_of(path);
	err = make_folder(parent);
	if (!err && (mkdir(path, FOLDER_MODE) || chmod(path, FOLDER_MODE)) && errno != EEXIST)
		err = -errno;
	return err ?: sync_path(parent);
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

static void remove_if_abandoned(int folder, const char *name)
{
	int fd = openat(folder, name, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);

	if (fd < 0)
		return;
	if (!flock(fd, LOCK_EX | LOCK_NB))
		unlinkat(folder, name, 0);
	close(fd);
}

/* After SIGKILL or a power cut, only the next writer can clear up. */
static void remove_leftovers(const char *folder, const char *name)
{
	char *prefix __free(text) = xasprintf(PARTIAL, name);
	DIR *dir = opendir(folder);
	const struct dirent *entry;

	while (dir && (entry = readdir(dir)))
		if (!strncmp(entry->d_name, prefix, strlen(prefix)))
			remove_if_abandoned(dirfd(dir), entry->d_name);
	if (dir)
		closedir(dir);
}

static int write_and_rename(char *template, const char *path, const struct blob *contents)
{
	int fd = mkostemp(template, O_CLOEXEC), err;

	if (fd < 0)
		return -errno;
	/* Where there are no locks, nothing is taken for abandoned either. */
	flock(fd, LOCK_EX | LOCK_NB);
	err = fill(fd, contents);
	if (!err && rename(template, path))
		err = -errno;
	if (err)
		unlink(template);
	close(fd);
	return err;
}

int write_atomically(const char *folder, const char *name, const struct blob *contents)
{
	char *template __free(text) = xasprintf("%s/" PARTIAL "XXXXXX", folder, name);
	char *path __free(text) = xasprintf("%s/%s", folder, name);
	sigset_t all, before;
	int err;

	remove_leftovers(folder, name);

	/* Ctrl-C waits, and a file size limit is an error: neither leaves 80 MB of litter. */
	signal(SIGXFSZ, SIG_IGN);
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	err = make_folder(folder) ?: write_and_rename(template, path, contents);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return err ?: sync_path(folder);
}
