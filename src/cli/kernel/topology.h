/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The dies that have an online CPU. On AMD the kernel's die is a node, a chiplet or a
 * package, by its version. So there a die is what has the uncore: a data fabric.
 */
#ifndef PMUBOX_CLI_KERNEL_TOPOLOGY_H
#define PMUBOX_CLI_KERNEL_TOPOLOGY_H

#include <sched.h>

#include "cli/kernel/pmu.h"

#define CPU_DIR "/sys/devices/system/cpu"
#define NODE_DIR "/sys/devices/system/node"
#define NO_NODE (-1)

struct die {
	int socket;
	int id;		/* among the dies of its socket, from 0 */
	int logical;	/* the kernel's number: the index in per-die files */
	int node;	/* NO_NODE unless all its CPUs are on one */
	bool sibling_offline;	/* another die of its socket is */
	int *cpus;	/* those that are online */
	size_t num_cpus;
};

struct topology {
	struct die *dies;	/* by socket, then id */
	size_t count;
};

#define for_each_die(die, topology) \
	for_each_element(die, (topology)->dies, (topology)->count)

struct topology read_topology(void);
void free_topology(struct topology *topology);
bool is_first_of_socket(const struct topology *topology, const struct die *die);
/*
 * A CPU of @die in the cpumask of @pmu, or -1. Only a unit whose scope is smaller
 * than a die has an @nth above 0.
 */
int owner_cpu(const struct pmu *pmu, const struct die *die, size_t nth);
/* How many CPUs of a socket the cpumask of @pmu has now. */
size_t count_owners(const struct pmu *pmu, int socket);
/* The socket of a node's online CPUs; -1 if it has none, or they are on several. */
int socket_of_node(int node);
/* Move to these CPUs, in rising order. False if we may run on none of them. */
bool run_on_cpus(const int *cpus, size_t count);

/* The kernel's own limit is 8,192 CPUs. */
struct affinity {
	cpu_set_t cpus[8192 / CPU_SETSIZE];
};

void save_affinity(struct affinity *affinity);
void restore_affinity(const struct affinity *affinity);

#endif
