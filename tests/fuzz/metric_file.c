// SPDX-License-Identifier: GPL-2.0
/* Metric files: a metric is refused, or has clean terms and no infinite value. */
#include <assert.h>
#include <math.h>
#include <string.h>

#include "cli/eventlist/metric.h"
#include "cli/util/jsonfile.h"
#include "fuzz.h"

static void check_metric(const struct intel_metric *metric)
{
	static const struct metric_context context = { 1.5, 2, 8 };
	static const double counts[METRIC_MAX_INPUTS] = { 3, 1e18, 0, 7 };

	assert(!isinf(evaluate_intel_metric(metric, counts, &context)));
	for (size_t i = 0; !metric->refusal && i < metric->num_inputs; i++)
		assert(!strpbrk(metric->inputs[i].event.terms, " \t\n\"'$`;{}:/"));
}

static json_t *event(const char *name, const char *unit, const char *filter)
{
	return json_pack("{ss,ss,ss,si,ss}", "EventName", name, "Unit", unit, "Filter", filter,
			 "EventCode", 1, "Counter", "0");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	json_auto_t *entries = json_pack("[ooo]", event("UNC_M_READS", "iMC", "na"),
					 event("UNC_P_TICKS", "PCU", "na"),
					 event("UNC_CHA_FILTERED", "CHA", "CHAFilter1"));
	struct intel_metrics list = {};
	struct intel_events events = {};
	char *error = add_intel_events(entries, &events);
	json_auto_t *root = parse_json((const char *)data, size, &error);

	if (root)
		error = add_intel_metrics(root, &events, &list);
	for (size_t i = 0; !error && i < list.count; i++)
		check_metric(&list.metrics[i]);
	free(error);
	free_intel_metrics(&list);
	free_intel_events(&events);
	return 0;
}
