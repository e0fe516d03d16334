// SPDX-License-Identifier: GPL-2.0
/* Types whose numbers of boxes and counters come from each domain's CPUID. */
#include <linux/cpu.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "compat/cpu.h"
#include "lib/reason.h"
#include "perf/sized.h"

#define LEAF_RANGE	0xffff0000
#define OFFLINE		UINT_MAX

struct leaf {
	u32 number;
	u64 regs;
};

static void read_leaf(void *arg)
{
	struct leaf *leaf = arg;
	u32 eax, ebx = 0, ecx = 0, edx;

	if (cpuid_eax(leaf->number & LEAF_RANGE) >= leaf->number)
		cpuid_count(leaf->number, 0, &eax, &ebx, &ecx, &edx);
	leaf->regs = (u64)ecx << 32 | ebx;
}

/* Fills in the @boxes of each domain, and the @counters that each box has. */
static int ask_domains(const struct pmubox_type *type, unsigned int *boxes,
		       unsigned int *counters, struct pmubox_reason *why)
{
	struct leaf leaf = { type->cpuid_leaf };
	unsigned int id, here;

	for (id = 0; id < pmubox_num_domains(type->scope); id++) {
		struct pmubox_domain *domain = pmubox_domain(type->scope, id);

		boxes[id] = OFFLINE;
		if (domain->cpu == PMUBOX_NO_CPU)
			continue;
		pmubox_domain_call(domain, read_leaf, &leaf);
		if (pmubox_count_boxes(type, leaf.regs, &boxes[id], &here, why))
			return -EINVAL;
		if (here && *counters && here != *counters)
			return invalid(why, "CPUID gives some boxes %u counters, and others %u",
				       *counters, here);
		*counters = here ?: *counters;
	}
	return *counters ? 0 : pmubox_because(why, -ENODEV, "CPUID gives no box");
}

/* A domain that is offline is taken to be like the largest, and may have more. */
static unsigned int fill_places(const struct pmubox_type *type, const unsigned int *boxes,
				u64 step, struct pmubox_place *places)
{
	unsigned int die, id, most = 0, count = 0, domains = pmubox_num_domains(type->scope);

	for (die = 0; die < domains; die++)
		most = max(most, boxes[die] == OFFLINE ? 0 : boxes[die]);
	for (die = 0; die < domains; die++) {
		for (id = 0; id < min(boxes[die], most); id++)
			places[count++] = (struct pmubox_place) {
				.die = die,
				.id = id,
				.base = id * step,
				.partial = boxes[die] == OFFLINE && type->cpuid_boxes,
			};
	}
	return count;
}

/* Returns how many @places it has filled, or an error. */
static int size_type(struct pmubox_type *type, unsigned int *boxes, struct pmubox_place *places,
		     struct pmubox_reason *why)
{
	unsigned int count, counters = 0;
	int err;

	cpus_read_lock();
	err = ask_domains(type, boxes, &counters, why);
	cpus_read_unlock();
	if (err)
		return err;

	count = fill_places(type, boxes, type->msr_offset ?: pmubox_box_length(type, counters),
			    places);
	type->num_counters = min_t(unsigned int, counters, type->num_counters);
	type->cpuid_leaf = 0;
	type->cpuid_counters = 0;
	type->cpuid_boxes = 0;
	return count;
}

struct pmubox_bank *pmubox_create_sized(const struct pmubox_type *type, struct module *owner,
					struct pmubox_reason *why)
{
	unsigned int *boxes, domains = pmubox_num_domains(type->scope);
	struct pmubox_place *places;
	struct pmubox_type *sized;
	struct pmubox_bank *bank;
	int count = pmubox_check_type(type, why);

	if (count)
		return ERR_PTR(count);

	sized = kmemdup(type, sizeof(*type), GFP_KERNEL);
	boxes = kcalloc(domains, sizeof(*boxes), GFP_KERNEL);
	places = kvcalloc(domains * type->num_boxes, sizeof(*places), GFP_KERNEL);
	count = sized && boxes && places ? size_type(sized, boxes, places, why) :
					   pmubox_because(why, -ENOMEM, "out of memory");
	bank = count < 0 ? ERR_PTR(count) : pmubox_bank_create(sized, places, count, owner, why);
	if (IS_ERR(bank))
		kfree(sized);
	else
		bank->own_type = sized;
	kvfree(places);
	kfree(boxes);
	return bank;
}
