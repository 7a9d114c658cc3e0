// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "lib/message.h"
#include "lib/root.h"
#include "lib/words.h"
#include "lock.h"

static int fd, depth;

/*
 * On a folder, so that there is no lock file to leave behind. A generator inherits it, so that
 * if we are killed, the next command does not judge an image that is still being written.
 */
void lock_take(void)
{
	char *etc __free(text) = root_path("/etc");

	if (depth++)
		return;
	fd = etc ? open(etc, O_RDONLY | O_DIRECTORY) : -1;
	if (fd < 0 || access(etc, W_OK))
		die("cannot change %s: %s%s", etc ?: "/etc", strerror(errno),
		    errno == EACCES ? " (run this as root)" : "");
	if (!flock(fd, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK)
		return;
	caution("waiting for another tcunlock command to finish");
	flock(fd, LOCK_EX);
}

void lock_release(void)
{
	if (!--depth)
		close(fd);
}
