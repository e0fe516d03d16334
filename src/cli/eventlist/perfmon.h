/* SPDX-License-Identifier: GPL-2.0 */
/* This CPU's events and metrics, from a checkout of github.com/intel/perfmon. */
#ifndef PMUBOX_CLI_EVENTLIST_PERFMON_H
#define PMUBOX_CLI_EVENTLIST_PERFMON_H

#include "cli/eventlist/intel.h"

struct intel_input {
	struct intel_event event;	/* modifiers such as :c1 are in its terms */
	bool one_box;			/* :one_unit */
};

struct intel_metric {
	char *name, *description, *unit;
	struct intel_input *inputs;
	size_t num_inputs;
};

struct perfmon {
	struct intel_events events;
};

/* A constant that is 0 is unknown, and a metric that uses it is undefined. */
struct metric_context {
	double seconds;
	unsigned int sockets, chas_per_socket, cores_per_socket;
};

/* Exits on an error. */
void read_perfmon(const char *dir, struct perfmon *perfmon, bool with_metrics);
void free_perfmon(struct perfmon *perfmon);
/* @name is in any case. Exits if there is none, or it cannot be counted. */
const struct intel_metric *find_intel_metric(struct perfmon *perfmon, const char *name);
/* @counts are in the order of the inputs. NAN if it is undefined. */
double evaluate_intel_metric(const struct intel_metric *metric, const double *counts,
			     const struct metric_context *context);

#endif
