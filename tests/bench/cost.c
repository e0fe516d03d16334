// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "cost.h"
#include "cpu.h"
#include "lab.h"
#include "profile.h"

/* Short of the first poll. */
#define SETTLE_US 150000
#define AFTER_TICK_US 300

static const char *const metric_names[METRICS] = {
	[ACCESSES] = "accesses",
	[INSTRUCTIONS] = "instructions",
	[CALLS] = "calls",
};

unsigned int chas;
static struct cost at_start;

static struct cost read_meters(void)
{
	struct cost now;

	now.of[ACCESSES] = lab_meter(LAB_EVERY_BOX, LAB_READS) +
			   lab_meter(LAB_EVERY_BOX, LAB_WRITES);
	now.of[INSTRUCTIONS] = lab_cpu_meter(LAB_KERNEL_INSTRUCTIONS, LAB_ALL);
	now.of[CALLS] = lab_cpu_meter(LAB_CALL_INTERRUPTS, LAB_ALL);
	return now;
}

/* It ends just after a timer tick, so that none falls into a short piece of work. */
void settle(void)
{
	struct timespec tick, now;

	usleep(SETTLE_US);
	clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
	clock_gettime(CLOCK_MONOTONIC, &now);
	usleep((tick.tv_nsec - now.tv_nsec % tick.tv_nsec) / 1000 + AFTER_TICK_US);
}

void begin(void)
{
	profile_start();
	at_start = read_meters();
}

struct cost spent(void)
{
	struct cost cost = read_meters();
	enum metric metric;

	for (metric = 0; metric < METRICS; metric++)
		cost.of[metric] -= at_start.of[metric];
	return cost;
}

void print(const char *pmus, const char *work, const char *metric,
	   int64_t value)
{
	printf("figure\t%u\t%s\t%s\t%s\t%" PRId64 "\n", chas, pmus, work,
	       metric, value);
}

void report(const char *pmus, const char *work, struct cost cost)
{
	uint64_t longest = lab_trace_longest().instructions;
	enum metric metric;
	char label[64];

	snprintf(label, sizeof(label), "%u\t%s\t%s", chas, pmus, work);
	profile_print(label);
	for (metric = 0; metric < METRICS; metric++)
		print(pmus, work, metric_names[metric], cost.of[metric]);
	print(pmus, work, "interrupts-off", longest);
}
