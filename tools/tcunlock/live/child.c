// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "child.h"
#include "lib/output.h"
#include "lib/root.h"
#include "lib/sudo.h"
#include "lib/tree.h"

#define SYSTEM_PATH	"/usr/sbin:/usr/bin:/sbin:/bin"
#define ROOT_CGROUP	"/sys/fs/cgroup/cgroup.procs"
#define OUTPUT_LIMIT	(16 * SZ_1M)
#define EXIT_NOT_RUN	127

static __noreturn void give_up(const char *what, int err)
{
	caution("cannot run %s: %s", what, strerror(err));
	_exit(EXIT_NOT_RUN);
}

/* A file and not a pipe, which would end the child if we were gone. */
static int open_output(void)
{
	int fd = memfd_create("output", MFD_CLOEXEC);

	if (fd < 0)
		die("cannot keep a program's output: %s", strerror(errno));
	return fd;
}

/* Like fork(). The child is in the system tree, and has @output as its standard output. */
static pid_t start(int output)
{
	char *root __free(text) = root_path("/");
	pid_t child;

	/* If our parent left this ignored, no exit status would reach us. */
	signal(SIGCHLD, SIG_DFL);
	fflush(NULL);
	child = fork();
	if (child < 0)
		die("cannot run a program: %s", strerror(errno));
	if (child)
		return child;

	dup2(output, STDOUT_FILENO);
	if (root_is_foreign() && (chroot(root) || chdir("/")))
		give_up("programs under --root", errno);
	return 0;
}

static int finish(pid_t child, int fd, char **output)
{
	struct blob text;
	int status;

	if (waitpid(child, &status, 0) != child || !WIFEXITED(status))
		status = CHILD_KILLED;
	else
		status = WEXITSTATUS(status);

	if (output) {
		*output = blob_read(&text, fd, OUTPUT_LIMIT) ? xstrdup("") : text_from_blob(&text);
		close(fd);
	}
	return status;
}

int child_run_as_user(const struct words *argv, char **output)
{
	int fd = output ? open_output() : STDOUT_FILENO, err;
	pid_t child = start(fd);

	if (child)
		return finish(child, fd, output);

	err = sudo_become_user();
	if (!err)
		execvp(argv->word[0], argv->word);
	give_up(argv->word[0], err ? -err : errno);
}

/*
 * Ctrl-C and a dropped connection signal our terminal's session. systemd ends a service, and
 * may end a login, by killing all that is in its control group. So leave both.
 */
static void leave_our_caller(void)
{
	int fd = open(ROOT_CGROUP, O_WRONLY | O_CLOEXEC);

	setsid();
	if (fd >= 0)
		dprintf(fd, "%d\n", getpid());
}

int child_run_script(const char *script, int held, char **output)
{
	int fd = open_output();
	pid_t child = start(fd);

	if (child)
		return finish(child, fd, output);

	leave_our_caller();
	dup2(fd, STDERR_FILENO);
	dup2(held < 0 ? open_output() : held, STDIN_FILENO);
	clearenv();
	setenv("PATH", SYSTEM_PATH, true);

	/* The text stays off the command line, where "pkill -f tcunlock" would find it. */
	setenv("SCRIPT", script, true);
	execl("/bin/sh", "sh", "-c", "eval \"$SCRIPT\"", NULL);
	give_up("/bin/sh", errno);
}
