/* SPDX-License-Identifier: GPL-2.0-only */
/* The files of the system tree. Every path here is the tree's own, as for root_path(). */
#ifndef TREE_H
#define TREE_H

#include "blob.h"
#include "words.h"

#define BYTE_ORDER_MARK	"\xef\xbb\xbf"

__printf(1, 2) bool tree_has(const char *format, ...);
int tree_load(struct blob *blob, const char *path, size_t limit);

/* As write_atomically(). Returns 0 or -errno. */
int tree_write(const char *folder, const char *name, const char *text);

/* The text in @blob, which it takes over, without carriage returns or a byte order mark. */
char *text_from_blob(struct blob *blob);

/* The same of a file. NULL if it cannot be read. */
__printf(1, 2) char *tree_text(const char *format, ...);

/* The first line of one. NULL if that is empty, too. */
__printf(1, 2) char *tree_line(const char *format, ...);

/* Add the lines that are not empty. A file that cannot be read has none. */
void tree_lines(struct words *lines, const char *path);

/* Set @value to the words of a shell script's last NAME=, if it has one. Nothing is expanded. */
void tree_assign(struct words *value, const char *path, const char *name);

/* Remove a file, and each folder below @top that this leaves empty. Returns 0 or -errno. */
int tree_remove(const char *path, const char *top);

/* Add the paths that match a shell pattern, in order. Its last part must have a wildcard. */
__printf(2, 3) void tree_glob(struct words *paths, const char *format, ...);

#endif
