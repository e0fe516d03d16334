/* SPDX-License-Identifier: GPL-2.0 */
/* A metric is a formula over totals: a built-in one, one of Intel's, or a single event. */
#ifndef PMUBOX_CLI_MEASURE_METRIC_H
#define PMUBOX_CLI_MEASURE_METRIC_H

#include "cli/eventlist/perfmon.h"
#include "cli/measure/builtin.h"
#include "cli/measure/total.h"
#include "cli/util/formula.h"

struct input {
	const char *name;
	struct total total;
	enum reading_kind kind;
};

struct metric {
	const char *name;
	const char *title;
	const char *unit;
	const char *absent;	/* why this machine cannot give it, or NULL */
	bool by_name;		/* it was singled out, or its group was */
	struct input *inputs;
	size_t num_inputs;

	/* With neither of these, it is the count of its only input. */
	const struct builtin *builtin;
	const struct intel_metric *intel;
	struct formula *formula;	/* of the built-in one */
	char **variables;
};

struct metric_list {
	struct metric *metrics;
	size_t count;
};

#define for_each_metric(metric, list) for_each_element(metric, (list)->metrics, (list)->count)

/* These do nothing if the list has it already. The last two exit if there is no @name. */
void add_builtin(struct metric_list *list, const struct totals *totals,
		 const struct builtin *builtin, bool by_name);
/* Only if this machine can give it, and not the metric that it stands in for. */
void add_substitute(struct metric_list *list, const struct totals *totals,
		    const struct builtin *builtin, bool by_name);
/* With a @perfmon, the names are Intel's. */
void add_metric(struct metric_list *list, const struct totals *totals, struct perfmon *perfmon,
		const char *name);
void add_event(struct metric_list *list, const struct totals *totals,
	       const struct perfmon *perfmon, const char *name);
void free_metrics(struct metric_list *list);

#endif
