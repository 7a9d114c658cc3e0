// SPDX-License-Identifier: GPL-2.0-only
#include "cgroup.h"
#include "lib/shell.h"
#include "lib/tree.h"

#define SHORT_ID	12	/* as "docker ps" shows it */
#define WHOLE_NAME	255
#define ID		"+([0-9a-f])"

/* A login or a terminal is no part of the job that was started in it. */
#define SERVICE		"!(user@*|app-*|ssh?(d)?(@*)|*getty@*|cron?(d)).service"

/* The first that fits counts, since a container may have services of its own inside. */
static const struct kind {
	const char *path;	/* a pattern for the group's whole path */
	const char *before;	/* what comes right before the name there */
	const char *name;	/* a pattern */
	int length;		/* how much of the name to show */
	const char *noun;
	const char *stop;
} kinds[] = {
	{ "*", "/docker-", ID ".scope", SHORT_ID, "Docker container", "sudo docker stop" },
	{ "*", "/docker/", ID, SHORT_ID, "Docker container", "sudo docker stop" },
	{ "*/user@*", "/libpod-", ID ".scope", SHORT_ID, "Podman container", "podman stop" },
	{ "*", "/libpod-", ID ".scope", SHORT_ID, "Podman container", "sudo podman stop" },
	{ "*", "/cri-containerd-", ID ".scope", SHORT_ID, "container", "sudo crictl stop" },
	{ "*", "/lxc.payload.", "?*", WHOLE_NAME, "LXC container", "sudo lxc-stop -n" },
	{ "*", "/lxc/", "?*", WHOLE_NAME, "LXC container", "sudo lxc-stop -n" },
	{ "*/user@*", ".slice/", SERVICE, WHOLE_NAME, "user service", "systemctl --user stop" },
	{ "*", ".slice/", SERVICE, WHOLE_NAME, "service", "sudo systemctl stop" },
};

static char *find_name(const char *path, const struct kind *kind)
{
	if (!matches(path, kind->path))
		return NULL;
	while ((path = strstr(path, kind->before))) {
		char *name __free(text) = NULL;

		path += strlen(kind->before);
		name = must(strndup(path, strcspn(path, "/\n")));
		if (matches(name, kind->name))
			return xasprintf("%.*s", kind->length, name);
	}
	return NULL;
}

struct group group_of(const char *process)
{
	char *paths __free(text) = tree_text("%s/cgroup", process);
	const struct kind *kind;

	for (kind = kinds; kind < kinds + ARRAY_SIZE(kinds); kind++) {
		char *name __free(text) = find_name(paths, kind);
		char *quoted __free(text) = name ? shell_quote(name) : NULL;

		if (name)
			return (struct group){
				xasprintf("the %s %s", kind->noun, name),
				xasprintf("%s %s", kind->stop, quoted),
				is_word(kind->noun, "service") ? xstrdup(name) : NULL,
			};
	}
	return (struct group){};
}

void free_group(struct group *group)
{
	free(group->description);
	free(group->stop_command);
	free(group->system_unit);
}
