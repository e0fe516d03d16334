// SPDX-License-Identifier: GPL-2.0
/* Binds the names in a metric's formula to events and to facts of the machine. */
#include <math.h>
#include <string.h>

#include "cli/eventlist/metric.h"
#include "cli/util/formula.h"
#include "cli/util/jsonfile.h"
#include "cli/util/text.h"

enum fact { SECONDS, MILLISECONDS, SOCKETS, CHAS, CORES, NUMBER };

/* A formula may use these as they are, or under an alias. */
static const char *const facts[NUMBER] = {
	[SECONDS] = "DURATIONTIMEINSECONDS",
	[MILLISECONDS] = "DURATIONTIMEINMILLISECONDS",
	[SOCKETS] = "SOCKET_COUNT",
	[CHAS] = "CHAS_PER_SOCKET",
	[CORES] = "CORES_PER_SOCKET",
};

/* Intel's formulas for these lack the duration, and hold only for the counts of a second. */
static const char *const timeless[] = {
	"Info_System_MEM_DRAM_Read_Latency", "Info_System_UPI_Data_Transmit_BW", NULL
};

struct metric_constant {
	enum fact fact;
	double number;
};

/* The first three make the value, and the others only describe it. */
static const char *const metric_keys[] = {
	"Events", "Constants", "Formula", "MetricName", "BriefDescription", "UnitOfMeasure",
	"BaseFormula", "Category", "CountDomain", "LegacyName", "Level", "LocateWith",
	"MetricGroup", "ParentCategory", "PublicDescription", "ResolutionLevels", "Threshold",
	NULL
};

static const char *const alias_keys[] = { "Name", "Alias", NULL };

/* The inputs' aliases, then the constants', and NULL. */
struct aliases {
	const char *names[METRIC_MAX_INPUTS + METRIC_MAX_CONSTANTS + NUMBER + 1];
	size_t count;
};

/* The functions that return char * give NULL, or a cause to be freed. */

static char *check_keys(const json_t *object, const char *const *known)
{
	const json_t *value;
	const char *key;

	json_object_foreach((json_t *)object, key, value)
		if (!is_listed(key, known) && !is_blank(value))
			return xasprintf("has the field \"%.40s\", whose effect is unknown", key);
	return NULL;
}

static char *add_alias(struct aliases *aliases, const json_t *item)
{
	const char *alias = text_of(item, "Alias");

	if (!*alias || !*text_of(item, "Name"))
		return xstrdup("has an event or a constant that lacks a Name or an Alias");
	if (is_listed(alias, aliases->names))
		return xasprintf("has the alias '%.40s' twice", alias);
	aliases->names[aliases->count++] = alias;
	return check_keys(item, alias_keys);
}

static char *check_uncore(const json_t *items, const struct intel_events *events)
{
	const json_t *item;
	size_t i;

	json_array_foreach(items, i, item) {
		const char *name = text_of(item, "Name");

		if (*name && strncasecmp(name, "UNC_", 4) && !has_intel_event(events, name))
			return xasprintf("needs the core event %.100s", name);
	}
	return json_array_size(items) ? NULL : xstrdup("counts no event");
}

static char *add_inputs(const json_t *items, const struct intel_events *events,
			struct intel_metric *metric, struct aliases *aliases)
{
	const json_t *item;
	size_t i;

	if (json_array_size(items) > METRIC_MAX_INPUTS)
		return xasprintf("has more than the limit of %d events", METRIC_MAX_INPUTS);
	json_array_foreach(items, i, item) {
		struct intel_input *input = APPEND(metric->inputs, metric->num_inputs);
		const char *name = text_of(item, "Name");
		char *error = add_alias(aliases, item);
		auto_char *cause = NULL;

		if (error)
			return error;
		input->alias = xstrdup(text_of(item, "Alias"));
		cause = resolve_intel_event(events, name, &input->event, &input->one_box);
		if (cause)
			return xasprintf("needs %.100s, which %s", name, cause);
	}
	return NULL;
}

static char *add_constants(const json_t *items, struct intel_metric *metric,
			   struct aliases *aliases)
{
	const json_t *item;
	size_t i;

	if (json_array_size(items) > METRIC_MAX_CONSTANTS)
		return xasprintf("has more than the limit of %d constants", METRIC_MAX_CONSTANTS);
	json_array_foreach(items, i, item) {
		struct metric_constant *constant = APPEND(metric->constants, metric->num_constants);
		const char *name = text_of(item, "Name");
		char *error = add_alias(aliases, item), *end;

		if (error)
			return error;
		while (constant->fact < NUMBER && strcasecmp(name, facts[constant->fact]))
			constant->fact++;
		constant->number = strtod(name, &end);
		if (constant->fact == NUMBER && (*end || !isfinite(constant->number)))
			return xasprintf("needs the constant %.60s, which is unknown", name);
	}
	for (enum fact fact = 0; fact < NUMBER; fact++) {
		if (is_listed(facts[fact], aliases->names))
			continue;
		aliases->names[aliases->count++] = facts[fact];
		APPEND(metric->constants, metric->num_constants)->fact = fact;
	}
	return NULL;
}

/* "a[0]" is the count of the first box. This blanks the index in @text. */
static char *take_first_box(char *text, const char *alias, struct intel_input *input)
{
	static const char first[] = "[0]";
	bool whole = false, indexed = false;

	for (size_t length; *text; text += length ?: 1) {
		length = strspn(text, WORD_LETTERS);
		if (length != strlen(alias) || strncmp(text, alias, length))
			continue;
		if (strncmp(text + length, first, strlen(first))) {
			whole = true;
		} else {
			memset(text + length, ' ', strlen(first));
			indexed = true;
		}
	}
	if (whole && indexed)
		return xasprintf("uses '%.40s' both for all boxes and for the first", alias);
	input->one_box |= indexed;
	return NULL;
}

static char *add_formula(struct intel_metric *metric, const struct aliases *aliases)
{
	auto_char *text = xstrdup(metric->text);
	auto_char *cause = NULL;

	for (size_t i = 0; i < metric->num_inputs; i++) {
		char *error = take_first_box(text, aliases->names[i], &metric->inputs[i]);

		if (error)
			return error;
	}
	metric->formula = formula_parse(text, aliases->names, aliases->count, &cause);
	return cause ? xasprintf("has a formula that %s", cause) : NULL;
}

static char *read_metric(const json_t *entry, const struct intel_events *events,
			 struct intel_metric *metric)
{
	const json_t *items = json_object_get(entry, "Events");
	const json_t *constants = json_object_get(entry, "Constants");
	struct aliases aliases = {};

	metric->name = xstrdup(text_of(entry, "MetricName"));
	metric->description = xstrdup(text_of(entry, "BriefDescription"));
	metric->unit = xstrdup(text_of(entry, "UnitOfMeasure"));
	metric->text = xstrdup(text_of(entry, "Formula"));
	if (!*metric->name)
		return xstrdup("MetricName: must be a string, and not empty");
	if (!json_is_array(items))
		return xstrdup("Events: must be an array");
	if (constants && !json_is_array(constants))
		return xstrdup("Constants: must be an array");

	metric->refusal = check_uncore(items, events);
	metric->uncore = !metric->refusal;
	if (metric->uncore)
		metric->refusal = check_keys(entry, metric_keys) ?:
				  add_inputs(items, events, metric, &aliases) ?:
				  add_constants(constants, metric, &aliases) ?:
				  add_formula(metric, &aliases);
	return NULL;
}

char *add_intel_metrics(const json_t *root, const struct intel_events *events,
			struct intel_metrics *list)
{
	const json_t *entry, *entries = json_object_get(root, "Metrics");
	size_t i;

	if (!json_is_array(entries))
		return xstrdup("Metrics: is missing; this needs one of Intel's metric files");
	if (list->count + json_array_size(entries) > MAX_METRICS)
		return xasprintf("Metrics: has more than the limit of %d", MAX_METRICS);
	json_array_foreach(entries, i, entry) {
		auto_char *cause = read_metric(entry, events, APPEND(list->metrics, list->count));

		if (cause)
			return xasprintf("Metrics[%zu].%s", i, cause);
	}
	return NULL;
}

void free_intel_metrics(struct intel_metrics *list)
{
	struct intel_metric *metric;

	for_each_element(metric, list->metrics, list->count) {
		for (size_t i = 0; i < metric->num_inputs; i++) {
			free_event(&metric->inputs[i].event);
			free(metric->inputs[i].alias);
		}
		free(metric->name);
		free(metric->description);
		free(metric->unit);
		free(metric->inputs);
		free(metric->refusal);
		free(metric->text);
		free(metric->constants);
		formula_free(metric->formula);
	}
	free(list->metrics);
	*list = (struct intel_metrics){};
}

double evaluate_intel_metric(const struct intel_metric *metric, const double *counts,
			     const struct metric_context *context)
{
	double divisor = is_listed(metric->name, timeless) ? context->seconds : 1;
	const double known[NUMBER] = {
		[SECONDS] = context->seconds / divisor,
		[MILLISECONDS] = context->seconds / divisor * 1000,
		[SOCKETS] = context->sockets,
		[CHAS] = context->chas_per_socket,
		/* It only ever divides the slices' clock, and a slice may lack its core. */
		[CORES] = context->chas_per_socket,
	};
	double values[FORMULA_MAX_NAMES], *value = values;

	if (metric->refusal)
		return NAN;
	for (size_t i = 0; i < metric->num_inputs; i++)
		*value++ = counts[i] / divisor;
	for (size_t i = 0; i < metric->num_constants; i++) {
		const struct metric_constant *constant = &metric->constants[i];

		if (constant->fact == NUMBER)
			*value++ = constant->number;
		else
			*value++ = known[constant->fact] > 0 ? known[constant->fact] : NAN;
	}
	return formula_evaluate(metric->formula, values);
}
