// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "cli/kernel/sysfs.h"
#include "cli/measure/machine.h"
#include "cli/util/split.h"

static char *read_circumstances(void)
{
	auto_char *online = sysfs_read(CPU_DIR "/online");
	auto_char *dead = sysfs_read(MODULE_DIR "/dead_boxes");
	/* A socket may have gone and returned since the last look. */
	auto_char *departures = sysfs_read(MODULE_DIR "/departures");

	return xasprintf("%s\n%s\n%s", online ?: "", dead ?: "", departures ?: "");
}

/* With a cluster's CPUs offline, those that remain would pass the die off as their node's. */
static void check_node(const struct machine *machine, struct die *die)
{
	const struct pmu *pmu;

	for_each_pmu(pmu, &machine->pmus)
		if (die->node != NO_NODE && is_box_of(pmu, "imc") &&
		    box_node(pmu, die) != die->node)
			die->node = NO_NODE;
}

struct machine read_machine(void)
{
	struct machine machine = { .circumstances = read_circumstances() };
	auto_char *offline = sysfs_read(CPU_DIR "/offline");
	struct die *die;

	machine.pmus = list_pmus();
	machine.topology = read_topology();
	machine.dead = read_dead_boxes();
	machine.has_offline_cpus = offline && *offline;
	for_each_die(die, &machine.topology)
		if (machine.has_offline_cpus)
			check_node(&machine, die);
	return machine;
}

void free_machine(struct machine *machine)
{
	free_dead_boxes(&machine->dead);
	free_topology(&machine->topology);
	free_pmus(&machine->pmus);
	free(machine->circumstances);
}

bool machine_has_changed(const struct machine *machine)
{
	auto_char *now = read_circumstances();

	return strcmp(now, machine->circumstances);
}

bool is_box_of(const struct pmu *pmu, const char *unit)
{
	return pmu->kind == PMU_BOX && !strcmp(pmu->unit, unit);
}

/* This die's entry in numa_nodes or root_buses, or NULL. */
static char *die_entry(const struct pmu *pmu, const char *file, const struct die *die)
{
	auto_char *text = sysfs_read("%s/%s", pmu->dir, file);
	auto_list entries = split(text, " ");

	for (int i = 0; entries[i]; i++)
		if (i == die->logical && strcmp(entries[i], "-"))
			return xstrdup(entries[i]);
	return NULL;
}

int box_node(const struct pmu *pmu, const struct die *die)
{
	auto_char *entry = die_entry(pmu, "numa_nodes", die);
	uint64_t node;

	return entry && parse_u64(entry, &node) ? (int)node : die->node;
}

char *box_bus(const struct pmu *pmu, const struct die *die)
{
	char *bus = die_entry(pmu, "root_buses", die);

	if (!bus)
		bus = sysfs_read("%s/die%d", pmu->dir, die->logical);
	return bus ? bus : xasprintf("stack%d", pmu->box < 0 ? 0 : pmu->box);
}

bool box_is_live(const struct machine *machine, const struct pmu *pmu, const struct die *die)
{
	const struct dead_box *box;

	for_each_dead_box(box, &machine->dead)
		if (!strcmp(box->pmu.name, pmu->name) &&
		    has_number(die->cpus, die->num_cpus, box->cpu))
			return false;
	return owner_cpu(pmu, die, 0) >= 0;
}

bool has_broken_box(const struct machine *machine, const char *unit, const struct die *die)
{
	const struct dead_box *box;

	for_each_dead_box(box, &machine->dead)
		if (!box->disabled && !strcmp(box->pmu.unit, unit) &&
		    has_number(die->cpus, die->num_cpus, box->cpu))
			return true;
	return false;
}
