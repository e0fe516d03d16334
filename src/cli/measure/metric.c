// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "cli/measure/metric.h"
#include "cli/util/split.h"
#include "cli/util/suggest.h"
#include "cli/util/text.h"

/* NULL if the list has it already. */
static struct metric *append(struct metric_list *list, const char *name, const char *unit,
			     bool by_name)
{
	struct metric *metric;

	for_each_metric(metric, list) {
		if (!strcmp(metric->name, name)) {
			metric->by_name |= by_name;
			return NULL;
		}
	}
	metric = APPEND(list->metrics, list->count);
	*metric = (struct metric){ .name = name, .title = name, .unit = unit, .by_name = by_name };
	return metric;
}

static void forget_inputs(struct metric *metric)
{
	if (metric->variables)
		free_list(&metric->variables);
	free(metric->inputs);
	metric->inputs = NULL;
	metric->num_inputs = 0;
	metric->absent = NULL;
}

static void free_metric(struct metric *metric)
{
	forget_inputs(metric);
	if (metric->formula)
		formula_free(metric->formula);
}

static void try_formula(struct metric *metric, const struct totals *totals, const char *text)
{
	const char *earlier = metric->absent;
	char *error;

	forget_inputs(metric);
	metric->variables = formula_variables(text);
	for (char **name = metric->variables; *name && !metric->absent; name++) {
		struct input *input = APPEND(metric->inputs, metric->num_inputs);
		struct variable variable = find_variable(*name);

		*input = (struct input){ .name = *name, .kind = variable.kind };
		metric->absent = find_total(totals, variable.event, &input->total);
		input->total.busiest = variable.busiest;
	}
	/* The earlier formula may be this CPU's, and then its reason says more. */
	if (metric->absent && earlier && !strcmp(metric->absent, NO_EVENT))
		metric->absent = earlier;
	if (metric->absent)
		return;
	metric->formula = formula_parse(text, (const char *const *)metric->variables,
					metric->num_inputs, &error);
	if (!metric->formula)
		errx(EXIT_FAILURE, "%s: %s", metric->name, error);
}

static void choose_formula(struct metric *metric, const struct totals *totals)
{
	for (size_t i = 0; i < ARRAY_SIZE(metric->builtin->formulas); i++)
		if (metric->builtin->formulas[i] && !metric->formula)
			try_formula(metric, totals, metric->builtin->formulas[i]);
}

static bool stands_in_for(const struct builtin *builtin, const struct metric *metric)
{
	for (size_t i = 0; i < ARRAY_SIZE(builtin->instead_of); i++)
		if (builtin->instead_of[i] && !strcmp(builtin->instead_of[i], metric->name))
			return true;
	return false;
}

static void point_to_substitute(struct metric *metric, const struct totals *totals)
{
	for (const struct builtin *builtin = builtins; builtin->name; builtin++) {
		struct metric trial = { .name = builtin->name, .builtin = builtin };

		if (!stands_in_for(builtin, metric))
			continue;
		choose_formula(&trial, totals);
		if (!trial.absent)
			metric->absent = builtin->as_reason;
		free_metric(&trial);
	}
}

void add_builtin(struct metric_list *list, const struct totals *totals,
		 const struct builtin *builtin, bool by_name)
{
	struct metric *metric;

	/* It is needed to correct that clock, and so comes first. */
	if (strstr(builtin->formulas[0], "llc_clock"))
		add_builtin(list, totals, sleep_share, false);
	metric = append(list, builtin->name, builtin->unit, by_name);
	if (!metric)
		return;
	metric->title = builtin->title;
	metric->builtin = builtin;
	choose_formula(metric, totals);
	if (metric->absent)
		point_to_substitute(metric, totals);
}

void add_substitute(struct metric_list *list, const struct totals *totals,
		    const struct builtin *builtin, bool by_name)
{
	struct metric *metric;

	for_each_metric(metric, list)
		if (stands_in_for(builtin, metric) && !metric->absent)
			return;
	add_builtin(list, totals, builtin, by_name);
	metric = &list->metrics[list->count - 1];
	if (metric->builtin == builtin && metric->absent) {
		forget_inputs(metric);
		list->count--;
	}
}

static void add_intel_input(struct metric *metric, const struct totals *totals,
			    const struct intel_event *event, enum reading_kind kind)
{
	struct input *input = APPEND(metric->inputs, metric->num_inputs);
	const char *why = encode_total(totals, event, &input->total);

	input->name = event->name;
	input->kind = kind;
	metric->absent = metric->absent ?: why;
}

static __noreturn void refuse_name(const char *what, const char *name, const char **names)
{
	auto_char *hint = did_you_mean(name, names);

	errx(EXIT_FAILURE, "there is no %s '%s'%s", what, printable(name),
	     *hint ? hint : "; Intel's names need --perfmon");
}

static const struct builtin *find_builtin(const char *name)
{
	const char **names = NULL;
	size_t count = 0;

	for (const struct builtin *builtin = builtins; builtin->name; builtin++)
		if (!strcasecmp(builtin->name, name))
			return builtin;
	for (const struct builtin *builtin = builtins; builtin->name; builtin++)
		*APPEND(names, count) = builtin->name;
	APPEND(names, count);
	refuse_name("metric", name, names);
}

void add_metric(struct metric_list *list, const struct totals *totals, struct perfmon *perfmon,
		const char *name)
{
	const struct intel_metric *intel;
	struct metric *metric;

	if (!perfmon) {
		add_builtin(list, totals, find_builtin(name), true);
		return;
	}
	intel = find_intel_metric(perfmon, name);
	metric = append(list, intel->name, intel->unit, true);
	if (!metric)
		return;
	metric->intel = intel;
	for (size_t i = 0; i < intel->num_inputs; i++)
		add_intel_input(metric, totals, &intel->inputs[i].event,
				intel->inputs[i].one_box ? READ_PER_BOX : READ_SUM);
}

void add_event(struct metric_list *list, const struct totals *totals,
	       const struct perfmon *perfmon, const char *name)
{
	const struct intel_event *event = perfmon ? find_intel_event(&perfmon->events, name) : NULL;
	struct input input = { .name = name };
	struct metric *metric;

	if (!event && find_total(totals, name, &input.total))
		refuse_name("event", name, total_names(totals));
	metric = append(list, name, input.total.events[0].bytes ? UNIT_BYTES : UNIT_COUNT, true);
	if (metric && event)
		add_intel_input(metric, totals, event, READ_SUM);
	else if (metric)
		*APPEND(metric->inputs, metric->num_inputs) = input;
}

void free_metrics(struct metric_list *list)
{
	struct metric *metric;

	for_each_metric(metric, list)
		free_metric(metric);
	free(list->metrics);
}
