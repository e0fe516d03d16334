// SPDX-License-Identifier: GPL-2.0
#include "access/fields.h"
#include "engine/box.h"
#include "engine/filter.h"
#include "engine/incident.h"

static struct pmubox_window window_of(const struct pmubox_box *box)
{
	if (box->type->filter_elsewhere)
		return (struct pmubox_window) { .pdev = box->place.filter_pdev };
	return box->window;
}

static int read_word(struct pmubox_box *box, bool config2, u64 fields, u64 *value)
{
	struct pmubox_window window = window_of(box);

	return pmubox_read_filter(box->type, &window, config2, fields, value);
}

static int write_word(struct pmubox_box *box, bool config2, u64 fields, u64 value)
{
	struct pmubox_window window = window_of(box);

	return pmubox_write_filter(box->type, &window, config2, fields, value);
}

static int write_fields(struct pmubox_box *box, u64 fields)
{
	return write_word(box, false, fields, box->filter);
}

/* These two touch no register unless the type has one for config2. */
static int set_config2(struct pmubox_box *box, u64 value)
{
	box->filter2 = value;
	return write_word(box, true, U64_MAX, value) ?:
	       read_word(box, true, U64_MAX, &box->filter2_echo);
}

static bool config2_holds(struct pmubox_box *box)
{
	u64 value;

	return !box->filter_fields || (!read_word(box, true, U64_MAX, &value) &&
				       (value == box->filter2_echo || value == box->filter2));
}

/* Nothing tells which of the in-tree driver's events use the filter. */
static bool neighbour_may_use(struct pmubox_box *box)
{
	unsigned int i;

	for (i = 0; pmubox_beside && i < box->type->num_counters; i++) {
		if (pmubox_counter_has_other_user(box, &box->counters[i]))
			return true;
	}
	return false;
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

	if (read_word(box, false, fields, &filter))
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
	if (write_fields(box, stale) ||
	    (!box->filter_fields && set_config2(box, request->filter2))) {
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
	bool shared = neighbour_may_use(box);
	unsigned int tries;

	for (tries = 0; !shared && tries < PMUBOX_READ_TRIES; tries++) {
		if (!differing_bits(box, box->filter_fields) && config2_holds(box))
			return;
	}
	if (box->filter_fields) {
		pmubox_box_doubt(box);
		if (!box_answers(box))
			return;
		pmubox_report(box, PMUBOX_FILTER_CHANGED);
	}
	box->tool_seen_at = box->domain->now;
	box->foreign_filter = true;
	box->filter_fields = 0;
	box->filter = 0;
	pmubox_box_mark_dirty(box, PMUBOX_CHANGED);
}

void pmubox_filter_keep_only(struct pmubox_box *box, u64 fields)
{
	u64 stale, unused = box->filter_fields & ~fields;

	box->filter_fields &= fields;
	if (!unused)
		return;
	stale = box->filter & unused;
	box->filter &= fields;
	if (neighbour_may_use(box))
		return;
	if (stale)
		write_fields(box, unused);
	if (!box->filter_fields && box->filter2)
		set_config2(box, 0);
}
