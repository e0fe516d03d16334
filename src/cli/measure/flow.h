/* SPDX-License-Identifier: GPL-2.0 */
/* From counter readings to bandwidth. */
#ifndef PMUBOX_CLI_MEASURE_FLOW_H
#define PMUBOX_CLI_MEASURE_FLOW_H

#include <math.h>

#include "cli/kernel/pmu.h"

/* What an event counted in one interval, times its scale. All zero is the empty sum. */
struct flow {
	double bytes;	/* as counted, never scaled */
	double rate;	/* bytes a second, scaled; NAN if a part never ran */
	double running;	/* the sum of the parts' running shares */
	unsigned int parts;
	bool approximate;	/* its events are, however long they ran */
};

#define UNCOUNTED_FLOW ((struct flow){ .rate = NAN, .parts = 1 })

struct flow flow_between(const struct reading *before,
			 const struct reading *after, double bytes_per_count);
void add_flow(struct flow *sum, struct flow part);
/* The part of the interval that was counted: 1 only if all of it was. */
double flow_share(const struct flow *flow);
bool flow_is_estimate(const struct flow *flow);

/* Such as "  12.34 GB/s*": a star marks an estimate, dashes no value at all. */
#define RATE_WIDTH 13
struct rate_text {
	char text[32];
};

struct rate_text format_rate(const struct flow *flow);

#endif
