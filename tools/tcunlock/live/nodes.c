// SPDX-License-Identifier: GPL-2.0-only
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "lib/root.h"
#include "lib/run.h"
#include "lib/shell.h"
#include "lib/tree.h"
#include "nodes.h"

void driver_majors(struct words *lines)
{
	struct words all __free(words) = {};
	const char *line;

	tree_lines(&all, "/proc/devices");
	for_each_word(line, &all)
		if (matches(line, "*( )+([0-9]) @(nvidia*|gdrdrv)"))
			words_add(lines, "%s", line + strspn(line, " "));
}

static void add_node(struct words *nodes, const char *path, const struct words *majors)
{
	char *real __free(text) = root_path("%s", path);
	char *pattern __free(text) = NULL;
	const char *line;
	struct stat node;

	if (!real || lstat(real, &node) || !S_ISCHR(node.st_mode))
		return;
	pattern = xasprintf("%u *", major(node.st_rdev));
	line = words_find(majors, pattern);
	if (line)
		words_add(nodes, "%s %u %o %u:%u %s", strchr(line, ' ') + 1, minor(node.st_rdev),
			  node.st_mode & ACCESSPERMS, node.st_uid, node.st_gid, path);
}

void nodes_list(struct words *nodes)
{
	struct words majors __free(words) = {};
	struct words paths __free(words) = {};
	const char *path;

	driver_majors(&majors);
	tree_glob(&paths, "/dev/nvidia*");
	tree_glob(&paths, "/dev/nvidia*/*");
	tree_glob(&paths, "/dev/gdrdrv*");
	for_each_word(path, &paths)
		add_node(nodes, path, &majors);
}

static bool majors_have_moved(const struct words *before)
{
	struct words now __free(words) = {};
	const char *line;

	driver_majors(&now);
	for_each_word(line, before)
		if (!words_has(&now, line))
			return true;
	return false;
}

void nodes_remark_on_containers(struct words *remarks, const struct words *before)
{
	struct words files __free(words) = {};
	const char *file;

	if (!majors_have_moved(before))
		return;
	tree_glob(&files, "/etc/cdi/nvidia*");
	tree_glob(&files, "/run/cdi/nvidia*");
	for_each_word(file, &files) {
		char *quoted __free(text) = shell_quote(file);

		words_add(remarks,
			  "The driver has new device numbers, so containers need a new %s.", file);
		if (has_program("nvidia-ctk"))
			words_add(remarks, "    sudo nvidia-ctk cdi generate --output=%s", quoted);
	}
}
