/* SPDX-License-Identifier: GPL-2.0 */
/* The PMUs and dies that there are now, and where each box belongs. */
#ifndef PMUBOX_CLI_MEASURE_MACHINE_H
#define PMUBOX_CLI_MEASURE_MACHINE_H

#include "cli/kernel/inventory.h"
#include "cli/kernel/topology.h"

#define NO_PMUS "there are no uncore PMUs; 'pmubox doctor' says why"

struct machine {
	struct pmu_list pmus;
	struct topology topology;
	struct dead_boxes dead;
	bool has_offline_cpus;
	char *circumstances;
};

struct machine read_machine(void);
void free_machine(struct machine *machine);
/* True after a box's death, or CPU hotplug: events end with their socket. */
bool machine_has_changed(const struct machine *machine);

bool is_box_of(const struct pmu *pmu, const char *unit);
/* NO_NODE if it is not known. */
int box_node(const struct pmu *pmu, const struct die *die);
/* The root bus of an I/O stack's box, or else "stackN"; to be freed. */
char *box_bus(const struct pmu *pmu, const struct die *die);
/* Whether the PMU has a box on the die, and that can count. */
bool box_is_live(const struct machine *machine, const struct pmu *pmu, const struct die *die);
bool has_broken_box(const struct machine *machine, const char *unit, const struct die *die);

#endif
