// SPDX-License-Identifier: GPL-2.0
/* The checks of a description that go beyond its type. */
#include "lib/check.h"
#include "lib/ops.h"
#include "lib/parse.h"
#include "lib/request.h"
#include "lib/terms.h"

/* Each event of each box PMU is up to three files in sysfs. */
#define MAX_EVENT_FILES	262144

bool pmubox_parse_pci(const char *text, struct pmubox_pci_address *address)
{
	int end = 0;

	return !text[strspn(text, "0123456789abcdefABCDEF:.")] &&
	       sscanf(text, "%8x:%2x:%2x.%1x%n", &address->domain,
		      &address->bus, &address->device, &address->function,
		      &end) == 4 &&
	       !text[end] && address->device < 32 && address->function < 8;
}

static int check_address(const struct pmubox_type *type,
			 const struct pmubox_box_row *row,
			 struct pmubox_reason *why)
{
	bool in_bar = row->bar != PMUBOX_NO_BAR;
	bool needs_pci = in_bar || type->ops == &pmubox_pci_ops;
	const struct pmubox_ops *ops = type->ops;
	struct pmubox_pci_address address;

	if (in_bar && (ops != &pmubox_mmio_ops || !type->window))
		return invalid(why, "bar: needs a type with mmio access and a window");
	if (row->pci && !pmubox_parse_pci(row->pci, &address))
		return invalid(why, "pci: \"%s\" is not a function such as 0000:7e:0c.0",
			       row->pci);
	if (row->filter_pci &&
	    (!type->filter_elsewhere || row->count > 1 ||
	     !pmubox_parse_pci(row->filter_pci, &address)))
		return invalid(why,
			       "filter_pci: needs filter_elsewhere, one box, and a function such as 0000:7e:0c.6");
	if (row->pci && !needs_pci)
		return invalid(why, "pci: needs pci access, or a bar");
	if (!row->pci && (in_bar || (needs_pci && !row->unreachable)))
		return invalid(why, "pci: is missing");

	if (row->base >= ops->limit || (row->base & (ops->dword - 1)))
		return invalid(why, "base: %#llx is not a multiple of %u below %#llx",
			       row->base, ops->dword, ops->limit);
	if (row->count > 1 && !row->step && !type->free_running)
		return invalid(why, "step: is missing, and the boxes would share their registers");
	if (row->step >= ops->limit || (row->step & (ops->dword - 1)) ||
	    row->base + (row->count - 1) * row->step >= ops->limit)
		return invalid(why, "step: %#llx leads to an impossible address",
			       row->step);
	return 0;
}

static int check_ids(const struct pmubox_description *description,
		     const struct pmubox_box_row *row, struct pmubox_reason *why)
{
	const struct pmubox_box_row *other, *first = description->boxes;
	unsigned int on_die = row->count;

	if (row->id + row->count - 1 > PMUBOX_MAX_ID)
		return invalid(why, "count: takes the id above the limit of %u",
			       PMUBOX_MAX_ID);
	if (description->type.num_boxes == 1 &&
	    (row->count > 1 || row->id != first->id))
		return invalid(why, "id: there are several, but num_boxes is 1");
	for (other = first; other < row; other++) {
		if (other->die != row->die)
			continue;
		if (other->id < row->id + row->count &&
		    row->id < other->id + other->count)
			return invalid(why, "id: boxes[%td] has box %u of this die too",
				       other - first, max(row->id, other->id));
		on_die += other->count;
	}
	if (on_die > PMUBOX_MAX_BOXES)
		return invalid(why, "die: has more than the limit of %u boxes",
			       PMUBOX_MAX_BOXES);
	return 0;
}

static int check_boxes(const struct pmubox_description *description,
		       struct pmubox_reason *why)
{
	const struct pmubox_box_row *row, *rows = description->boxes;
	const struct pmubox_type *type = &description->type;
	unsigned int total = 0;

	if (!rows && type->ops != &pmubox_msr_ops)
		return invalid(why, "boxes: is missing; only msr access can do without");
	if (rows && type->cpuid_leaf)
		return invalid(why, "boxes: is given, but cpuid_leaf says that CPUID gives them");
	for (row = rows; row && row->count; row++) {
		total += row->count;
		if (total > PMUBOX_MAX_PLACES)
			return invalid(why, "boxes: makes more than the limit of %u",
				       PMUBOX_MAX_PLACES);
		if (check_ids(description, row, why) ||
		    check_address(type, row, why))
			return pmubox_reject_in(why, "boxes[%td].", row - rows);
	}
	return 0;
}

/* A name that perf lists but can never open would be a trap. */
static int check_opens(const struct pmubox_type *type,
		       const struct pmubox_named_event *event,
		       const struct pmubox_umask *umask, struct pmubox_reason *why)
{
	struct pmubox_encoding encoding;
	u64 config[3];

	return pmubox_encode_named(type, event, umask, config, why) ?:
	       pmubox_encode(type, config, &encoding, why);
}

static int check_event(const struct pmubox_type *type,
		       const struct pmubox_named_event *event,
		       struct pmubox_reason *why)
{
	const struct pmubox_umask *umask;

	if (check_opens(type, event, NULL, why))
		return pmubox_reject_in(why, "terms: ");
	for (umask = event->umasks; umask && umask->name; umask++)
		if (check_opens(type, event, umask, why))
			return pmubox_reject_in(why, "umasks[%td].code: ",
						umask - event->umasks);
	return 0;
}

static int check_events(const struct pmubox_type *type, const char *field,
			const struct pmubox_named_event *events,
			unsigned int num_pmus, struct pmubox_reason *why)
{
	unsigned int i;

	for (i = 0; events && events[i].name; i++) {
		if ((i + 1) * num_pmus > MAX_EVENT_FILES)
			return invalid(why, "%s: on %u boxes, the limit is %u",
				       field, num_pmus, i);
		if (check_event(type, &events[i], why))
			return pmubox_reject_in(why, "%s[%u].", field, i);
	}
	return 0;
}

/* There is a PMU for each id, however many dies have it. */
static unsigned int most_pmus(const struct pmubox_description *description)
{
	const struct pmubox_box_row *row = description->boxes;
	unsigned int boxes = 0, ids = 0;

	if (!row)
		return description->type.num_boxes;
	for (; row->count; row++) {
		boxes += row->count;
		ids = max(ids, row->id + row->count);
	}
	return min(boxes, ids);
}

int pmubox_check_description(const struct pmubox_description *description,
			     struct pmubox_reason *why)
{
	const struct pmubox_type *type = &description->type;

	return check_boxes(description, why) ?:
	       pmubox_check_type(type, why) ?:
	       check_events(type, "events", type->events,
			    most_pmus(description), why) ?:
	       check_events(type, "socket_events", type->socket_events, 1, why);
}
