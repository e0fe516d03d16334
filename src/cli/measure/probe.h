/* SPDX-License-Identifier: GPL-2.0 */
/* Open events, and the intervals over which they are read. */
#ifndef PMUBOX_CLI_MEASURE_PROBE_H
#define PMUBOX_CLI_MEASURE_PROBE_H

#include "cli/measure/flow.h"

struct probe {
	int fd;
	double scale;
	struct reading last;
};

struct stopwatch {
	double seconds;		/* the length of the last interval */
	double sampled_at;
	double resting_since;	/* the end of the last sample's reads */
	bool stalled;		/* perf has ended an event */
};

/* Around the reads that end one interval and begin the next. */
void begin_sample(struct stopwatch *watch);
void end_sample(struct stopwatch *watch);
struct flow read_probe(struct stopwatch *watch, struct probe *probe);

#endif
