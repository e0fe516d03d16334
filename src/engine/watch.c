// SPDX-License-Identifier: GPL-2.0
/*
 * Noticing tools that write the registers without asking. We drop what is in
 * doubt and step aside; writing our values back would spoil their numbers too.
 */
#include "engine/box.h"

/* Drops the current interval of everything that runs on the box. */
void pmubox_box_doubt(struct pmubox_box *box)
{
	struct pmubox_tally *tally;

	list_for_each_entry(tally, &box->active, active_node) {
		if (tally->counter)
			tally->sound_from = box->die->now;
	}
}

/* Reads the box control and the global control. */
void pmubox_box_check(struct pmubox_box *box)
{
	const struct pmubox_type *type = box->type;
	bool was_frozen = box->frozen;
	u64 control = 0;

	box->checked_at = box->die->now;
	if (type->box_freeze &&
	    pmubox_read_register(box, type->box_ctl, false, &control)) {
		box->frozen = true;
	} else {
		box->frozen = control & type->box_freeze;
		if (box->running && control != box->control) {
			pmubox_tell(box, box->frozen ? PMUBOX_BOX_FROZEN :
						       PMUBOX_BOX_CHANGED);
			pmubox_box_doubt(box);
		}
		box->control = control;
	}
	if (type->global_ctl)
		pmubox_gate_open(box);

	if (box->frozen)
		pmubox_box_doubt(box);
	if (box->frozen != was_frozen)
		pmubox_box_touch(box);
}

/* For a new open: tools often leave a box frozen when they exit. */
void pmubox_box_thaw(struct pmubox_box *box)
{
	const struct pmubox_type *type = box->type;

	if (!(box->control & type->box_freeze))
		return;
	pmubox_tell(box, PMUBOX_BOX_THAWED);
	box->control &= ~type->box_freeze;
	box->ops->write(&box->window, type->box_ctl, false, box->control);
	pmubox_box_check(box);
}

/* Other drivers stop a counter by clearing no more than its enable bit. */
static bool is_enabled(const struct pmubox_type *type, unsigned int index,
		       u64 control)
{
	if (index == type->num_counters)
		return control & type->fixed_enable;
	if (type->selector_bits)
		return control & PMUBOX_PACKED_ENABLE;
	return control & (type->enable ?: U64_MAX);
}

/* For a counter that is not ours. One that does not answer counts as used. */
bool pmubox_looks_used(struct pmubox_box *box, unsigned int index)
{
	struct pmubox_counter *counter = &box->counters[index];
	u64 control;

	if (!counter->has_ctl)
		return false;
	if (pmubox_read_control(box, counter, &control))
		return true;
	if (counter->orphan && control == counter->orphan) {
		if (pmubox_write_control(box, counter, 0))
			return true;
		control = 0;
	}
	counter->orphan = 0;
	return is_enabled(box->type, index, control);
}

/* Looks for what other tools have given up. True if there was anything. */
bool pmubox_box_rescan(struct pmubox_box *box)
{
	u64 before = box->foreign, rest;
	bool had_filter = box->foreign_filter;

	if (box->scanned_at == box->die->now)
		return false;
	box->scanned_at = box->die->now;

	rest = box->foreign;
	if (box->foreign_filter)
		rest |= pmubox_general_counters(box->type) & ~box->running;
	for (; rest; rest &= rest - 1) {
		unsigned int index = __ffs64(rest);

		if (pmubox_looks_used(box, index))
			box->foreign |= BIT_ULL(index);
		else
			box->foreign &= ~BIT_ULL(index);
	}
	if (!box->foreign)
		box->foreign_filter = false;
	return (before & ~box->foreign) || had_filter != box->foreign_filter;
}

static void verify_filter(struct pmubox_tally *tally)
{
	struct pmubox_box *box = tally->box;
	unsigned int tries;
	u64 filter;

	if (box->foreign_filter)
		return;
	for (tries = 0; tries < PMUBOX_READ_TRIES; tries++) {
		if (!pmubox_read_filter(box, tally->request.fields, &filter) &&
		    filter == tally->request.filter)
			return;
	}
	pmubox_tell(box, PMUBOX_FILTER_CHANGED);
	pmubox_box_doubt(box);
	box->foreign_filter = true;
	box->filter_fields = 0;
	box->filter = 0;
	pmubox_box_touch(box);
}

/*
 * Reads back what a running tally wrote. False if its control is no longer its
 * own, and it has given up the counter.
 */
bool pmubox_tally_verify(struct pmubox_tally *tally)
{
	struct pmubox_counter *counter = tally->counter;
	struct pmubox_box *box = tally->box;
	unsigned int tries;
	u64 control;

	tally->trusted_until = box->die->now + PMUBOX_TRUST_NS;
	if (!counter->has_ctl)
		return true;

	/* Half of a control may read as all ones, once. */
	for (tries = 0; tries < PMUBOX_READ_TRIES; tries++) {
		if (pmubox_read_control(box, counter, &control)) {
			counter->orphan = tally->request.control;
			goto abandon;
		}
		if (control == tally->request.control)
			break;
	}
	if (tally->request.fields)
		verify_filter(tally);
	if (tries < PMUBOX_READ_TRIES) {
		if (tries)
			pmubox_tell(box, PMUBOX_BAD_READ);
		return true;
	}
	pmubox_tell(box, PMUBOX_CONTROL_CHANGED);

abandon:
	pmubox_tally_abandon(tally);
	pmubox_box_touch(box);
	return false;
}
