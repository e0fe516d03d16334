/* SPDX-License-Identifier: GPL-2.0 */
/* What the in-tree driver does not publish. pmubox.ko does, and needs none of it. */
#ifndef PMUBOX_CLI_KERNEL_INTREE_H
#define PMUBOX_CLI_KERNEL_INTREE_H

#include <stdint.h>

#define DIRECTIONS 2
/* A channel takes an event for each scheduler, and a ring's cache one for each opcode. */
#define MAX_PROBES 4

/* How the boxes of a unit count bytes. An event is a name, or terms. */
struct recipe {
	const char *unit;
	const char *events[DIRECTIONS][MAX_PROBES];
	double bytes_per_count;	/* 0 takes the scale of the named event */
	const char *kind;	/* of traffic: "memory", "upi" or "pcie" */
};

struct in_tree_cpu {
	const char *name;
	unsigned int family;
	uint8_t models[8];
	const struct recipe *recipes[4];	/* ends with NULL */
};

/* NULL for a CPU that is not in the list. */
const struct in_tree_cpu *find_in_tree_cpu(unsigned int family,
					   unsigned int model);
/*
 * The unit mask of a free-running event in Intel's files, or 0. Sets @box if
 * only one box has it.
 */
unsigned int free_running_umask(const char *name, int *box);

#endif
