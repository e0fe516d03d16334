// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: evaluate 'SECONDS SOCKETS CHAS' 'COUNT...' METRICS EVENTS...
 * Prints the uncore metrics of a file as JSON, evaluated on those counts.
 */
#include <math.h>

#include "cli/eventlist/metric.h"
#include "cli/util/jsonfile.h"
#include "cli/util/text.h"

static json_t *result_of(const struct intel_metric *metric, const double *counts,
			 const struct metric_context *context)
{
	double value = evaluate_intel_metric(metric, counts, context);
	json_t *one_box = json_array();

	for (size_t i = 0; i < metric->num_inputs; i++)
		json_array_append_new(one_box, json_boolean(metric->inputs[i].one_box));
	return json_pack("{so?,ss?,so}", "value", isnan(value) ? NULL : json_real(value),
			 "refusal", metric->refusal, "one_box", one_box);
}

int main(int argc, char **argv)
{
	double counts[METRIC_MAX_INPUTS];
	struct intel_metrics metrics = {};
	struct intel_events events = {};
	const struct intel_metric *metric;
	json_t *results = json_object();
	struct metric_context context;
	char *error = NULL;

	if (argc < 5 || sscanf(argv[1], "%lf %u %u", &context.seconds, &context.sockets,
			       &context.chas_per_socket) != 3)
		errx(EXIT_FAILURE, "needs a context, counts, a metric file and its event files");
	for (size_t i = 0; i < ARRAY_SIZE(counts); i++)
		counts[i] = strtod(argv[2], &argv[2]);
	for (int i = 4; i < argc && !error; i++)
		error = add_intel_events(read_json(argv[i], INTEL_FILE_MAX_MIB), &events);
	if (!error)
		error = add_intel_metrics(read_json(argv[3], INTEL_FILE_MAX_MIB), &events,
					  &metrics);
	if (error)
		errx(EXIT_FAILURE, "%s", error);

	for_each_element(metric, metrics.metrics, metrics.count)
		if (metric->uncore)
			json_object_set_new(results, metric->name,
					    result_of(metric, counts, &context));
	print_json(results);
	return 0;
}
