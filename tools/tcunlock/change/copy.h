/* SPDX-License-Identifier: GPL-2.0-only */
/* Copying and comparing large files of the system tree. An int that is returned is 0 or -errno. */
#ifndef COPY_H
#define COPY_H

#include "lib/words.h"

enum change { UNCHANGED, CHANGED, CUT_SHORT, GONE };

/* As root_path(), but a link loop ends the program. */
char *real_path(const char *path);

/* How the file at @now differs from the one at @old. GONE if either cannot be read. */
enum change compare_files(const char *old, const char *now);

/* Copy in place, with the mode and any missing folders, and wait until that is on the disk. */
int copy_file(const char *from, const char *to);

/* The same through a draft, so that @to is whole at every moment. It needs room for both. */
int replace_file(const char *from, const char *to);

/* Flush the draft of @path, and give it that name and the mode of @model. */
int publish_draft(const char *path, const char *model);

void remove_file(const char *path);

/* Wait until a file or a folder, and its name, are on the disk. */
int flush_file(const char *path);

#endif
