// SPDX-License-Identifier: GPL-2.0
/* Finds the units of this machine, and registers a type for each kind. */
#define pr_fmt(fmt) "pmubox: " fmt

#include <linux/module.h>
#include <linux/processor.h>
#include <linux/slab.h>

#include "access/place.h"
#include "engine/beside.h"
#include "platform/intel/layouts.h"
#include "platform/label.h"
#include "platform/listed.h"
#include "platform/match.h"
#include "platform/platform.h"
#include "platform/stacks.h"
#include "platform/sysfs.h"
#include "platform/tables.h"
#include "platform/topology.h"

static unsigned int most_boxes(const struct pmubox_found_type *found)
{
	unsigned int die, most = 0;

	for (die = 0; die < pmubox_num_dies(); die++)
		most = max(most, found->unit->count(die));
	return min(most, found->type.num_boxes);
}

static int find_unlisted(void)
{
	const struct pmubox_unit *unit = pmubox_machine.family->unlisted;

	for (; unit && unit->type; unit++) {
		struct pmubox_found_type *found = pmubox_add_type(unit);
		int err;

		if (!found)
			return -ENOMEM;
		if (unit->count)
			found->type.num_boxes = most_boxes(found);
		err = unit->locate ? unit->locate(found) : 0;
		if (err)
			return err;
	}
	return 0;
}

/*
 * A guest has the model number of its host, but seldom its uncore, and a
 * hypervisor may answer any MSR with zeros.  So ask for more proof there.
 */
static bool uncore_is_there(void)
{
	const struct pmubox_family *family = pmubox_machine.family;
	struct pci_dev *ubox;

	if (!list_empty(&pmubox_machine.tables))
		return true;
	if (family->sources && !family->fixed_msrs)
		return false;
	if (!boot_cpu_has(X86_FEATURE_HYPERVISOR))
		return true;
	/* Then CPUID is the proof. */
	if (family->unlisted && family->unlisted->feature)
		return true;
	if (!family->ubox_device)
		return false;

	ubox = pmubox_get_ubox(0);
	pci_dev_put(ubox);
	return ubox;
}

/* Only a lack of memory fails the load. */
static int add_freeze(unsigned int die, const struct pmubox_ops *ops,
		      const struct pmubox_freeze_reg *reg, const char *fault)
{
	int err = fault ? 0 : pmubox_add_freeze(pmubox_domain(PMUBOX_SCOPE_DIE, die), ops, reg);

	if (err == -ENOMEM)
		return err;
	if (fault || err)
		pr_warn("die %u: global control left alone: %s; some units may not count\n",
			die, fault ?: "it cannot be mapped");
	return 0;
}

static int add_table_freeze(const struct pmubox_table *table)
{
	const struct pmubox_global_entry *global = &table->global;
	const struct pmubox_freeze_reg reg = { global->address, .freeze = BIT(0) };
	const char *fault = pmubox_address_fault(global->access, reg.address);
	bool mmio = global->access == PMUBOX_LISTED_MMIO;

	if (!fault && global->access == PMUBOX_LISTED_PCI)
		fault = "it is in PCI configuration space";
	if (!fault && mmio)
		fault = pmubox_listed_mmio_fault(reg.address, sizeof(u32));
	return add_freeze(table->die, mmio ? &pmubox_mmio_ops : &pmubox_msr_ops,
			  &reg, fault);
}

static int add_unit_freezes(const struct pmubox_found_type *found)
{
	const struct pmubox_place *place = found->places;
	unsigned int last = place[found->num_places - 1].id;
	struct pmubox_freeze_reg reg = *found->unit->freeze;

	for (; place < found->places + found->num_places; place++) {
		if (place->unreachable || (place->id != last && !found->unit->freeze_each))
			continue;
		reg.address = place->base + found->unit->freeze->address;
		if (add_freeze(place->die, found->type.ops, &reg, NULL))
			return -ENOMEM;
	}
	return 0;
}

static int add_gates(void)
{
	const struct pmubox_freeze_reg *gate = pmubox_machine.family->gates;
	unsigned int die;

	for (; gate && gate->address; gate++) {
		for (die = 0; die < pmubox_num_dies(); die++) {
			if (add_freeze(die, &pmubox_msr_ops, gate, NULL))
				return -ENOMEM;
		}
	}
	return 0;
}

/* Tells the engine of the global controls that can freeze a die's boxes. */
static int find_freezes(void)
{
	const struct pmubox_table *table;
	const struct pmubox_found_type *found;

	list_for_each_entry(table, &pmubox_machine.tables, link) {
		if (add_table_freeze(table))
			return -ENOMEM;
	}
	list_for_each_entry(found, &pmubox_machine.types, link) {
		if (found->num_places && found->unit->freeze && add_unit_freezes(found))
			return -ENOMEM;
	}
	return add_gates();
}

static void drop_places(struct pmubox_found_type *found)
{
	while (found->num_places)
		pmubox_place_put(&found->places[--found->num_places]);
	kfree(found->places);
	found->places = NULL;
}

static void complete_masks(struct pmubox_type *type)
{
	const struct pmubox_format *format;
	u64 published = 0;

	if (!type->num_counters)
		return;

	for (format = type->formats; format->name; format++)
		published |= format->word ? 0 : format->mask;
	if (!type->event_mask)
		type->event_mask = published & ~type->sum_field;
	type->event_mask &= ~pmubox_machine.family->reserved;

	/* What looks like a control's upper half would be the next control. */
	if (type->ops != &pmubox_msr_ops && type->ctl_step < sizeof(u64))
		type->event_mask &= U32_MAX;

	/* PCM sends whole register values, with the enable bit set. */
	type->ignored_config |= PMUBOX_ENABLE & ~type->event_mask;
}

static void label_places(struct pmubox_found_type *found)
{
	unsigned int i;

	for (i = 0; i < found->num_places; i++) {
		struct pmubox_place *place = &found->places[i];

		/* Some unlisted units are counted by the listed ones. */
		if (found->listed || found->unit->count)
			place->partial |= test_bit(place->die,
						   pmubox_machine.partial_dies);
		if (found->unit->label && !place->unreachable)
			found->unit->label(found, place);
	}
	pmubox_withhold_from_iostat(found);
}

static int register_type(struct pmubox_found_type *found)
{
	struct pmubox_reason why = {};
	struct pmubox_bank *bank;

	bank = pmubox_register_type(&found->type, found->places,
				    found->num_places, THIS_MODULE, &why);
	found->bank = IS_ERR(bank) ? NULL : bank;
	found->error = PTR_ERR_OR_ZERO(bank);
	if (bank == ERR_PTR(-ENOMEM))
		return -ENOMEM;
	if (IS_ERR(bank))
		pr_warn("%s skipped: %s\n", found->type.name, why.text);
	return 0;
}

static int register_found(struct pmubox_found_type *found)
{
	int err;

	if (found->unit->probe)
		found->unit->probe(found);
	complete_masks(&found->type);
	label_places(found);

	/* Only the registration finds dead boxes, and a PMU's files are fixed. */
	err = register_type(found);
	if (found->bank && pmubox_withhold_from_iostat(found) &&
	    !pmubox_unregister_type(found->bank))
		err = register_type(found);
	return err;
}

static bool cpu_lacks(const struct pmubox_unit *unit)
{
	return unit->feature && !boot_cpu_has(unit->feature);
}

/* Returns how many types were registered, or -ENOMEM. */
static int register_all(void)
{
	struct pmubox_found_type *found;
	int count = 0;

	list_for_each_entry(found, &pmubox_machine.types, link) {
		bool exists = found->num_places || !(found->listed || found->unit->locate);
		int err = exists && !cpu_lacks(found->unit) ? register_found(found) : 0;

		if (err)
			return err;
		if (found->bank)
			count++;
	}
	/* Not sooner: the label of one type may rest on the boxes of another. */
	list_for_each_entry(found, &pmubox_machine.types, link)
		drop_places(found);
	return count;
}

/* Returns how many types were registered, or an error. */
static int find_types(void)
{
	int err;

	err = pmubox_find_tables();
	if (err || !uncore_is_there())
		return err;
	pmubox_choose_stack_map();
	err = pmubox_find_listed() ?: find_unlisted() ?: find_freezes();
	return err ?: register_all();
}

static void explain_absence(const struct pmubox_family *family)
{
	if (boot_cpu_has(X86_FEATURE_HYPERVISOR))
		pr_err("no uncore found: this is a virtual machine; load pmubox on its host\n");
	else if (family == &pmubox_unknown)
		pr_err("unsupported CPU (family %u, model %#x) with no usable discovery table; use the in-tree driver, or load with uncore=0 and describe its units in a file\n",
		       boot_cpu_data.x86, boot_cpu_data.x86_model);
	else if (family->unlisted && cpu_lacks(family->unlisted))
		pr_err("no uncore found on this CPU (%s): CPUID shows no such counters\n",
		       family->name);
	else
		pr_err("no uncore found on this CPU (%s); look for a firmware setting that hides the performance monitoring devices\n",
		       family->name);
}

int pmubox_platform_init(void)
{
	int types, err = -ENODEV;

	pmubox_machine.family = pmubox_this_family();
	types = find_types();
	if (types > 0)
		err = sysfs_create_group(&THIS_MODULE->mkobj.kobj, &pmubox_machine_group);
	else if (types < 0)
		err = types;
	else
		explain_absence(pmubox_machine.family);
	if (err) {
		pmubox_platform_exit();
		return err;
	}

	/* The tag tells "pmubox doctor" where one load's messages end. */
	pr_info("loaded: %s (family %u, model %#x): %d kinds of unit%s\n",
		pmubox_machine.family->name, boot_cpu_data.x86,
		boot_cpu_data.x86_model, types,
		pmubox_has_neighbours() ? ", beside the in-tree driver" : "");
	return 0;
}

void pmubox_platform_exit(void)
{
	struct pmubox_found_type *found, *next;

	/* This does no harm if the files were never made. */
	sysfs_remove_group(&THIS_MODULE->mkobj.kobj, &pmubox_machine_group);
	list_for_each_entry_safe_reverse(found, next, &pmubox_machine.types, link) {
		if (found->bank)
			pmubox_unregister_type(found->bank);
		drop_places(found);
		kfree(found);
	}
	pmubox_free_tables();
}
