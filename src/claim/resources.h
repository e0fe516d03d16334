/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CLAIM_RESOURCES_H
#define PMUBOX_CLAIM_RESOURCES_H

#include <pmubox/claim.h>
#include <pmubox/type.h>

/* A list of resources that has been checked. What it lacks is zero. */
struct pmubox_needs {
	u64 counters;
	pmubox_overflow_fn overflow;
	pmubox_buffer_fn drain;
	u32 entry_size;
	u32 threshold;
	char tag[PMUBOX_TAG_SIZE];
};

int pmubox_check_count(bool has_list, unsigned int count,
		       struct pmubox_reason *why);
int pmubox_check_resources(const struct pmubox_resource *list,
			   unsigned int count, struct pmubox_needs *needs,
			   struct pmubox_reason *why);

#endif
