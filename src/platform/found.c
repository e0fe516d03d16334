// SPDX-License-Identifier: GPL-2.0
/* The types and boxes that have been found so far. */
#include <linux/processor.h>
#include <linux/slab.h>

#include "access/place.h"
#include "compat/helpers.h"
#include "platform/found.h"

struct pmubox_machine pmubox_machine = {
	.tables = LIST_HEAD_INIT(pmubox_machine.tables),
	.types = LIST_HEAD_INIT(pmubox_machine.types),
};

const struct pmubox_named_event *pmubox_socket_events(const struct pmubox_unit *unit)
{
	const struct pmubox_totals *totals = pmubox_machine.family->totals;
	const char *name = unit->name ?: unit->type->name;

	for (; name && totals && totals->unit; totals++) {
		if (!strcmp(totals->unit, name) &&
		    boot_cpu_data.x86_stepping >= totals->first_stepping)
			return totals->events;
	}
	return unit->type->socket_events;
}

struct pmubox_found_type *pmubox_add_type(const struct pmubox_unit *unit)
{
	struct pmubox_found_type *found = kzalloc(sizeof(*found), GFP_KERNEL);

	if (!found)
		return NULL;
	found->unit = unit;
	found->type = *unit->type;
	if (unit->name)
		found->type.name = unit->name;
	if (unit->num_boxes)
		found->type.num_boxes = unit->num_boxes;
	found->type.socket_events = pmubox_socket_events(unit);
	list_add_tail(&found->link, &pmubox_machine.types);
	return found;
}

/* Copies @place, and takes references to its functions. */
int pmubox_add_place(struct pmubox_found_type *found, const struct pmubox_place *place)
{
	struct pmubox_place *places;

	places = krealloc_array(found->places, found->num_places + 1, sizeof(*places),
				GFP_KERNEL);
	if (!places)
		return -ENOMEM;
	found->places = places;
	found->places[found->num_places++] = *place;
	pmubox_place_get(place);
	return 0;
}

const struct pmubox_place *
pmubox_find_place(const struct pmubox_found_type *found, unsigned int die,
		  unsigned int id)
{
	unsigned int i;

	for (i = 0; i < found->num_places; i++) {
		if (found->places[i].die == die && found->places[i].id == id)
			return &found->places[i];
	}
	return NULL;
}

/* A named type of the tables, or NULL. */
const struct pmubox_found_type *pmubox_listed_type(u16 type_id)
{
	const struct pmubox_found_type *found;

	list_for_each_entry(found, &pmubox_machine.types, link) {
		if (found->listed && !found->type.unnamed &&
		    found->unit->id == type_id)
			return found;
	}
	return NULL;
}

/* One more than the highest box id of a named type in the tables, or 0. */
unsigned int pmubox_listed_ids(u16 type_id)
{
	const struct pmubox_found_type *found = pmubox_listed_type(type_id);
	unsigned int i, ids = 0;

	for (i = 0; found && i < found->num_places; i++)
		ids = max(ids, found->places[i].id + 1);
	return ids;
}
