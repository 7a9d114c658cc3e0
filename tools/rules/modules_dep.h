/* SPDX-License-Identifier: GPL-2.0-only */
/* A kernel's modules, by its modules.dep: modprobe finds none that is not in that file. */
#ifndef MODULES_DEP_H
#define MODULES_DEP_H

#include "lib/words.h"

/* Of a kernel's thousands of modules, only NVIDIA's and the unlockers concern us. */
static inline bool names_our_modules(const char *text)
{
	return strstr(text, "nvidia") || strstr(text, "unlock");
}

/* Add the path of each such module of the kernel in @folder, and of each that needs one. */
void modules_dep_read(struct words *paths, const char *folder);

/* The first of @paths whose module's name matches @pattern, or NULL. */
const char *module_path_find(const struct words *paths, const char *pattern);

#endif
