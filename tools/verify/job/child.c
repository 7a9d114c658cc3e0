// SPDX-License-Identifier: GPL-2.0-only
/*
 * Starts the command without a shell, passes signals on to it, and waits for it.
 *
 * It stays in our process group, so that it can read the terminal, and so that
 * Ctrl-C and Ctrl-Z reach it and all its children as they would without us.
 */
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "child.h"
#include "lib/output.h"
#include "lib/sudo.h"
#include "measure/interrupt.h"
#include "record/stats.h"
#include "relay.h"

#define NOT_KEPT	"nothing is saved"

/* CUDA's threads take signals too, so a handler tells the main thread through a pipe. */
static const int caught[] = {
	SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGWINCH, SIGCONT, SIGCHLD
};

static int wake_up[2];
static atomic_int child, ending_signal, undelivered;
static atomic_bool was_paused;

static void pass_signal(int number, const siginfo_t *info)
{
	/* The keyboard signals a whole process group, but some jobs, as timeout(1), leave ours. */
	bool has_it = info->si_code == SI_KERNEL && number != SIGHUP && getpgid(child) == getpgrp();

	if (number != SIGUSR1 && number != SIGUSR2)
		ending_signal = number;
	if (!child)
		undelivered = number;
	else if (!has_it && info->si_pid != child)
		kill(child, number);
}

static void note_signal(int number, siginfo_t *info, __always_unused void *context)
{
	int saved = errno;

	if (number == SIGCONT)
		was_paused = true;
	else if (number != SIGCHLD && number != SIGWINCH)
		pass_signal(number, info);

	/* If this fails, the pipe is full and the main thread wakes anyway. */
	if (write(wake_up[1], "", 1) < 0 || errno != saved)
		errno = saved;
}

static void catch_signals(struct sigaction *before)
{
	struct sigaction action = {
		.sa_sigaction = note_signal, .sa_flags = SA_SIGINFO | SA_RESTART
	};
	size_t i;

	for (i = 0; i < ARRAY_SIZE(caught); i++) {
		sigaction(caught[i], NULL, &before[i]);

		/* Under nohup the job is meant to go on. */
		if (caught[i] != SIGHUP || before[i].sa_handler != SIG_IGN)
			sigaction(caught[i], &action, NULL);
	}
}

static void restore_signals(const struct sigaction *before)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(caught); i++)
		sigaction(caught[i], &before[i], NULL);
}

/* Returns only after it has written to @mishaps what went wrong. */
static void exec_command(char **command, const struct relay *relay, int mishaps)
{
	int err = sudo_become_user();

	if (err) {
		dprintf(mishaps, "cannot run the job as %s: %s", sudo_user(),
			err == -ESRCH ? "no such user" : strerror(-err));
		return;
	}

	/* SIGKILL cannot be passed on. A change of user would have cleared this. */
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	signal(SIGPIPE, SIG_DFL);
	dup2(relay->job_ends[JOB_STDOUT], STDOUT_FILENO);
	dup2(relay->job_ends[JOB_STDERR], STDERR_FILENO);
	execvp(command[0], command);
	dprintf(mishaps, "cannot run '%s': %m", command[0]);
}

/* Returns once the command itself is running. */
static pid_t start_command(char **command, const struct relay *relay)
{
	char mishap[PIPE_BUF] = "";
	int mishaps[2];
	pid_t pid = pipe2(mishaps, O_CLOEXEC) ? -1 : fork();

	if (pid < 0)
		die("cannot start the job: %m");
	if (!pid) {
		exec_command(command, relay, mishaps[1]);
		_exit(EXIT_FAILURE);
	}

	close(mishaps[1]);
	if (read(mishaps[0], mishap, sizeof(mishap) - 1) > 0)
		die("%s", mishap);
	close(mishaps[0]);
	return pid;
}

static int wait_for_end(struct relay *relay, struct rusage *usage)
{
	char wakes[WORD_SIZE];
	int status = 0;

	for (;;) {
		pid_t changed = wait4(child, &status, WNOHANG | WUNTRACED, usage);

		if (changed < 0)
			die("cannot wait for the job: %m");
		if (changed && !WIFSTOPPED(status))
			return status;
		if (changed)
			was_paused = true;
		relay_until(relay, wake_up[0]);
		if (read(wake_up[0], wakes, sizeof(wakes)) > 0)
			relay_resize(relay);
	}
}

/* A job that catches Ctrl-C may well end early, and still report success. */
static void insist_on_success(int status)
{
	if (ending_signal)
		die("the job was interrupted by SIG%s; " NOT_KEPT, sigabbrev_np(ending_signal));
	if (WIFSIGNALED(status))
		die("the job was ended by signal %d (%s); " NOT_KEPT, WTERMSIG(status),
		    strsignal(WTERMSIG(status)));
	if (WEXITSTATUS(status))
		die("the job failed with exit status %d; " NOT_KEPT, WEXITSTATUS(status));
}

static double seconds_in(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

struct child_times run_child(char **command, int output, struct finder *finder,
			     bool may_be_server)
{
	struct sigaction before[ARRAY_SIZE(caught)];
	struct child_times times;
	struct rusage usage;
	struct relay relay;
	double began;
	int status;

	if (!wake_up[1] && pipe2(wake_up, O_CLOEXEC | O_NONBLOCK))
		die("cannot start the job: %m");
	relay_open(&relay, finder, output);
	catch_signals(before);
	if (check_interrupt())
		die("interrupted; " NOT_KEPT);

	undelivered = 0;
	child = start_command(command, &relay);
	began = now();
	if (undelivered)
		kill(child, undelivered);
	status = wait_for_end(&relay, &usage);
	times.seconds = now() - began;
	times.cpu_seconds = seconds_in(usage.ru_utime) + seconds_in(usage.ru_stime);

	child = 0;
	restore_signals(before);
	relay_close(&relay);
	times.was_interrupted = may_be_server && ending_signal == SIGINT;
	if (!times.was_interrupted)
		insist_on_success(status);
	if (was_paused)
		die("the job was paused, which spoils its time; " NOT_KEPT);
	return times;
}
