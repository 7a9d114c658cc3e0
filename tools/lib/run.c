// SPDX-License-Identifier: GPL-2.0-only
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "root.h"
#include "run.h"
#include "tree.h"

/* The program's own name stays in the path, since kmod goes by the name of its link. */
static char *find_program(const char *name)
{
	struct words folders __free(words) = {};
	char *real __free(text) = NULL;
	const char *folder;

	words_cut(&folders, PROGRAM_PATH, ":");
	for_each_word(folder, &folders)
		if (tree_has("%s/%s", folder, name))
			break;
	real = folder ? root_path("%s", folder) : NULL;
	return real ? xasprintf("%s/%s", real, name) : NULL;
}

bool has_program(const char *name)
{
	char *path __free(text) = find_program(name);

	return path;
}

static bool run_into(int fd, char * const argv[])
{
	char *path __free(text) = find_program(argv[0]);
	posix_spawn_file_actions_t actions;
	bool started;
	pid_t child;
	int status;

	if (!path || posix_spawn_file_actions_init(&actions))
		return false;

	/* If our parent left this ignored, no exit status would reach us. */
	signal(SIGCHLD, SIG_DFL);
	started = !posix_spawn_file_actions_adddup2(&actions, fd, STDOUT_FILENO) &&
		  !posix_spawn(&child, path, &actions, NULL, argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	return started && waitpid(child, &status, 0) == child && !status;
}

bool run_words(char * const argv[], char **output)
{
	struct blob printed;
	bool good;
	int fd;

	if (!output)
		return run_into(STDOUT_FILENO, argv);

	fd = memfd_create(argv[0], MFD_CLOEXEC);
	if (fd < 0)
		return false;
	good = run_into(fd, argv) && !blob_read(&printed, fd, lseek(fd, 0, SEEK_END));
	if (good)
		*output = text_from_blob(&printed);
	close(fd);
	return good;
}
