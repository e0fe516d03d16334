// SPDX-License-Identifier: GPL-2.0
/* pmubox list: gathers units and events as JSON, from the driver or files. */
#include <fnmatch.h>

#include "cli/cmd/list.h"
#include "cli/eventlist/files.h"
#include "cli/eventlist/listing.h"
#include "cli/kernel/catalogue.h"
#include "cli/util/suggest.h"
#include "cli/util/text.h"
#include "lib/layout.h"
#include "lib/ops.h"
#include "lib/request.h"
#include "lib/scope.h"
#include "lib/terms.h"

static bool matches(const char *glob, const char *name)
{
	return !fnmatch(glob, name, FNM_CASEFOLD);
}

static json_t *hex(u64 number)
{
	return json_sprintf("0x%llx", number);
}

/* What the events of both sources have. */
static json_t *new_event(const char *name, const char *description, u64 code,
			 const char *counter_type, u64 counters)
{
	return checked(json_pack("{ss,so,so,ss,so}",
				 "name", name,
				 "description", json_text(description ?: ""),
				 "code", hex(code),
				 "counter_type", counter_type,
				 "counters", bit_numbers(&counters, sizeof(counters))));
}

/* The engine's own answer: general counters, the fixed one, then the others. */
static u64 counters_for(const struct pmubox_type *type,
			const struct pmubox_named_event *event,
			const struct pmubox_umask *umask, u64 *code)
{
	struct pmubox_encoding encoding;
	struct pmubox_reason why;
	u64 config[CONFIG_WORDS], counters = 0;

	if (pmubox_encode_named(type, event, umask, config, &why) ||
	    pmubox_encode(type, config, &encoding, &why))
		errx(EXIT_FAILURE, "%s/%s: %s", type->name, event->name,
		     why.text);
	*code = config[0];
	for (unsigned int i = 0; i < encoding.count; i++)
		counters |= encoding.requests[i].counters;
	return counters;
}

static const char *counter_type_of(const struct pmubox_type *type, u64 counters)
{
	if (counters & pmubox_general_counters(type))
		return "general";
	if (counters & pmubox_mask(pmubox_controlled_counters(type)))
		return "fixed";
	return "free-running";
}

static json_t *catalogue_umask(const struct pmubox_type *type,
			       const struct pmubox_named_event *event,
			       const struct pmubox_umask *umask, bool socket)
{
	char *string = catalogue_string(type, event, umask, socket);
	u64 code, counters = counters_for(type, event, umask, &code);

	counters &= pmubox_general_counters(type);
	return json_pack("{ss,so,so,so,so}",
			 "name", umask->name,
			 "description", json_text(umask->description ?: ""),
			 "code", hex(umask->code),
			 "counters", bit_numbers(&counters, sizeof(counters)),
			 "perf", json_take_text(string));
}

static json_t *catalogue_event(const struct pmubox_type *type,
			       const struct pmubox_named_event *event,
			       bool socket)
{
	u64 code, counters = counters_for(type, event, NULL, &code);
	char *string = catalogue_string(type, event, NULL, socket);
	const struct pmubox_umask *umask = event->umasks;
	json_t *umasks = json_array(), *object, *more;

	for (; umask && umask->name; umask++)
		json_array_append_new(umasks, catalogue_umask(type, event,
							      umask, socket));
	object = new_event(event->name, event->description, code,
			   counter_type_of(type, counters),
			   counters & pmubox_general_counters(type));
	more = json_pack("{ss,so,sI,ss*,so*,so}",
			 "terms", event->terms,
			 "perf", json_take_text(string),
			 "flags", (json_int_t)event->flags,
			 "scale", event->scale,
			 "unit", event->unit ? json_text(event->unit) : NULL,
			 "umasks", umasks);
	json_object_update_new(object, checked(more));
	return object;
}

static bool event_matches(const char *glob,
			  const struct pmubox_named_event *event)
{
	const struct pmubox_umask *umask = event->umasks;

	for (; umask && umask->name; umask++) {
		auto_char *name = xasprintf("%s.%s", event->name, umask->name);

		if (matches(glob, name))
			return true;
	}
	return matches(glob, event->name);
}

static void add_events(json_t *events, const struct pmubox_type *type,
		       bool socket, const char *glob)
{
	const struct pmubox_named_event *event;

	event = socket ? type->socket_events : type->events;
	for (; event && event->name; event++)
		if (event_matches(glob, event))
			json_array_append_new(events, catalogue_event(type, event,
								      socket));
}

/* The driver makes no PMU for a box that is dead on every die. */
static json_t *boxes_of(const struct pmubox_description *description,
			const struct pmu_list *pmus)
{
	const struct pmubox_box_row *row = description->boxes;
	json_t *boxes = json_array();

	for (; row && row->count; row++) {
		auto_char *name = xasprintf("uncore_%s_%u", description->type.name, row->id);

		if (!row->unreachable &&
		    (description->type.num_boxes == 1 || find_pmu(pmus, name)))
			json_array_append_new(boxes, json_pack("{si,si}", "die", row->die,
							       "id", row->id));
	}
	return boxes;
}

static void add_type(json_t *units, const struct pmubox_description *description,
		     const struct pmu_list *pmus, const char *glob)
{
	const struct pmubox_type *type = &description->type;
	json_t *names = json_array(), *events = json_array(), *unit;
	const struct pmu *pmu;
	bool whole = false;

	for_each_pmu(pmu, pmus) {
		if (!is_pmu_of(pmu, description))
			continue;
		json_array_append_new(names, json_string(pmu->name));
		whole |= matches(glob, pmu->name);
	}
	whole |= matches(glob, type->name);
	add_events(events, type, false, whole ? "*" : glob);
	add_events(events, type, true, whole ? "*" : glob);

	unit = json_pack("{ss,ss,ss,so,so,si,si,si,si,so}",
			 "name", type->name,
			 "access", type->ops->name,
			 "scope", pmubox_scope_name(type->scope),
			 "pmus", names,
			 "boxes", boxes_of(description, pmus),
			 "counters", type->num_counters,
			 "counter_bits", type->perf_ctr_bits,
			 "fixed_counters", !!type->fixed_ctr_bits,
			 "free_running_counters", pmubox_total_counters(type) -
				pmubox_controlled_counters(type),
			 "events", events);
	if (whole || json_array_size(events))
		json_array_append(units, checked(unit));
	json_decref(unit);
}

static json_t *events_of_unit(json_t *units, const char *name)
{
	if (!find_object(units, "name", name))
		json_array_append_new(units, json_pack("{ss,s[]}", "name", name, "events"));
	return json_object_get(find_object(units, "name", name), "events");
}

static void add_intel_event(json_t *units, const struct intel_event *event,
			    const struct pmu_list *pmus, bool socket)
{
	json_t *object = new_event(event->name, event->description, event->code,
				   event->fixed ? "fixed" :
				   event->free_running ? "free-running" :
				   "general", event->counters);

	if (event->terms) {
		auto_char *pmu = intel_pmu_name(event, pmus, socket);

		json_object_set_new(object, "terms", json_string(event->terms));
		json_object_set_new(object, "perf",
				    json_take_text(intel_string(event, pmu)));
	}
	if (event->refusal)
		json_object_set_new(object, "refusal", json_text(event->refusal));
	if (event->open_filter)
		json_object_set_new(object, "needs_filter", json_text(event->open_filter));
	if (event->terms && event->scale_unit)
		json_object_set_new(object, "each_count",
				    json_take_text(xasprintf("%.10g %s", event->scale,
							     event->scale_unit)));
	json_object_set_new(object, "deprecated",
			    json_boolean(event->deprecated));
	json_array_append_new(events_of_unit(units, event->unit), object);
}

static json_t *metric_json(const struct intel_metric *metric, const struct pmu_list *pmus,
			   bool socket)
{
	json_t *events = json_array();

	for (size_t i = 0; !metric->refusal && i < metric->num_inputs; i++) {
		const struct intel_input *input = &metric->inputs[i];
		auto_char *pmu = intel_pmu_name(&input->event, pmus, socket && !input->one_box);
		auto_char *string = intel_string(&input->event, pmu);

		json_array_append_new(events, json_pack("{ss,ss,ss,sb}",
							"name", input->event.name,
							"alias", input->alias,
							"perf", string,
							"one_box", input->one_box));
	}
	return checked(json_pack("{ss,ss,ss,ss,so,so*}",
				 "name", metric->name,
				 "description", metric->description,
				 "unit", metric->unit,
				 "formula", metric->text,
				 "events", events,
				 "refusal", metric->refusal ? json_text(metric->refusal) : NULL));
}

struct source {
	struct perfmon files;
	struct pmubox_description **catalogues;	/* NULL if there are files */
	struct pmu_list pmus;
	bool metrics, socket;
};

/* The units, or the metrics, that match. */
static json_t *gather(const struct source *source, const char *pattern)
{
	const struct intel_metrics *metrics = &source->files.metrics;
	const struct intel_events *events = &source->files.events;
	auto_char *glob = xasprintf("*%s*", pattern);
	const struct intel_metric *metric;
	const struct intel_event *event;
	json_t *found = json_array();

	for_each_element(metric, metrics->metrics, metrics->count)
		if (metric->uncore && matches(glob, metric->name))
			json_array_append_new(found, metric_json(metric, &source->pmus,
								 source->socket));
	if (source->metrics)
		return found;

	for_each_element(event, events->events, events->count)
		if (matches(glob, event->name) || matches(glob, event->unit))
			add_intel_event(found, event, &source->pmus, source->socket);
	for (size_t i = 0; source->catalogues && source->catalogues[i]; i++)
		add_type(found, source->catalogues[i], &source->pmus, glob);
	return found;
}

static void report_no_match(struct source *source, const char *pattern)
{
	json_auto_t *all = gather(source, "");
	auto_char *shown = printable(pattern);
	const json_t *entry;
	const char **names = NULL;
	auto_char *hint = NULL;
	size_t count = 0, i, j;

	/* If it is a metric that is left out, this says why. */
	for (i = 0; i < source->files.metrics.count; i++)
		if (!strcasecmp(source->files.metrics.metrics[i].name, pattern))
			find_intel_metric(&source->files, pattern);

	json_array_foreach(all, i, entry) {
		const json_t *events = source->metrics ? NULL : json_object_get(entry, "events");

		*APPEND(names, count) = text_of(entry, "name");
		for (j = 0; j < json_array_size(events); j++)
			*APPEND(names, count) = text_of(json_array_get(events, j), "name");
	}
	APPEND(names, count);
	hint = did_you_mean(pattern, names);
	warnx("no %s matches '%s'%s", source->metrics ? "uncore metric" : "unit or event", shown,
	      hint);
	free(names);
}

static int run_list(int argc, char **argv)
{
	enum { OPTION_METRICS = 256 };
	static const struct option options[] = {
		{ "events", required_argument, NULL, 'e' },
		{ "json", no_argument, NULL, 'j' },
		{ "metrics", no_argument, NULL, OPTION_METRICS },
		{ "perfmon", required_argument, NULL, 'P' },
		{ "socket", no_argument, NULL, 's' },
		{}
	};
	struct file_options files = {};
	json_auto_t *found = NULL;
	struct source source = {};
	bool json = false;
	int option;

	while ((option = next_option(argc, argv, "e:jP:s", options)) != -1) {
		note_file_option(&files, option, optarg);
		json |= option == 'j';
		source.metrics |= option == OPTION_METRICS;
		source.socket |= option == 's';
	}
	expect_operands(argc, argv, 0, 1);
	if (source.metrics && !files.dir)
		usage_error("--metrics needs --perfmon");
	if (source.socket && !files.dir && !files.count)
		usage_error("--socket needs a file; 'pmubox encode --socket' does without");
	source.pmus = list_pmus();
	if (!read_file_options(&files, &source.files, source.metrics))
		source.catalogues = read_catalogues(&source.pmus);

	found = gather(&source, argv[optind] ?: "");
	if (json)
		print_json(json_pack("{sO}", source.metrics ? "metrics" : "units", found));
	else if (source.metrics)
		print_metric_listing(found);
	else
		print_listing(found);
	if (!json_array_size(found))
		report_no_match(&source, argv[optind] ?: "");

	if (source.catalogues)
		free_catalogues(source.catalogues);
	free_perfmon(&source.files);
	free_pmus(&source.pmus);
	return json_array_size(found) ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command list_command = {
	.name = "list",
	.summary = "show units and their named events",
	.help = "Usage: pmubox list [OPTION]... [PATTERN]\n"
		"\n"
		"Show each unit's boxes and counters, and each event's meaning, unit masks\n"
		"and string for 'perf stat -e'. PATTERN is part of the name of a unit or an\n"
		"event, in any case, and may hold *, ? and [...].\n"
		"\n"
		"Options:\n"
		"  -P, --perfmon DIR  show this CPU's events from a checkout of intel/perfmon\n"
		"      --metrics      with --perfmon, show its metrics of uncore events instead\n"
		"  -e, --events FILE  show an uncore event file of Intel's or of perf's\n"
		"  -j, --json         print JSON\n"
		"  -s, --socket       with files, give strings for the socket PMUs\n"
		"\n"
		"Examples:\n"
		"  pmubox list imc\n"
		"  pmubox list --perfmon ~/perfmon --metrics latency\n"
		"  pmubox list --events graniterapids_uncore.json 'tor_inserts*miss'\n",
	.run = run_list,
};
