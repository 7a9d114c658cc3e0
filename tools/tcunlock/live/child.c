// SPDX-License-Identifier: GPL-2.0-only
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "child.h"
#include "lib/output.h"
#include "lib/root.h"
#include "lib/run.h"
#include "lib/sudo.h"
#include "lib/tree.h"

#define OUTPUT_LIMIT	(16 * SZ_1M)
#define EXIT_NOT_RUN	127

bool systemd_is_running(void)
{
	return tree_has("/run/systemd/system");
}

static __noreturn void give_up(const char *what, int err)
{
	caution("cannot run %s: %s", what, strerror(err));
	_exit(EXIT_NOT_RUN);
}

/* A file and not a pipe, which would end the child if we were gone. */
static int memory_file(void)
{
	int fd = memfd_create("child", MFD_CLOEXEC);

	if (fd < 0)
		die("cannot make a file in memory: %s", strerror(errno));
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

static void use_system_environment(void)
{
	clearenv();
	setenv("PATH", PROGRAM_PATH, true);
}

int child_run(const struct words *argv, char **output)
{
	int fd = memory_file();
	pid_t child = start(fd);

	if (child)
		return finish(child, fd, output);

	use_system_environment();
	execvp(argv->word[0], argv->word);
	give_up(argv->word[0], errno);
}

static __noreturn void exec_as_user(const struct words *argv)
{
	int err = sudo_become_user();

	if (!err)
		execvp(argv->word[0], argv->word);
	give_up(argv->word[0], err ? -err : errno);
}

static atomic_bool has_seen_ctrl_c;

static void note_ctrl_c(int number __always_unused)
{
	has_seen_ctrl_c = true;
}

int child_run_as_user(const struct words *argv, bool *ctrl_c, char **output)
{
	int fd = output ? memory_file() : STDOUT_FILENO, status;
	pid_t child = start(fd);
	sighandler_t usual;

	if (!child)
		exec_as_user(argv);
	if (!ctrl_c)
		return finish(child, fd, output);

	has_seen_ctrl_c = false;
	usual = signal(SIGINT, note_ctrl_c);
	status = finish(child, fd, output);
	signal(SIGINT, usual);
	*ctrl_c = has_seen_ctrl_c;
	return status;
}

/*
 * Ctrl-C and a dropped connection signal our terminal's session. systemd ends a service, and
 * may end a login, by killing all that is in its control group. So the shell gets a session and
 * a scope of its own. Unlike a service, a scope keeps our open files, and needs no D-Bus daemon.
 */
static __noreturn void exec_shell_apart(bool has_systemd)
{
	setsid();
	if (has_systemd)
		execlp("systemd-run", "systemd-run", "--scope", "--quiet", "--collect",
		       "--description=Reload of NVIDIA's driver", "/bin/sh", NULL);
	execl("/bin/sh", "sh", NULL);
	give_up("/bin/sh", errno);
}

int child_run_apart(const char *script, const struct words *variables, int held, char **output)
{
	bool has_systemd = systemd_is_running();
	int fd = memory_file(), input;
	pid_t child = start(fd);
	char *variable;

	if (child)
		return finish(child, fd, output);

	/* The text stays off the command line, where "pkill -f tcunlock" would find it. */
	input = memory_file();
	if (pwrite(input, script, strlen(script), 0) != (ssize_t)strlen(script) ||
	    dup2(input, STDIN_FILENO) < 0 || dup2(fd, STDERR_FILENO) < 0 || dup(held) < 0)
		give_up("a script", errno);

	use_system_environment();
	for_each_word(variable, variables)
		putenv(variable);
	exec_shell_apart(has_systemd);
}
