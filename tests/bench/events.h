/* SPDX-License-Identifier: GPL-2.0 */
/* Drives perf events as "perf stat" does: one call for each descriptor. */
#ifndef BENCH_EVENTS_H
#define BENCH_EVENTS_H

#include <stdbool.h>
#include <stdint.h>

#define COUNTERS 4
#define MULTIPLEXED (2 * COUNTERS)
#define CHAS_MAX 128
/* The most copies of an event, and more than MULTIPLEXED * CHAS_MAX. */
#define DESCRIPTORS_MAX 1600

/* The first CPU of the first socket owns its boxes, under both drivers. */
#define OWNER_CPU 0

/* One way to count on every CHA of the first socket. */
struct subject {
	const char *name;
	unsigned int pmus;
	uint32_t type[CHAS_MAX];
	unsigned int descriptors;
	bool grouped;
	/* Event by event, and within an event PMU by PMU. */
	int fd[DESCRIPTORS_MAX];
};

struct reading {
	uint64_t count;
	uint64_t enabled;
	uint64_t running;
};

uint64_t event_config(unsigned int event);
void run_on(int cpu);
void add_pmu(struct subject *subject, const char *pmu);

/* Opens so many different events on each PMU, disabled. */
void open_events(struct subject *subject, unsigned int events);
/* Opens so many copies of the first event on the first PMU, disabled. */
void open_copies(struct subject *subject, unsigned int copies, bool grouped);
void enable_events(const struct subject *subject);
/* Not for a group. */
struct reading read_event(const struct subject *subject, unsigned int i);
/* Returns the sum of the counts. */
uint64_t read_events(const struct subject *subject);
void close_events(const struct subject *subject);

/*
 * A driver that does not count would be cheap.  So inject the first COUNTERS
 * events on every CHA, and exit unless the sum sees that @times over.
 */
void check_counts(const struct subject *subject, unsigned int times);
/* Exits unless each event ran for about half of the time. */
void check_turns(const struct subject *subject);

#endif
