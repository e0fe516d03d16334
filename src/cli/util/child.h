/* SPDX-License-Identifier: GPL-2.0 */
/* Running the user's command, and passing signals on to it. */
#ifndef PMUBOX_CLI_UTIL_CHILD_H
#define PMUBOX_CLI_UTIL_CHILD_H

#include <signal.h>
#include <stdbool.h>
#include <sys/resource.h>

struct child {
	pid_t pid;
	sigset_t signals;
	struct rlimit descriptors;
	int status;	/* as a shell gives it, once it has ended */
};

/* Notes the limits that the command is to have, before we raise our own. */
void prepare_child(struct child *child);
/* Exits as a shell does if it cannot be run. If we are killed, it gets SIGTERM. */
void start_child(struct child *child, char **command);
/* True if it has ended. Otherwise it may return before @seconds are over. */
bool await_child(struct child *child, double seconds);

#endif
