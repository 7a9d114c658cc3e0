/* SPDX-License-Identifier: GPL-2.0-only */
/* Every regular file under some paths, once each. Links to files are followed. */
#ifndef WALK_H
#define WALK_H

#include <stdbool.h>
#include <stddef.h>

struct walk {
	/*
	 * Called for each file with @err 0, and for whatever cannot be entered
	 * with -errno. @named is true for the very path that the walk began at.
	 */
	void (*visit)(void *context, const char *path, size_t size, bool named, int err);
	void *context;
	bool in_root;		/* the paths are the system tree's, as for root_path() */
	void *seen;
};

void walk_path(struct walk *walk, const char *path);
void free_walk(struct walk *walk);

#endif
