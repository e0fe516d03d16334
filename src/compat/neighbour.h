/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The PMUs of the in-tree uncore driver, and what perf's core knows of them. All of
 * it is only read. Without any such PMU, each answer is no.
 */
#ifndef PMUBOX_COMPAT_NEIGHBOUR_H
#define PMUBOX_COMPAT_NEIGHBOUR_H

#include <linux/cpumask.h>
#include <linux/module.h>

#define PMUBOX_FIXED_INDEX	(-1)
#define PMUBOX_ANY_EVENT	U32_MAX

int pmubox_neighbours_init(void);
/* Adds the PMUs of a module; or with NULL, while we have none of our own, all of them. */
int pmubox_neighbours_add(const struct module *module);
void pmubox_neighbours_exit(void);

bool pmubox_has_neighbours(void);
/* Whether there is a PMU uncore_UNIT or uncore_UNIT_N. May sleep. */
bool pmubox_neighbour_has_unit(const char *unit);
/* The one of a domain's @cpus on which it counts, or a negative error. May sleep. */
int pmubox_neighbours_cpu(const struct cpumask *cpus);

/* These two need interrupts off. @event is the low 16 bits of a control. */
bool pmubox_neighbour_counts(unsigned int cpu, int index, u32 event);
/* Whether this CPU is between the pmu_disable and pmu_enable of one of them. */
bool pmubox_neighbour_is_changing(void);

#endif
