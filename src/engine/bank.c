// SPDX-License-Identifier: GPL-2.0
#include <linux/jiffies.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "access/place.h"
#include "engine/bank.h"
#include "engine/counter.h"
#include "engine/global.h"
#include "lib/validate.h"

/* A type says the same thing only this often, unless an event was opened. */
#define QUIET_JIFFIES	(10 * HZ)

void pmubox_box_name(char name[PMUBOX_PMU_NAME_SIZE],
		     const struct pmubox_type *type, const char *stem, u32 id)
{
	if (type->num_boxes == 1)
		snprintf(name, PMUBOX_PMU_NAME_SIZE, "uncore_%s", stem);
	else
		snprintf(name, PMUBOX_PMU_NAME_SIZE, "uncore_%s_%u", stem, id);
}

static struct pmubox_box *new_box(struct pmubox_bank *bank,
				  const struct pmubox_place *place)
{
	unsigned int i, count = pmubox_total_counters(bank->type);
	const struct pmubox_type *type = bank->type;
	struct pmubox_box *box;

	box = kzalloc(struct_size(box, counters, count) +
		      count * sizeof(*box->wanted), GFP_KERNEL);
	if (!box)
		return NULL;

	box->type = type;
	box->ops = type->ops;
	box->limiter = &bank->limiter;
	box->domain = pmubox_domain(type->scope, place->die);
	box->place = *place;
	pmubox_place_get(place);
	box->window.base = place->base;
	box->window.pdev = type->ops == &pmubox_pci_ops ? place->pdev : NULL;
	box->general = pmubox_general_counters(type);
	box->num_counters = count;
	box->wanted = (struct pmubox_vcounter **)(box->counters + count);
	INIT_LIST_HEAD(&box->reservations);
	for (i = 0; i < count; i++)
		pmubox_counter_init(box, i);
	pmubox_box_name(box->name, type, type->name, place->id);
	return box;
}

static int attach(struct pmubox_box *box, struct pmubox_register *scratch)
{
	unsigned int count = pmubox_list_registers(box->type, box->place.id,
						   scratch);
	const struct pmubox_ops *ops = box->ops;
	u64 base = box->window.base, size = 0;
	int err = 0;

	while (count--)
		size = max(size, scratch[count].offset + scratch[count].size);
	if (base >= ops->limit || size > ops->limit - base ||
	    !IS_ALIGNED(base, ops->dword))
		return -ENXIO;

	if (ops->attach)
		err = ops->attach(&box->window, size);
	box->size = size;
	box->attached = !err;
	return err;
}

/*
 * One bad address from firmware costs one box. One from another module is a
 * mistake that its author wants to hear of.
 */
static int attach_or_skip(const struct pmubox_bank *bank, struct pmubox_box *box,
			  struct pmubox_register *scratch,
			  struct pmubox_reason *why)
{
	int err = box->place.unreachable ? 0 : attach(box, scratch);
	const char *cause = "its registers cannot be reached";

	if (box->attached)
		return 0;
	if (err == -EPERM)
		cause = "its address is in RAM";
	else if (err == -ENXIO)
		cause = "its address is impossible";
	else if (err)
		cause = "its registers could not be mapped";

	if (err && bank->owner != THIS_MODULE)
		return pmubox_because(why, err == -ENXIO ? -EINVAL : err,
				      "%s, %s, at %#llx: %s", box->name,
				      box->domain->name, box->window.base, cause);
	box->state = PMUBOX_BROKEN;
	box->cause_of_death = cause;
	return 0;
}

static int add_box(struct pmubox_bank *bank, const struct pmubox_place *place,
		   struct pmubox_register *scratch, struct pmubox_reason *why)
{
	const struct pmubox_type *type = bank->type;
	unsigned int last = pmubox_num_domains(type->scope) - 1;
	const char *scope = pmubox_scope_name(type->scope);
	struct pmubox_box *box;
	int err;

	if (place->die > last)
		return invalid(why, "box %u is on %s %u, but the last %s is %u",
			       place->id, scope, place->die, scope, last);
	if (!memchr(place->root_bus, 0, sizeof(place->root_bus)) ||
	    !memchr(place->die_file, 0, sizeof(place->die_file)))
		return invalid(why, "box %u has text with no end", place->id);
	if (type->free_running) {
		err = pmubox_check_registers(type, place->id, why);
		if (err)
			return err;
	}

	box = new_box(bank, place);
	if (!box)
		return pmubox_because(why, -ENOMEM, "out of memory");
	bank->boxes[bank->num_boxes++] = box;
	if (type->global_ctl) {
		box->global = pmubox_get_global(box->domain, type->global_ctl);
		if (!box->global)
			return pmubox_because(why, -ENOMEM, "out of memory");
	}
	return attach_or_skip(bank, box, scratch, why);
}

static struct pmubox_place default_place(const struct pmubox_type *type,
					 unsigned int n)
{
	u32 id = n % type->num_boxes;

	return (struct pmubox_place) {
		.die = n / type->num_boxes,
		.id = id,
		.base = type->msr_offsets ? type->msr_offsets[id] :
					    (u64)id * type->msr_offset,
	};
}

static int compare_boxes(const void *left, const void *right)
{
	const struct pmubox_place *a = &(*(struct pmubox_box **)left)->place;
	const struct pmubox_place *b = &(*(struct pmubox_box **)right)->place;

	if (a->die != b->die)
		return a->die < b->die ? -1 : 1;
	return (a->id > b->id) - (a->id < b->id);
}

static int sort_boxes(struct pmubox_bank *bank, struct pmubox_reason *why)
{
	struct pmubox_box **boxes = bank->boxes;
	unsigned int i, in_domain = 1;

	sort(boxes, bank->num_boxes, sizeof(*boxes), compare_boxes, NULL);
	boxes[0]->set = &boxes[0]->own_set;
	for (i = 1; i < bank->num_boxes; i++) {
		if (!compare_boxes(&boxes[i - 1], &boxes[i]))
			return invalid(why, "%s has box %u twice",
				       boxes[i]->domain->name, boxes[i]->place.id);
		in_domain = boxes[i]->domain == boxes[i - 1]->domain ? in_domain + 1 : 1;
		boxes[i]->set = in_domain > 1 ? boxes[i - 1]->set : &boxes[i]->own_set;
		if (in_domain > PMUBOX_MAX_BOXES)
			return invalid(why, "%s has more than %u boxes",
				       boxes[i]->domain->name, PMUBOX_MAX_BOXES);
		if (bank->type->num_boxes == 1 &&
		    boxes[i]->place.id != boxes[0]->place.id)
			return invalid(why, "num_boxes: is 1, but there are boxes %u and %u",
				       boxes[0]->place.id, boxes[i]->place.id);
	}
	return 0;
}

static int add_boxes(struct pmubox_bank *bank,
		     const struct pmubox_place *places, unsigned int count,
		     struct pmubox_reason *why)
{
	unsigned int i, domains = pmubox_num_domains(bank->type->scope);
	struct pmubox_register *scratch;
	int err = 0;

	if (!places && bank->type->ops != &pmubox_msr_ops)
		return invalid(why, "PCI and MMIO boxes need addresses");
	if (!places)
		count = bank->type->num_boxes * domains;
	if (!count || count > PMUBOX_MAX_BOXES * domains)
		return invalid(why, "a type has 1 to %u boxes on a die",
			       PMUBOX_MAX_BOXES);

	bank->boxes = kcalloc(count, sizeof(*bank->boxes), GFP_KERNEL);
	scratch = kcalloc(PMUBOX_MAX_REGISTERS, sizeof(*scratch), GFP_KERNEL);
	if (!bank->boxes || !scratch)
		err = pmubox_because(why, -ENOMEM, "out of memory");

	for (i = 0; i < count && !err; i++) {
		struct pmubox_place place = places ? places[i] :
					    default_place(bank->type, i);

		err = add_box(bank, &place, scratch, why);
	}
	kfree(scratch);
	return err ?: sort_boxes(bank, why);
}

struct pmubox_bank *pmubox_bank_create(const struct pmubox_type *type,
				       const struct pmubox_place *places,
				       unsigned int num_places,
				       struct module *owner,
				       struct pmubox_reason *why)
{
	struct pmubox_bank *bank;
	int err;

	err = pmubox_check_type(type, why);
	if (err)
		return ERR_PTR(err);

	bank = kzalloc(sizeof(*bank), GFP_KERNEL);
	if (!bank)
		return ERR_PTR(pmubox_because(why, -ENOMEM, "out of memory"));
	bank->type = type;
	bank->owner = owner;
	bank->limiter.quiet = QUIET_JIFFIES;
	atomic_set(&bank->users, -1);
	INIT_LIST_HEAD(&bank->node);
	INIT_LIST_HEAD(&bank->pmus);

	err = add_boxes(bank, places, num_places, why);
	if (err) {
		pmubox_bank_destroy(bank);
		return ERR_PTR(err);
	}
	return bank;
}

void pmubox_bank_destroy(struct pmubox_bank *bank)
{
	struct pmubox_box *box;

	pmubox_for_each_box(box, bank) {
		if (box->attached && box->ops->detach)
			box->ops->detach(&box->window);
		pmubox_place_put(&box->place);
		kfree(box);
	}
	kvfree(bank->catalogue.buffer);
	kvfree(bank->descriptor.buffer);
	kfree(bank->boxes);
	kfree(bank->own_type);
	kfree(bank);
}
