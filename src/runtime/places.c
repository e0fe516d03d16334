// SPDX-License-Identifier: GPL-2.0
/* Finds the boxes of a description on this machine. */
#include <linux/err.h>
#include <linux/module.h>
#include <linux/nodemask.h>
#include <linux/pci.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "access/place.h"
#include "lib/check.h"
#include "lib/parse.h"
#include "lib/scope.h"
#include "runtime/places.h"

/* @name has been checked. */
static struct pci_dev *get_function(const char *name)
{
	struct pmubox_pci_address at;

	pmubox_parse_pci(name, &at);
	return pci_get_domain_bus_and_slot(at.domain, at.bus,
					   PCI_DEVFN(at.device, at.function));
}

/* The firmware may move a BAR at each boot, which a file cannot follow. */
static int find_in_bar(struct pci_dev *pdev, const struct pmubox_box_row *row,
		       u32 window, u64 *base, struct pmubox_reason *why)
{
	const struct resource *bar = &pdev->resource[row->bar];
	u64 end = row->base + (row->count - 1) * row->step + window;

	if (resource_type(bar) != IORESOURCE_MEM || !bar->parent)
		return invalid(why, "bar: %s has no memory at BAR %u",
			       row->pci, row->bar);
	if (end > resource_size(bar))
		return invalid(why,
			       "base: the boxes end at %#llx, but the BAR has %#llx bytes",
			       end, (u64)resource_size(bar));
	*base += bar->start;
	return 0;
}

static int place_row(const struct pmubox_type *type,
		     const struct pmubox_box_row *row,
		     struct pmubox_place *places, struct pmubox_reason *why)
{
	struct pmubox_place place = {
		.die = row->die,
		.id = row->id,
		.base = row->base,
		.unreachable = row->unreachable,
		.partial = row->partial,
		.has_node = row->node != PMUBOX_NO_NODE,
		.node = row->node,
	};
	unsigned int i;
	int error = 0;

	if (row->die >= pmubox_num_domains(type->scope))
		return invalid(why, "die: this machine's last %s is %u",
			       pmubox_scope_name(type->scope),
			       pmubox_num_domains(type->scope) - 1);
	if (place.has_node &&
	    (row->node >= nr_node_ids || !node_possible(row->node)))
		return invalid(why, "node: this machine has no node %u",
			       row->node);
	if (row->pci) {
		place.pdev = get_function(row->pci);
		if (!place.pdev)
			return invalid(why, "pci: this machine has no %s",
				       row->pci);
	}
	if (row->filter_pci) {
		place.filter_pdev = get_function(row->filter_pci);
		if (!place.filter_pdev)
			error = invalid(why, "filter_pci: this machine has no %s",
					row->filter_pci);
	}
	if (!error && row->bar != PMUBOX_NO_BAR)
		error = find_in_bar(place.pdev, row, type->window, &place.base,
				    why);
	strscpy(place.root_bus, row->root_bus ?: "", sizeof(place.root_bus));
	strscpy(place.die_file, row->die_file ?: "", sizeof(place.die_file));

	for (i = 0; !error && i < row->count; i++) {
		places[i] = place;
		pmubox_place_get(&place);
		place.id++;
		place.base += row->step;
	}
	pmubox_place_put(&place);
	return error;
}

struct pmubox_bank *
pmubox_register_description(const struct pmubox_description *description,
			    struct pmubox_reason *why)
{
	const struct pmubox_box_row *row, *rows = description->boxes;
	const struct pmubox_type *type = &description->type;
	struct pmubox_place *places;
	struct pmubox_bank *bank;
	unsigned int count = 0;

	if (!rows)
		return pmubox_register_type(type, NULL, 0, THIS_MODULE, why);

	for (row = rows; row->count; row++)
		count += row->count;
	places = kvcalloc(count, sizeof(*places), GFP_KERNEL);
	if (!places)
		return ERR_PTR(pmubox_because(why, -ENOMEM, "out of memory"));

	for (count = 0, row = rows; row->count; count += row++->count)
		if (place_row(type, row, places + count, why))
			break;
	if (row->count)
		bank = ERR_PTR(pmubox_reject_in(why, "boxes[%td].", row - rows));
	else
		bank = pmubox_register_type(type, places, count, THIS_MODULE,
					    why);

	while (count--)
		pmubox_place_put(&places[count]);
	kvfree(places);
	return bank;
}
