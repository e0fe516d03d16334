// SPDX-License-Identifier: GPL-2.0
/* Finds the events that count bytes. */
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "cli/kernel/catalogue.h"
#include "cli/kernel/cpu.h"
#include "cli/kernel/sysfs.h"
#include "cli/measure/source.h"
#include "cli/util/split.h"

const struct traffic_names traffic_names[TRAFFIC_KINDS] = {
	[TRAFFIC_MEMORY] = { "memory", "Memory", "channel", "channel", { "read", "write" } },
	[TRAFFIC_UPI] = { "upi", "UPI", "link", "link", { "receive", "transmit" } },
	[TRAFFIC_PCIE] = { "pcie", "PCIe", "bus", "stack", { "read", "write" } },
};

/* The names that both drivers give to memory events, and users' files may. */
static const struct recipe named_memory[] = {
	{ "imc", { { "cas_count_read" }, { "cas_count_write" } } },
	{ "imc", { { "data_reads" }, { "data_writes" } } },
};

static const struct recipe free_running_memory = {
	"imc_free_running", { { "data_read" }, { "data_write" } }
};

char *total_name(enum traffic_kind kind, const char *direction)
{
	return xasprintf("%s_%s_bytes", traffic_names[kind].kind, direction);
}

bool is_stack_unit(const char *unit)
{
	return !strcmp(unit, "iio");
}

/* All the PMUs of a unit have the same formats, so any one will do. */
static bool encode(const struct recipe *recipe, const struct pmu *pmu,
		   struct source *source)
{
	snprintf(source->unit, sizeof(source->unit), "%s", recipe->unit);
	for (int direction = 0; direction < DIRECTIONS; direction++) {
		for (unsigned int i = 0; i < MAX_PROBES && recipe->events[direction][i]; i++) {
			struct event *event = &source->events[direction][i];

			if (!pmu_encode(pmu, recipe->events[direction][i], event))
				return false;
			event->bytes = recipe->bytes_per_count ?: event->bytes;
			if (event->bytes <= 0)
				return false;
			source->num_events[direction] = i + 1;
		}
	}
	memcpy(source->directions, traffic_names[source->kind].directions,
	       sizeof(source->directions));
	return true;
}

static const struct pmu *try_boxes(const struct recipe *recipe, const struct pmu_list *pmus,
				   struct source *source)
{
	const struct pmu *pmu;

	for_each_pmu(pmu, pmus)
		if (pmu->kind == PMU_BOX && !strcmp(pmu->unit, recipe->unit) &&
		    encode(recipe, pmu, source))
			return pmu;
	return NULL;
}

/* Takes the events for instance 0, 1 and so on. A NULL @direction stands for both. */
static bool take_instances(const struct pmu *pmu, const char *direction, int slot,
			   struct source *source)
{
	unsigned int count = 0;

	for (; count < MAX_INSTANCES; count++) {
		struct event *event = &source->events[slot][count];
		auto_char *name = xasprintf("%s%u%s%s_bytes", traffic_names[source->kind].instance,
					    count, direction ? "_" : "", direction ?: "");

		if (!pmu_encode(pmu, name, event) || event->bytes <= 0)
			break;
	}
	if (!count || (source->shape == SOURCE_INSTANCES && count != source->num_events[!slot]))
		return false;
	snprintf(source->unit, sizeof(source->unit), "%s", pmu->unit);
	source->shape = SOURCE_INSTANCES;
	source->directions[slot] = direction ?: BOTH_DIRECTIONS;
	source->num_events[slot] = count;
	return true;
}

static bool try_instances(const struct pmu_list *pmus, const struct pmu *pmu,
			  struct source *source)
{
	auto_char *socket = xasprintf("socket_%s", pmu->unit);
	bool found = false;

	for (int i = 0; i < DIRECTIONS; i++)
		found |= take_instances(pmu, traffic_names[source->kind].directions[i], i, source);
	if (!found && !take_instances(pmu, NULL, 0, source))
		return false;
	/* There they multiplex with the unit's totals, which is finer than taking turns. */
	source->socket = find_pmu(pmus, socket);
	return true;
}

/* Takes the event @total or, if the PMU has none, its parts: @total_SUFFIX. */
static unsigned int take_total(const struct pmu *pmu, const char *total, struct event *events)
{
	auto_list names = NULL;
	unsigned int count = 0;

	if (pmu_encode(pmu, total, events))
		return events->bytes > 0;
	names = sysfs_list("%s/events", pmu->dir);
	for (char **name = names; *name; name++) {
		if (strstr(*name, total) != *name || (*name)[strlen(total)] != '_' ||
		    strchr(*name, '.'))
			continue;
		/* Some of the parts would pass for the whole. */
		if (count == MAX_PROBES || !pmu_encode(pmu, *name, &events[count]) ||
		    events[count++].bytes <= 0)
			return 0;
	}
	return count;
}

/* The events that a socket PMU adds up also count on each of its boxes. */
static bool try_totals(const struct pmu *pmu, struct source *source)
{
	struct pmubox_description *catalogue;

	for (int i = 0; i < DIRECTIONS; i++) {
		const char *direction = traffic_names[source->kind].directions[i];
		auto_char *name = total_name(source->kind, direction);

		source->num_events[i] = take_total(pmu, name, source->events[i]);
		if (source->num_events[i])
			source->directions[i] = direction;
	}
	catalogue = source->directions[0] || source->directions[1] ?
		    read_catalogue(pmu->name) : NULL;
	if (!catalogue)
		return false;
	snprintf(source->unit, sizeof(source->unit), "%s", catalogue->type.name);
	pmubox_free_description(catalogue);
	source->socket = pmu;
	if (source->kind == TRAFFIC_PCIE && !is_stack_unit(pmu->unit))
		source->shape = SOURCE_WHOLE;
	return true;
}

/* Core Ultra has a recipe for memory because its free-running counters overstate it. */
static bool has_true_free_running_counters(const struct cpu_identity *identity)
{
	const struct in_tree_cpu *cpu = find_in_tree_cpu(identity->family, identity->model);

	for (size_t i = 0; cpu && cpu->recipes[i]; i++)
		if (!strcmp(cpu->recipes[i]->kind, traffic_names[TRAFFIC_MEMORY].kind))
			return false;
	return true;
}

/* Gives one of the PMUs that have them, or NULL. */
static const struct pmu *find_events(const struct pmu_list *pmus, struct source *source)
{
	const struct cpu_identity identity = identify_cpu();
	const struct in_tree_cpu *cpu = identity.in_tree;
	enum traffic_kind kind = source->kind;
	const struct pmu *pmu = NULL;

	for (size_t i = 0; !pmu && cpu && cpu->recipes[i]; i++)
		if (!strcmp(cpu->recipes[i]->kind, traffic_names[kind].kind))
			pmu = try_boxes(cpu->recipes[i], pmus, source);
	for (size_t i = 0; !pmu && kind == TRAFFIC_MEMORY && i < ARRAY_SIZE(named_memory); i++)
		pmu = try_boxes(&named_memory[i], pmus, source);
	if (!pmu && kind == TRAFFIC_MEMORY && has_true_free_running_counters(&identity))
		pmu = try_boxes(&free_running_memory, pmus, source);
	if (pmu)
		return pmu;
	for_each_pmu(pmu, pmus)
		if (pmu->kind == PMU_BOX && pmu->box < 0 && try_instances(pmus, pmu, source))
			return pmu;
	for_each_pmu(pmu, pmus)
		if (pmu->kind == PMU_SOCKET && try_totals(pmu, source))
			return pmu;
	return NULL;
}

bool find_source(const struct pmu_list *pmus, enum traffic_kind kind,
		 struct source *source)
{
	struct pmubox_description *catalogue;
	const struct pmu *pmu;

	*source = (struct source){ .kind = kind, .at_once = UINT_MAX };
	pmu = find_events(pmus, source);
	catalogue = pmu ? read_catalogue(pmu->name) : NULL;
	for (int direction = 0; catalogue && direction < DIRECTIONS; direction++) {
		for (unsigned int i = 0; i < source->num_events[direction]; i++) {
			const struct event *event = &source->events[direction][i];
			unsigned int fit = fit_at_once(&catalogue->type, event);

			source->approximate |= is_approximate(&catalogue->type, event);
			if (source->shape == SOURCE_INSTANCES && fit)
				source->at_once = MIN(source->at_once, fit);
		}
	}
	pmubox_free_description(catalogue);
	return pmu;
}

/* perf rotates a box's events by one, and then starts them in order until one does not fit. */
double least_share(const struct source *source, const struct source *sources, size_t count)
{
	unsigned int events = 0, at_once = UINT_MAX;
	const struct source *other;

	for_each_element(other, sources, count) {
		if (strcmp(other->unit, source->unit))
			continue;
		events += other->num_events[0] + other->num_events[1];
		at_once = MIN(at_once, other->at_once);
	}
	return at_once < events ? (double)at_once / events : 1;
}
