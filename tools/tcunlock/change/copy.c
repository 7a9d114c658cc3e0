// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/root.h"
#include "boot/partitions.h"
#include "copy.h"
#include "lib/atomic.h"
#include "lib/output.h"

char *real_path(const char *path)
{
	char *real = root_path("%s", path);

	if (!real)
		die("%s: %s", path, strerror(ELOOP));
	return real;
}

static enum change compare(FILE *old, FILE *now)
{
	char old_piece[SZ_64K], new_piece[SZ_64K];
	size_t old_size, new_size;

	do {
		old_size = fread(old_piece, 1, sizeof(old_piece), old);
		new_size = fread(new_piece, 1, sizeof(new_piece), now);
		if (new_size > old_size || memcmp(old_piece, new_piece, new_size) != 0)
			return CHANGED;
	} while (new_size == sizeof(new_piece));

	if (new_size == old_size)
		return UNCHANGED;
	/* Text, such as a menu, may have lost its last lines on purpose. */
	return !ftell(now) || memchr(old_piece, '\0', old_size) ? CUT_SHORT : CHANGED;
}

static FILE *open_file(const char *path)
{
	char *real __free(text) = real_path(path);

	return fopen(real, "re");
}

enum change compare_files(const char *old, const char *now)
{
	FILE *first = open_file(old), *second = open_file(now);
	enum change change = first && second ? compare(first, second) : GONE;

	if (first)
		fclose(first);
	if (second)
		fclose(second);
	return change;
}

static int pour(int out, int in)
{
	ssize_t sent;

	do {
		sent = sendfile(out, in, NULL, SZ_1G);
	} while (sent > 0);
	return sent ? -errno : 0;
}

int copy_file(const char *from, const char *to)
{
	char *source __free(text) = real_path(from);
	char *target __free(text) = real_path(to);
	char *parent __free(text) = parent_of(target);
	int in, out, err = make_folder(parent);
	struct stat st;

	if (err)
		return err;
	if (stat(source, &st))
		return -errno;
	in = open(source, O_RDONLY | O_CLOEXEC);
	if (in < 0)
		return -errno;

	out = open(target, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	if (out >= 0) {
		/* FAT has no modes, and may refuse. */
		fchmod(out, st.st_mode & ALLPERMS);
		err = pour(out, in);
		close(out);
	} else {
		err = -errno;
	}
	close(in);
	return err ?: flush_file(to);
}

int replace_file(const char *from, const char *to)
{
	char *draft __free(text) = xasprintf("%s" DRAFT_SUFFIX, to);
	int err = copy_file(from, draft) ?: publish_draft(to, from);

	if (err)
		remove_file(draft);
	return err;
}

int publish_draft(const char *path, const char *model)
{
	char *real_model __free(text) = real_path(model);
	char *real __free(text) = real_path(path);
	char *draft __free(text) = xasprintf("%s" DRAFT_SUFFIX, real);
	struct stat st;

	if (!stat(real_model, &st))
		chmod(draft, st.st_mode & ALLPERMS);
	return sync_path(draft) ?: rename(draft, real) ? -errno : flush_file(path);
}

void remove_file(const char *path)
{
	char *real __free(text) = real_path(path);

	unlink(real);
}

int flush_file(const char *path)
{
	char *real __free(text) = real_path(path);
	char *parent __free(text) = parent_of(real);

	return sync_path(real) ?: sync_path(parent);
}
