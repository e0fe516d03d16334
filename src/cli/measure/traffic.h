/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Bytes through memory channels, UPI links and PCIe root buses, from perf_event
 * and sysfs alone, so that it works on either driver.
 */
#ifndef PMUBOX_CLI_MEASURE_TRAFFIC_H
#define PMUBOX_CLI_MEASURE_TRAFFIC_H

#include "cli/measure/machine.h"
#include "cli/measure/probe.h"
#include "cli/measure/source.h"

/* One box on one die, or with no @pmu, the total of a socket. */
struct meter {
	enum traffic_kind kind;
	int socket;
	int die;
	int node;
	char *pmu;
	char *name;		/* a number, a root bus, or "total" */
	bool incomplete;	/* a box of this total cannot be reached */
	struct flow flows[DIRECTIONS];
	struct probe probes[DIRECTIONS][MAX_PROBES];
	unsigned int num_probes;
};

struct traffic {
	unsigned int kinds;	/* those that were asked for */
	struct meter *meters;	/* by kind and socket, each total first */
	size_t count;
	struct machine machine;
	struct stopwatch watch;
};

#define for_each_meter(meter, traffic) \
	for_each_element(meter, (traffic)->meters, (traffic)->count)

/* Start counting. If none of @kinds can be, returns why, to be freed. */
char *traffic_open(struct traffic *traffic, unsigned int kinds);
/* End the interval, and fill in the flows. */
void traffic_sample(struct traffic *traffic);
void traffic_close(struct traffic *traffic);

#endif
