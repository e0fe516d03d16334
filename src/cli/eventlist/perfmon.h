/* SPDX-License-Identifier: GPL-2.0 */
/* This CPU's events and metrics, from a checkout of github.com/intel/perfmon. */
#ifndef PMUBOX_CLI_EVENTLIST_PERFMON_H
#define PMUBOX_CLI_EVENTLIST_PERFMON_H

#include "cli/eventlist/metric.h"

struct perfmon {
	struct intel_events events;
	struct intel_metrics metrics;
};

/* Fills @perfmon. Exits on an error. */
void read_perfmon(const char *dir, struct perfmon *perfmon, bool with_metrics);
void free_perfmon(struct perfmon *perfmon);
/* @name is in any case. Exits if there is none, or it cannot be counted. */
const struct intel_metric *find_intel_metric(struct perfmon *perfmon, const char *name);

#endif
