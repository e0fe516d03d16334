/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Bytes through memory channels, UPI links and PCIe root buses, from perf_event
 * and sysfs alone, so that it works on either driver.
 *
 * One macro is the head of a loop; checkpatch ignores: COMPLEX_MACRO
 */
#ifndef PMUBOX_CLI_MEASURE_TRAFFIC_H
#define PMUBOX_CLI_MEASURE_TRAFFIC_H

#include "cli/measure/machine.h"
#include "cli/measure/probe.h"
#include "cli/measure/source.h"

/* One channel, link or bus on one die, or with no @pmu, the total of a socket. */
struct meter {
	enum traffic_kind kind;
	int socket;
	int die;
	int node;
	char *pmu;
	char *name;		/* a number, a root bus, or "total" */
	bool incomplete;	/* a box of this total cannot be reached */
	bool approximate;
	const char *directions[DIRECTIONS];	/* NULL for one that is not measured */
	struct flow flows[DIRECTIONS];
	struct probe probes[DIRECTIONS][MAX_PROBES];
	unsigned int num_probes[DIRECTIONS];
	int round;		/* the only one in which it counts, or ANY_ROUND */
	bool resting[DIRECTIONS];
};

#define ANY_ROUND (-1)

#define for_each_direction(i, meter) \
	for (int i = 0; i < DIRECTIONS; i++) \
		if ((meter)->directions[i])

struct traffic {
	unsigned int kinds;	/* those that were asked for */
	unsigned int known;	/* those of them that have events */
	struct meter *meters;	/* by kind and socket, each total first */
	size_t count;
	double least_shares[TRAFFIC_KINDS];	/* of the time, if nobody else counts */
	const struct machine *machine;
	struct stopwatch watch;
	int rounds;
};

#define for_each_meter(meter, traffic) \
	for_each_element(meter, (traffic)->meters, (traffic)->count)

/*
 * Start counting. If events are refused, returns why, to be freed. With @in_rounds,
 * meters that might be multiplexed wait for traffic_choose_round() instead.
 */
char *traffic_open(struct traffic *traffic, const struct machine *machine, unsigned int kinds,
		   bool in_rounds);
/* NULL if it has any meter. */
const char *traffic_why_empty(const struct traffic *traffic);
/* From the next interval on. The totals then lack the meters of the other rounds. */
void traffic_choose_round(struct traffic *traffic, int round, int direction);
/* End the interval, and fill in the flows. */
void traffic_sample(struct traffic *traffic);
void traffic_close(struct traffic *traffic);

#endif
