// SPDX-License-Identifier: GPL-2.0
/* Turns the entries of the discovery tables into types and boxes. */
#define pr_fmt(fmt) "pmubox: " fmt

#include <linux/bitfield.h>
#include <linux/slab.h>

#include "platform/intel/layouts.h"
#include "platform/listed.h"
#include "platform/topology.h"
#include "platform/probe.h"
#include "platform/tables.h"

static const struct pmubox_ops *const ops_by_access[] = {
	[PMUBOX_LISTED_MSR] = &pmubox_msr_ops,
	[PMUBOX_LISTED_MMIO] = &pmubox_mmio_ops,
	[PMUBOX_LISTED_PCI] = &pmubox_pci_ops,
};

static const struct pmubox_unit unnamed_unit = {
	.type = &pmubox_basic_type,
	.probe = pmubox_probe_step,
};

static const struct pmubox_unit *find_unit(u16 id)
{
	const struct pmubox_unit *unit = pmubox_machine.family->listed;

	for (; unit && (unit->type || unit->id); unit++) {
		if (unit->id == id)
			return unit;
	}
	return &unnamed_unit;
}

static void describe(struct pmubox_found_type *found, u16 id,
		     const struct pmubox_geometry *geometry)
{
	struct pmubox_type *type = &found->type;

	found->listed = true;
	snprintf(found->table_name, sizeof(found->table_name), "type_%u", id);
	type->unnamed = !type->name;
	if (type->unnamed)
		type->name = found->table_name;
	else
		type->alias = found->table_name;

	type->ops = ops_by_access[geometry->access];
	type->num_counters = geometry->counters;
	type->perf_ctr_bits = geometry->bits;
	type->event_ctl = geometry->ctl;
	type->perf_ctr = geometry->ctr;
	type->box_freeze = LISTED_BOX_FREEZE;
	type->box_reset = LISTED_BOX_RESET;
	/* The table lacks the step.  Of the types that we know, only MMIO ones vary. */
	if (geometry->access == PMUBOX_LISTED_PCI && found->unit != &unnamed_unit)
		type->ctl_step = sizeof(u64);
}

/* Bytes from the box control to the end of the last register, or more. */
static size_t extent(const struct pmubox_type *type)
{
	u32 ctls = type->event_ctl + type->num_counters * sizeof(u64);
	u32 ctrs = type->perf_ctr + type->num_counters * sizeof(u64);
	u32 fixed = max(type->fixed_ctl, type->fixed_ctr) + sizeof(u64);

	return max3(ctls, ctrs, fixed);
}

/* Fills in the base and the function, if not hidden, or says why it cannot. */
static const char *reach(const struct pmubox_type *type, u64 address,
			 struct pmubox_place *place)
{
	u16 segment = FIELD_GET(PMUBOX_PCI_SEGMENT, address);
	u8 devfn = FIELD_GET(PMUBOX_PCI_DEVFN, address);
	u8 bus = FIELD_GET(PMUBOX_PCI_BUS, address);

	place->base = address;
	if (type->ops == &pmubox_msr_ops)
		return NULL;
	if (type->ops == &pmubox_mmio_ops)
		return pmubox_listed_mmio_fault(address, extent(type));

	place->base = FIELD_GET(PMUBOX_PCI_OFFSET, address);
	place->pdev = pmubox_get_function(segment, bus, devfn);
	if (!place->pdev)
		return NULL;
	if (place->pdev->vendor != PCI_VENDOR_ID_INTEL)
		return "its PCI function is not Intel's";
	/* Root ports have both a driver and, past its registers, counters. */
	if (READ_ONCE(place->pdev->driver) &&
	    (!pci_is_bridge(place->pdev) || place->base < PCI_CFG_SPACE_SIZE))
		return "its PCI function belongs to another driver";
	if (place->base + extent(type) > place->pdev->cfg_size)
		return "it lies beyond its function's configuration space";
	return NULL;
}

static int add_box(struct pmubox_found_type *found, struct pmubox_unit_entry *entry)
{
	struct pmubox_place place = { .die = entry->die, .id = entry->id };
	int err;

	if (!entry->fault)
		entry->fault = reach(&found->type, entry->address, &place);
	place.unreachable = entry->fault;
	err = pmubox_add_place(found, &place);
	pci_dev_put(place.pdev);
	return err;
}

/*
 * How many boxes the hardware says that @die has, or 0 to believe the table.
 * A table that has just so many is believed, since its ids may have gaps.
 */
static unsigned int true_count(const struct pmubox_found_type *found, unsigned int die,
			       const struct pmubox_unit_entry *entries,
			       size_t count)
{
	unsigned int boxes, listed = 0;

	if (!found->unit->count)
		return 0;
	while (count--)
		listed += entries[count].die == die && !entries[count].repeat;
	boxes = found->unit->count(die);
	return boxes == listed ? 0 : boxes;
}

static bool has_die(const struct pmubox_found_type *found, unsigned int die)
{
	unsigned int i;

	for (i = 0; i < found->num_places; i++) {
		if (found->places[i].die == die)
			return true;
	}
	return false;
}

/* Where the hardware has more boxes than the table, no total is whole. */
static int add_missing_boxes(struct pmubox_found_type *found, unsigned int die,
			     unsigned int boxes)
{
	struct pmubox_place place = { .die = die, .unreachable = true };
	unsigned int listed = found->num_places;

	for (place.id = 0; place.id < boxes; place.id++) {
		if (!pmubox_find_place(found, die, place.id) &&
		    pmubox_add_place(found, &place))
			return -ENOMEM;
	}
	if (found->num_places > listed)
		pr_warn("%s: die %u has %u boxes, but the discovery tables lack %u\n",
			found->type.name, die, boxes, found->num_places - listed);
	found->type.num_boxes = max(found->type.num_boxes, boxes);
	return 0;
}

/* @entry is the next of the sorted entries of a type; @boxes, its die's true count. */
static int add_entry(struct pmubox_found_type *found, struct pmubox_unit_entry *entry,
		     unsigned int boxes)
{
	unsigned int last = found->num_places - 1;

	if (boxes && entry->id >= boxes)
		return 0;
	if (entry->repeat) {
		/* With another address, it is a second box under one id. */
		found->places[last].partial |= entry->address != entry[-1].address;
		return 0;
	}
	if (!found->num_places || found->places[last].id != entry->id)
		found->type.num_boxes++;
	return add_box(found, entry);
}

/* An offline die has no table in a source that only its CPUs can find. */
static void mark_offline_dies(struct pmubox_found_type *found, unsigned long sources)
{
	const struct pmubox_table *table;
	unsigned int i;

	for (i = 0; i < found->num_places; i++) {
		unsigned long missing = sources;

		list_for_each_entry(table, &pmubox_machine.tables, link) {
			if (table->die == found->places[i].die)
				missing &= ~BIT(table->source - pmubox_machine.family->sources);
		}
		found->places[i].partial |= !!missing;
	}
}

/* Firmware hides the functions of unused units, and lists them all the same. */
static void drop_hidden_boxes(struct pmubox_found_type *found)
{
	unsigned int i, kept = 0;

	if (found->type.ops != &pmubox_pci_ops)
		return;
	for (i = 0; i < found->num_places; i++) {
		struct pmubox_place *place = &found->places[i];

		/* The die must still learn that its total is not whole. */
		place->unreachable |= !place->pdev && place->partial;
		if (place->pdev || place->unreachable)
			found->places[kept++] = *place;
	}
	if (kept < found->num_places)
		pr_info("%s: leaving out %u of %u boxes, whose PCI functions are hidden\n",
			found->type.name, found->num_places - kept,
			found->num_places);
	found->num_places = kept;
}

/* One line for a type, since a broken table may hold a thousand bad entries. */
static void report_faults(const struct pmubox_unit_entry *entries, size_t count)
{
	const struct pmubox_unit_entry *entry, *first = NULL;
	unsigned int faults = 0;

	for (entry = entries; entry < entries + count; entry++) {
		if ((entry->fault || entry->repeat) && !faults++)
			first = entry;
	}
	if (first)
		pr_warn("discovery: %u of %zu entries of type %u skipped, such as box %u on die %u: %s\n",
			faults, count, first->type, first->id, first->die,
			first->fault ?: "it is listed twice");
}

static int parse_type(const struct pmubox_unit *unit,
		      const struct pmubox_geometry *geometry,
		      struct pmubox_unit_entry *entries, size_t count)
{
	const struct pmubox_ops *ops = unit->type->ops;
	struct pmubox_found_type *found;
	unsigned long sources = 0;
	unsigned int die, boxes;
	size_t i;

	if (ops && ops != ops_by_access[geometry->access]) {
		pr_warn("discovery: type %u skipped: it has the wrong access method\n",
			entries->type);
		return 0;
	}
	found = pmubox_add_type(unit);
	if (!found)
		return -ENOMEM;
	describe(found, entries->type, geometry);

	for (i = 0; i < count; i++) {
		boxes = true_count(found, entries[i].die, entries, count);
		if (add_entry(found, &entries[i], boxes))
			return -ENOMEM;
		if (pmubox_machine.family->sources[entries[i].source].msr)
			sources |= BIT(entries[i].source);
	}
	mark_offline_dies(found, sources);
	drop_hidden_boxes(found);
	for (die = 0; die < pmubox_num_dies(); die++) {
		boxes = true_count(found, die, entries, count);
		if (has_die(found, die) && add_missing_boxes(found, die, boxes))
			return -ENOMEM;
	}
	return 0;
}

/* A second PMU over the same registers would fight with the first. */
static bool is_ignored(const struct pmubox_geometry *geometry)
{
	return pmubox_machine.family->fixed_msrs && geometry->counters &&
	       geometry->access != PMUBOX_LISTED_MMIO;
}

static int parse_types(struct pmubox_unit_entry *entries, size_t left)
{
	struct pmubox_geometry geometry;
	const struct pmubox_unit *unit;
	size_t count;

	for (; left; entries += count, left -= count) {
		count = pmubox_screen_type(entries, left, &geometry);
		unit = find_unit(entries->type);
		if (!unit->type || is_ignored(&geometry))
			continue;
		if (geometry.counters && parse_type(unit, &geometry, entries, count))
			return -ENOMEM;
		report_faults(entries, count);
	}
	return 0;
}

/* A bad entry or type is logged and skipped.  Only -ENOMEM is an error. */
int pmubox_find_listed(void)
{
	struct pmubox_unit_entry *entries;
	struct pmubox_table *table;
	size_t slots = 0, count = 0;
	int err;

	list_for_each_entry(table, &pmubox_machine.tables, link)
		slots += table->global.slots;
	entries = kvcalloc(slots, sizeof(*entries), GFP_KERNEL);
	if (!entries)
		return -ENOMEM;

	list_for_each_entry(table, &pmubox_machine.tables, link) {
		size_t found = pmubox_parse_units(table->words,
						  table->blob.size / sizeof(u64),
						  table->die, entries + count);

		while (found--)
			entries[count++].source = table->source - pmubox_machine.family->sources;
	}
	pmubox_sort_units(entries, count);
	err = parse_types(entries, count);
	kvfree(entries);
	return err;
}
