// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "events.h"
#include "lab.h"

#define INJECTED 1000

uint64_t event_config(unsigned int event)
{
	return 0x0150 + event;
}

void run_on(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(EXIT_FAILURE, "cannot run on CPU %d", cpu);
}

void add_pmu(struct subject *subject, const char *pmu)
{
	char path[128];
	FILE *file;

	snprintf(path, sizeof(path), "/sys/bus/event_source/devices/%s/type",
		 pmu);
	file = fopen(path, "r");
	if (!file || fscanf(file, "%u", &subject->type[subject->pmus++]) != 1)
		err(EXIT_FAILURE, "%s", path);
	fclose(file);
}

static int open_event(const struct subject *subject, unsigned int pmu,
		      unsigned int event, int leader)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = subject->type[pmu],
		.config = event_config(event),
		.disabled = leader < 0,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED |
			       PERF_FORMAT_TOTAL_TIME_RUNNING,
	};
	int fd;

	if (subject->grouped)
		attr.read_format = PERF_FORMAT_GROUP;
	fd = syscall(SYS_perf_event_open, &attr, -1, OWNER_CPU, leader, 0);
	if (fd < 0)
		err(EXIT_FAILURE, "%s: open", subject->name);
	return fd;
}

void open_events(struct subject *subject, unsigned int events)
{
	unsigned int i;

	subject->descriptors = events * subject->pmus;
	subject->grouped = false;
	for (i = 0; i < subject->descriptors; i++)
		subject->fd[i] = open_event(subject, i % subject->pmus,
					    i / subject->pmus, -1);
}

void open_copies(struct subject *subject, unsigned int copies, bool grouped)
{
	unsigned int i;

	subject->descriptors = copies;
	subject->grouped = grouped;
	for (i = 0; i < copies; i++)
		subject->fd[i] = open_event(subject, 0, 0,
					    grouped && i ? subject->fd[0] : -1);
}

void enable_events(const struct subject *subject)
{
	unsigned int leaders = subject->grouped ? 1 : subject->descriptors, i;

	for (i = 0; i < leaders; i++)
		if (ioctl(subject->fd[i], PERF_EVENT_IOC_ENABLE, 0))
			err(EXIT_FAILURE, "%s: enable", subject->name);
}

struct reading read_event(const struct subject *subject, unsigned int i)
{
	struct reading reading;

	if (read(subject->fd[i], &reading, sizeof(reading)) != sizeof(reading))
		err(EXIT_FAILURE, "%s: read", subject->name);
	return reading;
}

static uint64_t read_group(const struct subject *subject)
{
	static struct {
		uint64_t members;
		uint64_t count[DESCRIPTORS_MAX];
	} group;
	uint64_t sum = 0;

	if (read(subject->fd[0], &group, sizeof(group)) <= 0)
		err(EXIT_FAILURE, "%s: read", subject->name);
	while (group.members)
		sum += group.count[--group.members];
	return sum;
}

uint64_t read_events(const struct subject *subject)
{
	uint64_t sum = 0;
	unsigned int i;

	if (subject->grouped)
		return read_group(subject);
	for (i = 0; i < subject->descriptors; i++)
		sum += read_event(subject, i).count;
	return sum;
}

void close_events(const struct subject *subject)
{
	unsigned int i;

	for (i = 0; i < subject->descriptors; i++)
		close(subject->fd[i]);
}

void check_counts(const struct subject *subject, unsigned int times)
{
	uint64_t before = read_events(subject), counted;
	unsigned int event;

	for (event = 0; event < COUNTERS; event++)
		lab_inject(LAB_BOX("cha", 0, LAB_ALL),
			   LAB_EVENT(event_config(event)), INJECTED);
	counted = read_events(subject) - before;
	if (counted != (uint64_t)INJECTED * times)
		errx(EXIT_FAILURE, "%s: counted %" PRIu64 " of %u events",
		     subject->name, counted, INJECTED * times);
}

void check_turns(const struct subject *subject)
{
	unsigned int i;

	for (i = 0; i < subject->descriptors; i++) {
		struct reading reading = read_event(subject, i);
		double share = (double)reading.running / reading.enabled;

		if (!(share > 0.4 && share < 0.6))
			errx(EXIT_FAILURE,
			     "%s: an event ran %.0f%% of the time",
			     subject->name, 100 * share);
	}
}
