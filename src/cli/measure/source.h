/* SPDX-License-Identifier: GPL-2.0 */
/* The kinds of traffic, and the events that count them on this machine. */
#ifndef PMUBOX_CLI_MEASURE_SOURCE_H
#define PMUBOX_CLI_MEASURE_SOURCE_H

#include "cli/kernel/intree.h"
#include "cli/kernel/pmu.h"

enum traffic_kind { TRAFFIC_MEMORY, TRAFFIC_UPI, TRAFFIC_PCIE, TRAFFIC_KINDS };

#define ALL_TRAFFIC ((1 << TRAFFIC_KINDS) - 1)

struct traffic_names {
	const char *kind;
	const char *title;
	const char *unit;	/* of the socket PMU that has the totals */
	const char *box;	/* what one box measures */
	const char *directions[DIRECTIONS];
};

extern const struct traffic_names traffic_names[TRAFFIC_KINDS];

struct source {
	enum traffic_kind kind;
	char unit[64];		/* whose boxes count it */
	struct event events[DIRECTIONS][MAX_PROBES];
	unsigned int num_probes;
};

/* The socket PMU's event for one direction, to be freed. */
char *total_name(enum traffic_kind kind, int direction);
bool find_source(const struct pmu_list *pmus, enum traffic_kind kind,
		 struct source *source);

#endif
