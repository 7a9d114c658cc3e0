// SPDX-License-Identifier: GPL-2.0-only
#include <signal.h>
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

	/* write_atomically() ignores this, which an exec would pass on. */
	signal(SIGXFSZ, SIG_DFL);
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

/* The child calls @prepare first. With @ctrl_c, that key is held back from us until it ends. */
static int run(const struct words *argv, void (*prepare)(void), bool *ctrl_c, char **output)
{
	int fd = output ? memory_file() : STDOUT_FILENO, status;
	sigset_t held, usual;
	pid_t child;

	sigemptyset(&held);
	if (ctrl_c)
		sigaddset(&held, SIGINT);
	sigprocmask(SIG_BLOCK, &held, &usual);
	child = start(fd);
	if (!child) {
		sigprocmask(SIG_SETMASK, &usual, NULL);
		prepare();
		execvp(argv->word[0], argv->word);
		give_up(argv->word[0], errno);
	}

	status = finish(child, fd, output);
	if (ctrl_c)
		*ctrl_c = sigtimedwait(&held, NULL, &(struct timespec){}) == SIGINT;
	sigprocmask(SIG_SETMASK, &usual, NULL);
	return status;
}

static void use_system_environment(void)
{
	clearenv();
	setenv("PATH", PROGRAM_PATH, true);
}

int child_run(const struct words *argv, char **output)
{
	return run(argv, use_system_environment, NULL, output);
}

static void speak_on_standard_error(void)
{
	setenv("PATH", PROGRAM_PATH, true);
	if (dup2(STDERR_FILENO, STDOUT_FILENO) < 0 || chdir("/"))
		give_up("a program", errno);
}

int child_run_aloud(const struct words *argv)
{
	bool ctrl_c;

	return run(argv, speak_on_standard_error, &ctrl_c, NULL);
}

static void become_user(void)
{
	int err = sudo_become_user();

	if (err)
		give_up("a program as the user who called sudo", -err);
}

int child_run_as_user(const struct words *argv, bool *ctrl_c, char **output)
{
	return run(argv, become_user, ctrl_c, output);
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
