// SPDX-License-Identifier: GPL-2.0-only
#include "lib/tree.h"
#include "modprobe.h"
#include "modules_dep.h"

void modules_dep_read(struct words *paths, const char *folder)
{
	char *text __free(text) = tree_text("%s/modules.dep", folder);
	char *rest = text;
	const char *line;

	while ((line = strsep(&rest, "\n")))
		if (names_our_modules(line))
			words_add(paths, "%s/%.*s", *line == '/' ? "" : folder,
				  (int)strcspn(line, ":"), line);
}

const char *module_path_find(const struct words *paths, const char *pattern)
{
	const char *path;

	for_each_word(path, paths) {
		char *name __free(text) = module_name(path);

		if (matches(name, pattern))
			break;
	}
	return path;
}
