/* SPDX-License-Identifier: GPL-2.0 */
/* The lists in /sys/module/pmubox. On the in-tree driver they are empty. */
#ifndef PMUBOX_CLI_KERNEL_INVENTORY_H
#define PMUBOX_CLI_KERNEL_INVENTORY_H

#include <jansson.h>

#include "cli/kernel/pmu.h"

/* An array with an object for each line of KEY=VALUE words. */
json_t *read_inventory(const char *file);
/* The first CPU of a line of "domains", or -1 if it is offline. */
int first_cpu(const json_t *domain);
/* Of a line of "units": whether CPUID leaves open where its boxes are, so that it is not used. */
bool is_doubtful(const json_t *unit);
/* Whether it is there, and is not used for that or another cause. */
bool is_refused(const json_t *unit);

struct dead_box {
	struct pmu pmu;		/* only its names */
	int cpu;		/* an online one of its domain, or -1 */
	bool disabled;		/* as in a working machine; otherwise broken */
	char *line;		/* the driver's words, for people */
	const char *suspicion;	/* the doctor's cause to doubt @disabled */
};

struct dead_boxes {
	struct dead_box *boxes;
	size_t count;
};

#define for_each_dead_box(box, list) \
	for_each_element(box, (list)->boxes, (list)->count)

struct dead_boxes read_dead_boxes(void);
void free_dead_boxes(struct dead_boxes *list);

#endif
