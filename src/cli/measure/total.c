// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>

#include "cli/kernel/catalogue.h"
#include "cli/kernel/sysfs.h"
#include "cli/measure/total.h"
#include "cli/util/split.h"
#include "cli/util/text.h"

#define NO_UNIT "this machine has no such unit"

struct socket_events {
	const struct pmu *pmu;
	char **names;
	struct pmubox_description *catalogue;	/* NULL until it is needed */
};

#define for_each_socket_pmu(socket, totals) \
	for_each_element(socket, (totals)->sockets, (totals)->count)

struct totals list_totals(const struct machine *machine)
{
	struct totals totals = { .machine = machine };
	const struct pmu *pmu;

	for_each_pmu(pmu, &machine->pmus)
		if (pmu->kind == PMU_SOCKET)
			*APPEND(totals.sockets, totals.count) = (struct socket_events){
				pmu, sysfs_list("%s/events", pmu->dir)
			};
	return totals;
}

void free_totals(struct totals *totals)
{
	struct socket_events *socket;

	for_each_socket_pmu(socket, totals) {
		free_list(&socket->names);
		pmubox_free_description(socket->catalogue);
	}
	free(totals->sockets);
}

const char **total_names(const struct totals *totals)
{
	const struct socket_events *socket;
	const char **names = NULL;
	size_t count = 0;

	for_each_socket_pmu(socket, totals)
		for (char **name = socket->names; *name; name++)
			if (!strchr(*name, '.'))
				*APPEND(names, count) = *name;
	APPEND(names, count);
	return names;
}

/* A socket PMU need not be named after its boxes. */
static const struct pmubox_type *type_of(struct socket_events *socket)
{
	static const struct pmubox_type gone = { .name = "" };

	if (!socket->catalogue)
		socket->catalogue = read_catalogue(socket->pmu->name);
	return socket->catalogue ? &socket->catalogue->type : &gone;
}

static bool find_on_socket(const struct totals *totals, const char *name, struct total *total)
{
	struct socket_events *socket;

	for_each_socket_pmu(socket, totals) {
		for (char **own = socket->names; *own; own++) {
			if (strcasecmp(*own, name) || !pmu_encode(socket->pmu, *own, total->events))
				continue;
			snprintf(total->unit, sizeof(total->unit), "%s", type_of(socket)->name);
			total->socket = socket->pmu;
			total->per_complex = type_of(socket)->scope == PMUBOX_SCOPE_L3;
			total->approximate = is_approximate(type_of(socket), total->events);
			total->num_events = 1;
			return true;
		}
	}
	return false;
}

static bool take_source(const struct source *source, const char *name, struct total *total)
{
	for (int i = 0; i < DIRECTIONS; i++) {
		auto_char *own = total_name(source->kind, source->directions[i] ?: "");

		if (!source->directions[i] || strcasecmp(own, name))
			continue;
		strcpy(total->unit, source->unit);
		memcpy(total->events, source->events[i], sizeof(total->events));
		total->num_events = source->num_events[i];
		total->socket = source->socket;
		total->approximate = source->approximate;
		total->of_instances = source->shape == SOURCE_INSTANCES;
		return true;
	}
	return false;
}

static bool find_on_boxes(const struct pmu_list *pmus, const char *name, struct total *total)
{
	struct source source;

	for (int kind = 0; kind < TRAFFIC_KINDS; kind++) {
		const char *word = traffic_names[kind].kind;

		if (!strncasecmp(name, word, strlen(word)) && find_source(pmus, kind, &source))
			return take_source(&source, name, total);
	}
	return false;
}

static const char *why_absent(const char *name)
{
	json_auto_t *units = read_inventory("units");
	const char *why = NO_EVENT;
	const json_t *unit;
	size_t i;

	json_array_foreach(units, i, unit) {
		if (!strstr(text_of(unit, "totals"), name))
			continue;
		if (is_refused(unit))
			return "the driver refused its unit; 'pmubox doctor' says why";
		why = NO_UNIT;
	}
	return json_array_size(units) ? why : "the uncore's driver names no event for it";
}

const char *find_total(const struct totals *totals, const char *name, struct total *total)
{
	*total = (struct total){};
	return find_on_socket(totals, name, total) ||
	       find_on_boxes(&totals->machine->pmus, name, total) ? NULL : why_absent(name);
}

const char *encode_total(const struct totals *totals, const struct intel_event *event,
			 struct total *total)
{
	const struct pmu_list *pmus = &totals->machine->pmus;
	auto_char *name = intel_pmu_name(event, pmus, false);
	struct socket_events *socket;
	const struct pmu *pmu;

	*total = (struct total){ .box = find_pmu(pmus, name), .num_events = 1 };
	snprintf(total->unit, sizeof(total->unit), "%s",
		 total->box ? total->box->unit : name + strlen("uncore_"));
	for_each_socket_pmu(socket, totals)
		if (!total->box && !strcmp(type_of(socket)->name, total->unit))
			total->socket = socket->pmu;

	for_each_pmu(pmu, pmus)
		if (is_box_of(pmu, total->unit))
			return pmu_encode(pmu, event->terms, total->events) ? NULL :
			       "the driver lacks a field that its events need";
	return NO_UNIT;
}
