/* SPDX-License-Identifier: GPL-2.0 */
/* The kinds of traffic, and the events that count them on this machine. */
#ifndef PMUBOX_CLI_MEASURE_SOURCE_H
#define PMUBOX_CLI_MEASURE_SOURCE_H

#include "cli/kernel/intree.h"
#include "cli/kernel/pmu.h"

enum traffic_kind { TRAFFIC_MEMORY, TRAFFIC_UPI, TRAFFIC_PCIE, TRAFFIC_KINDS };

#define ALL_TRAFFIC ((1 << TRAFFIC_KINDS) - 1)
/* The only direction of events that cannot tell the two apart. */
#define BOTH_DIRECTIONS "both"
#define MAX_INSTANCES 16

struct traffic_names {
	const char *kind;
	const char *title;
	const char *box;	/* what one box measures */
	const char *instance;	/* the same in the names of events, as in link0_receive_bytes */
	const char *directions[DIRECTIONS];
};

extern const struct traffic_names traffic_names[TRAFFIC_KINDS];

/* What there is for each channel, link or bus. */
enum source_shape {
	SOURCE_BOXES,
	SOURCE_INSTANCES,	/* an event of one box, as in AMD's fabric */
	SOURCE_WHOLE,		/* nothing, since its boxes have no bus of their own */
};

struct source {
	enum traffic_kind kind;
	enum source_shape shape;
	char unit[64];		/* whose boxes count it */
	const struct pmu *socket;		/* the PMU for their sum, or NULL */
	const char *directions[DIRECTIONS];	/* NULL for one that has no event */
	struct event events[DIRECTIONS][MAX_INSTANCES];
	unsigned int num_events[DIRECTIONS];
	bool approximate;
	unsigned int at_once;	/* how many events of its instances surely fit on their box */
};

/* The socket PMU's event for one direction, to be freed. */
char *total_name(enum traffic_kind kind, const char *direction);
/* Whether each box of the unit watches one root bus. */
bool is_stack_unit(const char *unit);
bool find_source(const struct pmu_list *pmus, enum traffic_kind kind,
		 struct source *source);
/* The least share of the time that each event of @source has, if all the @sources count. */
double least_share(const struct source *source, const struct source *sources, size_t count);

#endif
