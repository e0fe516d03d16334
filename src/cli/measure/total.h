/* SPDX-License-Identifier: GPL-2.0 */
/* An event that is summed over a unit's boxes, and how this driver counts it. */
#ifndef PMUBOX_CLI_MEASURE_TOTAL_H
#define PMUBOX_CLI_MEASURE_TOTAL_H

#include "cli/eventlist/intel.h"
#include "cli/measure/machine.h"
#include "cli/measure/source.h"

struct total {
	const struct pmu *socket;	/* the PMU that adds it up, or NULL */
	const struct pmu *box;		/* the only one that counts it, or NULL */
	char unit[64];			/* whose boxes count it */
	struct event events[MAX_INSTANCES];
	unsigned int num_events;
	bool approximate;
	bool of_instances;		/* its events may be more than their box holds */
	bool per_complex;		/* each box counts what its own cores do */
	bool busiest;			/* take that box, not the sum */
};

#define NO_EVENT "no event is known for it on this CPU"

/* The named events of the socket PMUs, which take long to list. */
struct totals {
	const struct machine *machine;
	struct socket_events *sockets;
	size_t count;
};

struct totals list_totals(const struct machine *machine);
void free_totals(struct totals *totals);
/* Their names, in a list that ends with NULL. Free only the list. */
const char **total_names(const struct totals *totals);

/* These two give NULL, or why the event cannot be counted. */
const char *find_total(const struct totals *totals, const char *name, struct total *total);
const char *encode_total(const struct totals *totals, const struct intel_event *event,
			 struct total *total);

#endif
