// SPDX-License-Identifier: GPL-2.0
/* Finds the events that count bytes. */
#include <stdio.h>
#include <string.h>

#include "cli/kernel/catalogue.h"
#include "cli/kernel/cpu.h"
#include "cli/measure/source.h"

const struct traffic_names traffic_names[TRAFFIC_KINDS] = {
	[TRAFFIC_MEMORY] = { "memory", "Memory", "imc", "channel", { "read", "write" } },
	[TRAFFIC_UPI] = { "upi", "UPI", "upi", "link", { "receive", "transmit" } },
	[TRAFFIC_PCIE] = { "pcie", "PCIe", "iio", "bus", { "read", "write" } },
};

/* The names that both drivers give to memory events, and users' files may. */
static const struct recipe named_memory[] = {
	{ "imc", { { "cas_count_read" }, { "cas_count_write" } } },
	{ "imc", { { "data_reads" }, { "data_writes" } } },
	{ "imc_free_running", { { "data_read" }, { "data_write" } } },
};

char *total_name(enum traffic_kind kind, int direction)
{
	return xasprintf("%s_%s_bytes", traffic_names[kind].kind,
			 traffic_names[kind].directions[direction]);
}

/* All the PMUs of a unit have the same formats, so any one will do. */
static bool encode(const struct recipe *recipe, const struct pmu *pmu,
		   struct source *source)
{
	snprintf(source->unit, sizeof(source->unit), "%s", recipe->unit);
	source->num_probes = recipe->events[0][1] ? 2 : 1;
	for (int direction = 0; direction < DIRECTIONS; direction++) {
		for (unsigned int i = 0; i < source->num_probes; i++) {
			struct event *event = &source->events[direction][i];

			if (!pmu_encode(pmu, recipe->events[direction][i], event))
				return false;
			event->bytes = recipe->bytes_per_count ?: event->bytes;
			if (event->bytes <= 0)
				return false;
		}
	}
	return true;
}

static bool try_boxes(const struct recipe *recipe, const struct pmu_list *pmus,
		      struct source *source)
{
	const struct pmu *pmu;

	for_each_pmu(pmu, pmus)
		if (pmu->kind == PMU_BOX && !strcmp(pmu->unit, recipe->unit) &&
		    encode(recipe, pmu, source))
			return true;
	return false;
}

/* The events that a socket PMU adds up also count on each of its boxes. */
static bool try_totals(const struct pmu_list *pmus, struct source *source)
{
	auto_char *name = xasprintf("socket_%s", traffic_names[source->kind].unit);
	auto_char *first = total_name(source->kind, 0);
	auto_char *second = total_name(source->kind, 1);
	struct pmubox_description *catalogue = read_catalogue(name);
	const struct pmu *pmu = find_pmu(pmus, name);
	bool found = false;

	if (pmu && catalogue) {
		struct recipe recipe = { catalogue->type.name, { { first }, { second } } };

		found = encode(&recipe, pmu, source);
	}
	pmubox_free_description(catalogue);
	return found;
}

bool find_source(const struct pmu_list *pmus, enum traffic_kind kind,
		 struct source *source)
{
	const struct in_tree_cpu *cpu = identify_cpu().in_tree;

	source->kind = kind;
	for (size_t i = 0; cpu && cpu->recipes[i]; i++)
		if (!strcmp(cpu->recipes[i]->unit, traffic_names[kind].unit) &&
		    try_boxes(cpu->recipes[i], pmus, source))
			return true;
	for (size_t i = 0; kind == TRAFFIC_MEMORY && i < ARRAY_SIZE(named_memory); i++)
		if (try_boxes(&named_memory[i], pmus, source))
			return true;
	return try_totals(pmus, source);
}
