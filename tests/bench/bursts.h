/* SPDX-License-Identifier: GPL-2.0 */
/* Compares the scaled counts of multiplexed events with bursty traffic. */
#ifndef BENCH_BURSTS_H
#define BENCH_BURSTS_H

#include "events.h"

/* Sums of squares of relative errors. */
struct errors {
	double of_sum;
	double of_pmu;
	unsigned int sums;
};

/* The first interval starts with a read, or where the events were opened. */
void bursts_read_start(const struct subject *subject);
void bursts_start_at_zero(void);

/*
 * Runs one interval of up to a second: plays the bursts of @seed, reads the
 * events and adds to @errors.  The next interval starts with that read.
 */
void bursts_run(const struct subject *subject, unsigned int seed,
		unsigned int ms, struct errors *errors);

/* Prints the root mean squares, in parts per million. */
void bursts_report(const struct subject *subject, const char *work,
		   const struct errors *errors);

#endif
