/* SPDX-License-Identifier: GPL-2.0 */
/* The entries of Intel's metric files. */
#ifndef PMUBOX_CLI_EVENTLIST_METRIC_H
#define PMUBOX_CLI_EVENTLIST_METRIC_H

#include "cli/eventlist/intel.h"

#define MAX_METRICS 4096
#define METRIC_MAX_INPUTS 32
#define METRIC_MAX_CONSTANTS 16

struct intel_input {
	struct intel_event event;	/* modifiers such as :c1 are in its terms */
	bool one_box;			/* :one_unit, or [0] in the formula */
	char *alias;			/* its name in the formula */
};

struct intel_metric {
	char *name, *description, *unit;
	struct intel_input *inputs;
	size_t num_inputs;
	bool uncore;		/* it has events, and all are of the uncore */
	char *refusal;		/* NULL, or words after its name: why it cannot be had */
	char *text;		/* the formula, as in the file */
	struct formula *formula;
	struct metric_constant *constants;
	size_t num_constants;
};

struct intel_metrics {
	struct intel_metric *metrics;
	size_t count;
};

/* A constant that is 0 is unknown, and a metric that uses it is undefined. */
struct metric_context {
	double seconds;
	unsigned int sockets, chas_per_socket;
};

/* Adds the metrics of a file to @list. Returns NULL, or an error to be freed. */
char *add_intel_metrics(const json_t *root, const struct intel_events *events,
			struct intel_metrics *list);
void free_intel_metrics(struct intel_metrics *list);
/* @counts are in the order of the inputs. NAN if it is undefined. */
double evaluate_intel_metric(const struct intel_metric *metric, const double *counts,
			     const struct metric_context *context);

#endif
