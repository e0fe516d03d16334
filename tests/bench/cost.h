/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the lab's meters, and prints the figures. */
#ifndef BENCH_COST_H
#define BENCH_COST_H

#include <stdint.h>

enum metric {
	ACCESSES,
	INSTRUCTIONS,
	CALLS,
	METRICS
};

struct cost {
	int64_t of[METRICS];
};

/* The size of a socket, which every figure names. */
extern unsigned int chas;

/* Lets the kernel finish what the last piece of work left to do. */
void settle(void);
/* Starts the meters and a trace.  The trace slows the host until it is ended. */
void begin(void);
/* The cost since begin(). */
struct cost spent(void);

void print(const char *pmus, const char *work, const char *metric,
	   int64_t value);
/* Prints @cost, and what the trace saw since begin(). */
void report(const char *pmus, const char *work, struct cost cost);

#endif
