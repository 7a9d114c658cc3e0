/* SPDX-License-Identifier: GPL-2.0-only */
/* The container or systemd unit that a process belongs to, by its control group. */
#ifndef CGROUP_H
#define CGROUP_H

/* All are NULL for a program that somebody started by hand. */
struct group {
	char *description;	/* such as "the service ollama.service" */
	char *stop_command;	/* only if it is known to work here */
	char *system_unit;	/* only for a service of the machine itself */
};

/* @process is its folder in /proc. */
struct group group_of(const char *process);
void free_group(struct group *group);

#endif
