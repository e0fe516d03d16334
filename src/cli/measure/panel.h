/* SPDX-License-Identifier: GPL-2.0 */
/* The gauges that a command has asked for, in every place, and read together. */
#ifndef PMUBOX_CLI_MEASURE_PANEL_H
#define PMUBOX_CLI_MEASURE_PANEL_H

#include "cli/measure/gauge.h"

struct panel_choice {
	unsigned int topics;
	bool per_node;
	bool per_bus;
	char **events, **metrics;	/* by name */
	size_t num_events, num_metrics;
	struct perfmon *perfmon;	/* NULL if the names are our own */
};

struct panel {
	const struct panel_choice *choice;
	const struct machine *machine;
	struct totals totals;
	struct metric_list metrics;
	struct gauge *gauges;	/* by metric, then by place */
	size_t count;
	struct stopwatch watch;
	unsigned long samples;	/* since it was opened */
};

#define for_each_gauge(gauge, panel) for_each_element(gauge, (panel)->gauges, (panel)->count)

/* Starts counting. It exits on an unknown name, or for want of privilege. */
void panel_open(struct panel *panel, const struct machine *machine,
		const struct panel_choice *choice);
/* Ends the interval, and fills in the values. */
void panel_sample(struct panel *panel);
/*
 * Whether it must be opened anew on the same machine: perf has ended an event, or a
 * metric that could not be opened now can. This may time a clock.
 */
bool panel_is_stale(const struct panel *panel);
void panel_close(struct panel *panel);

/* NULL if any gauge can be measured. */
const char *panel_why_empty(const struct panel *panel);
/* NULL if there is none. */
const struct gauge *find_gauge(const struct panel *panel, const char *metric,
			       const struct place *place);

#endif
