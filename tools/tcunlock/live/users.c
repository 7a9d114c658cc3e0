// SPDX-License-Identifier: GPL-2.0-only
/*
 * A device file is known by its numbers, not by its name, since a container has nodes of its
 * own. A mapping holds the driver as an open file does, even after the file is closed.
 */
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "cgroup.h"
#include "host/child.h"
#include "lib/root.h"
#include "lib/tree.h"
#include "nodes.h"
#include "users.h"

/* They keep no work of the owner's, so a restart loses nothing. */
#define HELPER_UNITS	"@(nvidia-@(persistenced|powerd|dcgm|dcgm-exporter)|dcgm).service"

/* NVIDIA's X driver does not always open a screen's device file, so X is known by name. */
#define X_SERVERS	"@(X|Xorg|Xorg.bin|Xwayland)"

/* logind opens the screens for a desktop, and process 1 keeps them for logind. */
#define DESKTOP_AIDES	"systemd?(-logind)"

/* Patterns for "MAJOR:MINOR". */
struct devices {
	struct words all;
	struct words screens;
};

enum use { USES_NOTHING, USES_DRIVER, USES_SCREEN };

static bool is_below_driver(const char *path, const struct cards *cards)
{
	const struct pci_card *card;

	for_each_card(card, cards)
		if (is_word(card->driver, "nvidia") && strstr(path, card->address))
			return true;
	return false;
}

/* The driver's own, and those that it has registered with the kernel's DRM, fbdev and I2C. */
static void list_devices(struct devices *devices, const struct cards *cards)
{
	struct words majors __free(words) = {};
	struct words links __free(words) = {};
	const char *line, *link;

	driver_majors(&majors);
	for_each_word(line, &majors)
		words_add(&devices->all, "%.*s:*", (int)strcspn(line, " "), line);

	tree_glob(&links, "/sys/dev/char/*");
	for_each_word(link, &links) {
		char *path __free(text) = root_path("%s", link);
		char *device __free(text) = path ? realpath(path, NULL) : NULL;

		if (!device || !is_below_driver(device, cards))
			continue;
		words_add(&devices->all, "%s", basename(link));
		if (matches(device, "*/drm/card+([0-9])"))
			words_add(&devices->screens, "%s", basename(link));
	}
}

static enum use use_of_file(int folder, const char *name, const struct devices *devices)
{
	char *numbers __free(text) = NULL;
	const char *pattern;
	struct statx file;

	/* Without asking its file system, which may be a server that has gone. */
	if (statx(folder, name, AT_STATX_DONT_SYNC, STATX_TYPE, &file) || !S_ISCHR(file.stx_mode))
		return USES_NOTHING;

	numbers = xasprintf("%u:%u", file.stx_rdev_major, file.stx_rdev_minor);
	if (words_has(&devices->screens, numbers))
		return USES_SCREEN;
	for_each_word(pattern, &devices->all)
		if (matches(numbers, pattern))
			return USES_DRIVER;
	return USES_NOTHING;
}

static enum use use_in(const char *process, const char *list, const struct devices *devices)
{
	char *path __free(text) = root_path("%s/%s", process, list);
	DIR *folder = path ? opendir(path) : NULL;
	enum use most = USES_NOTHING;
	const struct dirent *entry;

	if (!folder)
		return most;
	while ((entry = readdir(folder))) {
		enum use use = use_of_file(dirfd(folder), entry->d_name, devices);

		most = use > most ? use : most;
	}
	closedir(folder);
	return most;
}

/* @told holds what has been reported, since one job may have dozens of processes. */
static void add_user(struct users *users, struct words *told, const char *process,
		     const struct group *group, enum use use)
{
	char *name __free(text) = tree_line("%s/comm", process);
	const char *whole = group->description ?: name;

	if (!name)
		return;
	if ((use == USES_SCREEN || matches(name, X_SERVERS)) &&
	    (!users->desktop || matches(users->desktop, DESKTOP_AIDES))) {
		free(users->desktop);
		users->desktop = xstrdup(name);
	}
	if (words_has(told, whole))
		return;

	words_add(told, "%s", whole);
	found(&users->others, TRY_DRIVER_IN_USE,
	      "%s (process %s)%s%s is using NVIDIA's driver. Stop it, and try again.", name,
	      basename(process), group->description ? " in " : "", group->description ?: "");
	fix_with(&users->others, "%s", group->stop_command ?: "");
}

void users_find(struct users *users, const struct cards *cards)
{
	struct words processes __free(words) = {};
	struct words told __free(words) = {};
	bool can_restart = systemd_is_running();
	struct devices devices = {};
	const char *process;

	free_users(users);
	list_devices(&devices, cards);
	if (devices.all.count)
		tree_glob(&processes, "/proc/[0-9]*");
	for_each_word(process, &processes) {
		struct group group __free(group) = group_of(process);
		enum use use = use_in(process, "fd", &devices) ?:
			       use_in(process, "map_files", &devices);

		if (can_restart && matches(group.system_unit, HELPER_UNITS))
			words_add_once(&users->helpers, group.system_unit);
		else if (use)
			add_user(users, &told, process, &group, use);
	}
	free_words(&devices.all);
	free_words(&devices.screens);
}

void free_users(struct users *users)
{
	free_words(&users->helpers);
	free_findings(&users->others);
	free(users->desktop);
	users->others = (struct findings){};
	users->desktop = NULL;
}
