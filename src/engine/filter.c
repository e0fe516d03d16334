// SPDX-License-Identifier: GPL-2.0
#include "access/fields.h"
#include "engine/box.h"
#include "engine/filter.h"
#include "engine/incident.h"

static int write_fields(struct pmubox_box *box, u64 fields)
{
	return pmubox_write_filter(box->type, &box->window, fields, box->filter);
}

/* All ones is a proper filter, and a control may be write-only. */
static bool box_answers(struct pmubox_box *box)
{
	u64 raw;

	return pmubox_read_control(box, box->counters) != U64_MAX ||
	       !pmubox_read_counter(box, box->counters, &raw);
}

static u64 differing_bits(struct pmubox_box *box, u64 fields)
{
	u64 filter;

	if (pmubox_read_filter(box->type, &box->window, fields, &filter))
		filter = ~box->filter;
	return fields & (filter ^ box->filter) & ~box->filter_odd;
}

/* As for a control, a surprise must come twice. False if nothing was learned. */
static bool learn_odd_bits(struct pmubox_box *box, u64 fields)
{
	u64 odd = differing_bits(box, fields);

	if (!odd)
		return true;
	write_fields(box, fields);
	odd &= differing_bits(box, fields);
	if (!odd || !box_answers(box))
		return !odd;
	box->filter_odd |= odd;
	pmubox_report(box, PMUBOX_ODD_BITS);
	return true;
}

int pmubox_filter_set(struct pmubox_box *box, const struct pmubox_request *request,
		      bool *learned)
{
	u64 stale = request->fields & ~box->filter_fields;

	lockdep_assert_held(&box->domain->lock);
	box->filter = (box->filter & ~request->fields) | request->filter;
	if (write_fields(box, stale)) {
		pmubox_report(box, PMUBOX_BAD_WRITE);
		box->filter &= ~stale;
		return -EIO;
	}
	box->filter_fields |= stale;
	if (stale && !*learned)
		*learned = learn_odd_bits(box, stale) && stale == request->fields;
	return 0;
}

void pmubox_filter_verify(struct pmubox_box *box)
{
	unsigned int tries;

	for (tries = 0; tries < PMUBOX_READ_TRIES; tries++) {
		if (!differing_bits(box, box->filter_fields))
			return;
	}
	pmubox_box_doubt(box);
	if (!box_answers(box))
		return;
	pmubox_report(box, PMUBOX_FILTER_CHANGED);
	box->tool_seen_at = box->domain->now;
	box->foreign_filter = true;
	box->filter_fields = 0;
	box->filter = 0;
	pmubox_box_mark_dirty(box, PMUBOX_CHANGED);
}

void pmubox_filter_keep_only(struct pmubox_box *box, u64 fields)
{
	u64 unused = box->filter_fields & ~fields;

	box->filter_fields &= fields;
	if (!(box->filter & unused))
		return;
	box->filter &= fields;
	write_fields(box, unused);
}
