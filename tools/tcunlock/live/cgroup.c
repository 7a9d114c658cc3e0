// SPDX-License-Identifier: GPL-2.0-only
/*
 * Only the outermost container or service counts. What lies inside it is managed by programs
 * in there, which no command on this machine would reach.
 */
#include "cgroup.h"
#include "lib/run.h"
#include "lib/shell.h"
#include "lib/tree.h"

#define SLICES		"/*(+([!/]).slice/)"
#define USER_SLICES	"/user.slice/user-+([0-9]).slice/user@+([0-9]).service" SLICES

/* A login or a terminal is no part of the job that was started in it. */
#define SERVICE		"!(user@*|app-*|ssh?(d)?(@*)|*getty@*|cron?(d)).service"

#define SHORT_ID	12	/* as "docker ps" shows it */
#define WHOLE_NAME	255

static const struct kind {
	const char *parent;	/* a pattern for the path above the group */
	const char *prefix;	/* of the group's name, and not shown */
	const char *name;	/* a pattern for the rest */
	int length;		/* how much of that to show */
	const char *noun;
	const char *program;	/* the one that stops it, or NULL if we cannot know */
	const char *verb;
} kinds[] = {
	{ SLICES, "", SERVICE, WHOLE_NAME, "service", "systemctl", "stop" },
	{ SLICES, "docker-", "*.scope", SHORT_ID, "Docker container", "docker", "stop" },
	{ "/docker/", "", "*", SHORT_ID, "Docker container", "docker", "stop" },
	{ SLICES, "libpod-", "*.scope", SHORT_ID, "Podman container", "podman", "stop" },
	{ "/lxc/", "", "*", WHOLE_NAME, "LXC container", "pct", "shutdown" },
	/* LXC, LXD and Incus all make these, and none knows the others'. */
	{ "/", "lxc.payload.", "*", WHOLE_NAME, "container", NULL, NULL },
	/* Kubernetes would start it again. */
	{ SLICES, "cri-containerd-", "*.scope", SHORT_ID, "container", NULL, NULL },
	{ USER_SLICES, "", SERVICE, WHOLE_NAME, "user service", "systemctl", "--user stop" },
	{ USER_SLICES, "libpod-", "*.scope", SHORT_ID, "Podman container", "podman", "stop" },
	/* Which daemon "docker" asks depends on that user's own settings. */
	{ USER_SLICES, "docker-", "*.scope", SHORT_ID, "rootless Docker container", NULL, NULL },
};

static char *stop_command(const struct kind *kind, const char *parent, const char *name)
{
	char *callers __free(text) = xasprintf("*/user@%s.service/*", getenv("SUDO_UID") ?: "0");
	char *quoted __free(text) = shell_quote(name);

	if (!kind->program || !has_program(kind->program))
		return NULL;
	if (!matches(parent, USER_SLICES))
		return xasprintf("sudo %s %s %s", kind->program, kind->verb, quoted);

	/* A user's own command reaches nothing of another user's. */
	if (!matches(parent, callers))
		return NULL;
	return xasprintf("%s %s %s", kind->program, kind->verb, quoted);
}

static bool describe(struct group *group, const char *parent, const char *whole_name)
{
	const struct kind *kind;

	for (kind = kinds; kind < kinds + ARRAY_SIZE(kinds); kind++) {
		char *pattern __free(text) = xasprintf("%s%s", kind->prefix, kind->name);
		char *name __free(text) = NULL;

		if (!matches(parent, kind->parent) || !matches(whole_name, pattern))
			continue;
		name = xasprintf("%.*s", kind->length, whole_name + strlen(kind->prefix));
		group->description = xasprintf("the %s %s", kind->noun, name);
		group->stop_command = stop_command(kind, parent, name);
		group->system_unit = is_word(kind->noun, "service") ? xstrdup(name) : NULL;
		return true;
	}
	return false;
}

struct group group_of(const char *process)
{
	char *text __free(text) = tree_text("%s/cgroup", process);
	struct words lines __free(words) = {};
	struct group group = {};
	const char *path, *slash;

	/* The unified hierarchy, which systemd keeps even beside the older ones. */
	words_cut(&lines, text ?: "", "\n");
	path = strchr(words_find(&lines, "0::/*") ?: "", '/');

	for (slash = path; slash; slash = strchr(slash + 1, '/')) {
		char *parent __free(text) = must(strndup(path, slash + 1 - path));
		char *name __free(text) = must(strndup(slash + 1, strcspn(slash + 1, "/")));

		if (describe(&group, parent, name))
			break;
	}
	return group;
}

void free_group(struct group *group)
{
	free(group->description);
	free(group->stop_command);
	free(group->system_unit);
}
