/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What earlier runs have learnt of large files, so that one that has not changed is not read
 * again. The memo is only ever a saving: without it, every answer is the same.
 */
#ifndef MEMO_H
#define MEMO_H

#include <jansson.h>

/* What was noted of the file at @path of the system tree, or NULL. The memo keeps it. */
json_t *memo_recall(const char *path);

/* After memo_recall() has given NULL and the file has been read. It takes over @facts. */
void memo_note(const char *path, json_t *facts);

/* Both do nothing if we may not write there. */
void memo_save(void);
void memo_erase(void);

#endif
