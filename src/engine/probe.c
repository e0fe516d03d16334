// SPDX-License-Identifier: GPL-2.0
/*
 * Finding out what a box is, before it has events. Only an idle box is written
 * to, and each register gets its value back.
 */
#include "engine/counter.h"
#include "engine/probe.h"

/* A narrower counter could wrap between any two polls. */
#define NARROWEST	32

static bool is_present(const struct pmubox_box *box, unsigned int index)
{
	return index < box->num_counters && !box->counters[index].absent;
}

/* Reads the first control and the first counter. */
static enum pmubox_box_state first_answer(const struct pmubox_box *box)
{
	const struct pmubox_counter *first = box->counters + box->counters->absent;
	const struct pmubox_window *window = &box->window;
	unsigned int tries;
	u64 count, control;

	if (first == box->counters + box->num_counters)
		return PMUBOX_LIVE;
	for (tries = 0; tries < PMUBOX_READ_TRIES; tries++) {
		control = U32_MAX;
		if ((first->has_ctl &&
		     pmubox_read_or_fail(box->ops, window, first->ctl, false, &control)) ||
		    pmubox_read_or_fail(box->ops, window, first->ctr, first->wide, &count))
			return PMUBOX_BROKEN;
		if (!pmubox_all_ones(control, false) ||
		    !pmubox_all_ones(count, first->wide))
			return PMUBOX_LIVE;
	}
	return PMUBOX_DISABLED;
}

static bool is_idle(struct pmubox_box *box)
{
	unsigned int i;

	if (box->in_state[PMUBOX_CLAIMED])
		return false;
	for (i = 0; i < box->num_counters; i++) {
		if (!pmubox_counter_inspect(box, &box->counters[i]))
			return false;
	}
	return true;
}

/*
 * Fills a stopped counter, to see how wide it is. Returns 0 if it takes no
 * write. The lowest bit stays clear, since all ones is a failed read.
 */
static unsigned int measure_width(struct pmubox_box *box,
				  const struct pmubox_counter *counter)
{
	u64 before, after;
	int err;

	if (box->type->read_only_counters ||
	    pmubox_read_counter(box, counter, &before) ||
	    box->ops->write_counter(&box->window, counter->ctr, counter->wide,
				    counter->mask - 1))
		return 0;
	err = pmubox_read_counter(box, counter, &after);
	box->ops->write_counter(&box->window, counter->ctr, counter->wide,
				before & counter->mask);
	if (err || after == before)
		return 0;
	after &= counter->mask;
	return after + 1 == pmubox_mask(fls64(after)) ? fls64(after) :
							fls64(counter->mask);
}

/* For counters @first up to @end, which are alike. True if they take writes. */
static bool learn_width(struct pmubox_box *box, unsigned int first,
			unsigned int end)
{
	unsigned int bits;

	if (first == end || !is_present(box, first))
		return false;
	bits = measure_width(box, &box->counters[first]);
	if (bits >= NARROWEST && pmubox_can_poll(box->type, bits)) {
		for (; first < end; first++)
			pmubox_counter_set_width(box, &box->counters[first], bits);
	}
	return bits;
}

static bool learn_widths(struct pmubox_box *box)
{
	unsigned int general = box->type->num_counters;
	bool takes_writes = learn_width(box, 0, general);

	return learn_width(box, general, pmubox_controlled_counters(box->type)) ||
	       takes_writes;
}

/* The in-tree driver leaves the reset bits set, which may hold a box at zero. */
static bool end_reset(struct pmubox_box *box)
{
	const struct pmubox_type *type = box->type;
	u64 control;

	if (!type->box_reset)
		return false;
	control = pmubox_read_register(box, type->box_ctl, false);
	return control != U64_MAX &&
	       !box->ops->write(&box->window, type->box_ctl, false,
				(control & ~type->box_reset) | type->box_always);
}

static bool reads_zero(struct pmubox_box *box, const struct pmubox_counter *counter)
{
	u64 count;

	return !pmubox_read_control(box, counter) &&
	       !pmubox_read_counter(box, counter, &count) && !count;
}

/* An event code and a unit mask, without the enable bit if there is one. */
static u64 harmless_control(const struct pmubox_type *type, unsigned int index)
{
	u64 first_bit = type->event_mask & -type->event_mask;

	if (index == type->num_counters)
		return type->fixed_enable;
	if (type->selector_bits)
		return PMUBOX_PACKED_ENABLE;
	return type->event_mask & first_bit * U16_MAX;
}

static bool holds_a_control(struct pmubox_box *box, unsigned int index)
{
	const struct pmubox_counter *counter = &box->counters[index];
	u64 control;

	pmubox_write_control(box, counter, harmless_control(box->type, index));
	control = pmubox_read_control(box, counter);
	pmubox_write_control(box, counter, 0);
	return control;
}

/* Free-running counters take no writes, and a fixed one's control has but one bit to go by. */
static bool is_inert(struct pmubox_box *box)
{
	unsigned int i, tested = 0;

	if (!box->type->num_counters || box->num_counters != pmubox_controlled_counters(box->type))
		return false;
	for (i = 0; is_present(box, i); i++, tested++) {
		if (!reads_zero(box, &box->counters[i]) || holds_a_control(box, i))
			return false;
	}
	return tested;
}

enum pmubox_box_state pmubox_probe(struct pmubox_box *box, const char **cause)
{
	enum pmubox_box_state state = first_answer(box);

	if (state != PMUBOX_LIVE) {
		*cause = state == PMUBOX_DISABLED ? "it reads as all ones" :
						    "its registers fault";
		return state;
	}
	if (!is_idle(box) || learn_widths(box) ||
	    (end_reset(box) && learn_widths(box)) || !is_inert(box))
		return PMUBOX_LIVE;
	*cause = "it reads as zero and holds no write";
	return PMUBOX_DISABLED;
}
