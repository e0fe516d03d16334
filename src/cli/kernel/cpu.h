/* SPDX-License-Identifier: GPL-2.0 */
/* Which CPU this is. */
#ifndef PMUBOX_CLI_KERNEL_CPU_H
#define PMUBOX_CLI_KERNEL_CPU_H

#include <stdbool.h>

#include "cli/kernel/intree.h"

struct cpu_identity {
	bool intel;
	bool amd;	/* or Hygon, whose uncore is the same */
	unsigned int family;
	unsigned int model;
	unsigned int stepping;
	bool hypervisor;
	char name[64];		/* empty if it is unknown */
	const struct in_tree_cpu *in_tree;	/* NULL if pmubox has the uncore */
};

struct cpu_identity identify_cpu(void);
/* The text that udev matches modules against, to be freed; or NULL. */
char *cpu_alias(void);

#endif
