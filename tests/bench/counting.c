// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "choice.h"
#include "cost.h"
#include "counting.h"
#include "cpu.h"
#include "memory.h"
#include "watch.h"

#define READS_RUNNING 20
/* Lets a poll back off, and is no multiple of the in-tree driver's minute. */
#define WARM_UP_S 130
/* A read that meets a poll could share its work, so keep the two apart. */
#define OFFSET_US 500000
#define VERIFY "/sys/module/pmubox/parameters/verify"

static void start(const char *work)
{
	settle();
	if (work_chosen(work))
		begin();
}

static void end(const struct subject *subject, const char *work, bool remote)
{
	if (!work_chosen(work))
		return;
	if (remote)
		print(subject->name, work, "remote-calls", spent().of[CALLS]);
	else
		report(subject->name, work, spent());
}

static void call_from(struct subject *subject, int cpu)
{
	bool remote = cpu != OWNER_CPU;
	bool weigh = !remote && work_chosen("open");
	int64_t memory;
	unsigned int i;

	run_on(cpu);
	memory = weigh ? kernel_memory() : 0;
	start("open");
	open_events(subject, COUNTERS);
	end(subject, "open", remote);
	if (weigh) {
		lab_trace(false);
		print(subject->name, "open", "descriptors",
		      subject->descriptors);
		print(subject->name, "open", "memory",
		      kernel_memory() - memory);
	}

	start("enable");
	enable_events(subject);
	end(subject, "enable", remote);

	start("read");
	read_events(subject);
	end(subject, "read", remote);

	if (!remote) {
		start("reads");
		for (i = 0; i < READS_RUNNING; i++)
			read_events(subject);
		end(subject, "reads", remote);
	}
	check_counts(subject, COUNTERS * chas);

	start("close");
	close_events(subject);
	end(subject, "close", remote);
	run_on(OWNER_CPU);
}

void measure_calls(struct subject *subject)
{
	call_from(subject, OWNER_CPU);
	call_from(subject, sysconf(_SC_NPROCESSORS_ONLN) - 1);
}

void measure_minute(struct subject *subject, const char *work, unsigned int gap)
{
	open_events(subject, COUNTERS);
	enable_events(subject);
	usleep(OFFSET_US);
	warm_up(subject, WARM_UP_S, gap);
	watch(subject, work, 60, gap);
	check_counts(subject, COUNTERS * chas);
	close_events(subject);
}

static void set_verify(const struct subject *subject, bool on)
{
	int fd;

	if (!strcmp(subject->name, "in-tree"))
		return;
	fd = open(VERIFY, O_WRONLY);
	if (fd < 0 || write(fd, on ? "1" : "0", 1) != 1)
		err(EXIT_FAILURE, "the work \"unverified\" must write " VERIFY);
	close(fd);
}

void measure_unverified(struct subject *subject)
{
	set_verify(subject, false);
	measure_minute(subject, "unverified", 1);
	set_verify(subject, true);
}
