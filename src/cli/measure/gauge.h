/* SPDX-License-Identifier: GPL-2.0 */
/* One metric in one place. Its events are a group, so that a ratio compares equal times. */
#ifndef PMUBOX_CLI_MEASURE_GAUGE_H
#define PMUBOX_CLI_MEASURE_GAUGE_H

#include "cli/measure/metric.h"
#include "cli/measure/sum.h"

/* One input of a gauge. */
struct term {
	struct sum sum;
	unsigned int boxes;	/* what it is divided by */
	double rate;		/* for READ_AT_START */
};

struct gauge {
	const struct metric *metric;
	struct place place;
	struct term *terms;
	const char *absent;	/* why it cannot be measured there, or NULL */
	struct metric_context context;
	bool of_buses;		/* it adds up their gauges, and has no events of its own */

	/* Of the last interval. */
	double value;		/* NAN if there is none... */
	const char *why;	/* ...for this reason */
	double running;		/* the least share of it that an input was counted */
	bool estimate;
	bool approximate;	/* it would be an estimate even if it ran all the time */
};

/* The gauges from @first up to this one are open, and may have timed its clocks. */
void gauge_open(struct gauge *gauge, const struct machine *machine, const struct gauge *first);
void gauge_enable(const struct gauge *gauge);
void gauge_read(struct gauge *gauge, struct stopwatch *watch);
/* @asleep is its socket's sleep_share, evaluated before it; only a clock needs one. */
void gauge_evaluate(struct gauge *gauge, double seconds, const struct gauge *asleep);
void gauge_close(struct gauge *gauge);
/* The clock that found no counter to time it, if the gauge is absent for that reason. */
const struct total *gauge_awaited_clock(const struct gauge *gauge);

#endif
