// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/util/alloc.h"
#include "cli/util/child.h"

/* As in the shell. */
#define EXIT_CANNOT_RUN	126
#define EXIT_NOT_FOUND	127
#define EXIT_SIGNAL	128

#define LONGEST_WAIT	86400

void prepare_child(struct child *child)
{
	getrlimit(RLIMIT_NOFILE, &child->descriptors);
}

/* If it fails, it writes the cause to @report. */
static __noreturn void execute(const struct child *child, char **command, pid_t parent,
			       int report)
{
	if (prctl(PR_SET_PDEATHSIG, SIGTERM) || getppid() != parent)
		_exit(EXIT_FAILURE);
	setrlimit(RLIMIT_NOFILE, &child->descriptors);
	execvp(command[0], command);
	_exit(write(report, &errno, sizeof(errno)) < 0 ? EXIT_FAILURE : 0);
}

void start_child(struct child *child, char **command)
{
	static const int awaited[] = {
		SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2
	};
	pid_t parent = getpid();
	int report[2], error;
	sigset_t before;

	sigemptyset(&child->signals);
	for (size_t i = 0; i < ARRAY_SIZE(awaited); i++)
		sigaddset(&child->signals, awaited[i]);
	sigprocmask(SIG_BLOCK, &child->signals, &before);
	signal(SIGCHLD, SIG_DFL);

	child->pid = pipe2(report, O_CLOEXEC) ? -1 : fork();
	if (child->pid < 0)
		err(EXIT_FAILURE, "fork");
	if (!child->pid) {
		sigprocmask(SIG_SETMASK, &before, NULL);
		execute(child, command, parent, report[1]);
	}
	close(report[1]);
	if (read(report[0], &error, sizeof(error)) > 0)
		errx(error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "%s: %s", command[0],
		     strerror(error));
	close(report[0]);
}

bool await_child(struct child *child, double seconds)
{
	double left = fmin(fmax(seconds, 0), LONGEST_WAIT);
	struct timespec timeout = { left, fmod(left, 1) * 1e9 };
	siginfo_t info;
	int status;

	/* What a key on the terminal sent, the command has got too. */
	if (sigtimedwait(&child->signals, &info, &timeout) > 0 && info.si_signo != SIGCHLD &&
	    (info.si_code != SI_KERNEL || info.si_signo == SIGHUP))
		kill(child->pid, info.si_signo);
	if (waitpid(child->pid, &status, WNOHANG) != child->pid)
		return false;
	child->status = WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNAL + WTERMSIG(status);
	return true;
}
