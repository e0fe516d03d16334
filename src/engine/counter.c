// SPDX-License-Identifier: GPL-2.0
/*
 * A register need not read back as it was written: bits may be reserved, missing
 * or write-only. What it does read as is learned from our own write. A surprise
 * must come twice, so that neither a bad read nor another tool passes for it.
 */
#include "engine/counter.h"

#define TO(state)	BIT(PMUBOX_##state)

const u8 pmubox_next_states[PMUBOX_COUNTER_STATES] = {
	[PMUBOX_FREE]		= TO(RUNNING) | TO(FOREIGN) | TO(STUCK) | TO(CLAIMED),
	[PMUBOX_RUNNING]	= TO(STOPPED) | TO(FREE) | TO(FOREIGN) | TO(STUCK),
	[PMUBOX_STOPPED]	= TO(RUNNING) | TO(FREE) | TO(STUCK),
	[PMUBOX_FOREIGN]	= TO(FREE) | TO(STUCK) | TO(CLAIMED),
	[PMUBOX_STUCK]		= TO(FREE) | TO(FOREIGN) | TO(CLAIMED),
	[PMUBOX_CLAIMED]	= TO(FREE) | TO(FOREIGN) | TO(STUCK),
};

void pmubox_counter_set_width(const struct pmubox_box *box,
			      struct pmubox_counter *counter, unsigned int bits)
{
	bool saturates = box->type->saturates && counter->has_ctl;

	counter->mask = pmubox_mask(bits);
	/* One that saturates is watched at each step, and has half of its range to use. */
	counter->step_floor = saturates ? 0 : pmubox_step_floor(counter->mask);
	counter->wrap_ns = pmubox_time_for(counter->mask >> saturates,
					   pmubox_max_rate(box->type, bits));
}

void pmubox_counter_init(struct pmubox_box *box, unsigned int index)
{
	const struct pmubox_type *type = box->type;
	struct pmubox_layout at = pmubox_counter_layout(type, box->place.id, index);

	box->counters[index] = (struct pmubox_counter) {
		.state = PMUBOX_FREE,
		.bit = BIT_ULL(index),
		.ctr = at.ctr,
		.ctl = at.ctl,
		.has_ctl = at.has_ctl,
		.wide_ctl = at.wide_ctl,
		/* Other tools can set bits of an MSR that the type does not know. */
		.wide_echo = at.wide_ctl || box->ops->dword == 1,
		.wide = at.bits > 32,
		.packed = type->selector_bits && index < type->num_counters,
		.slow_write = (type->selector_bits || type->write_twice) &&
			      index < type->num_counters,
		.absent = at.absent,
	};
	box->in_state[PMUBOX_FREE] |= BIT_ULL(index);
	pmubox_counter_set_width(box, &box->counters[index], at.bits);
}

noinline u64 pmubox_retry_register(struct pmubox_box *box, u32 reg, bool wide)
{
	unsigned int tries;
	u64 value;

	if (box->state == PMUBOX_LIVE)
		pmubox_report(box, PMUBOX_BAD_READ);
	for (tries = 1; tries < PMUBOX_READ_TRIES; tries++) {
		value = box->ops->read(&box->window, reg, wide);
		if (!pmubox_all_ones(value, wide))
			return value;
	}
	return U64_MAX;
}

noinline u64 pmubox_read_selector(struct pmubox_box *box, const struct pmubox_counter *counter)
{
	u64 value;

	return pmubox_read_packed(box->type, &box->window, __ffs64(counter->bit), &value) ?
	       U64_MAX : value;
}

noinline int pmubox_write_slowly(struct pmubox_box *box, const struct pmubox_counter *counter,
				 u64 value)
{
	u64 event = value & ~box->type->enable;

	if (counter->packed)
		return pmubox_write_packed(box->type, &box->window, __ffs64(counter->bit), value);
	if (event != value && box->ops->write(&box->window, counter->ctl, counter->wide_ctl, event))
		return -EIO;
	return box->ops->write(&box->window, counter->ctl, counter->wide_ctl, value);
}

int pmubox_read_counter(struct pmubox_box *box, const struct pmubox_counter *counter,
			u64 *raw)
{
	*raw = box->ops->read_counter(&box->window, counter->ctr, counter->wide);
	return pmubox_all_ones(*raw, counter->wide) ? -EIO : 0;
}

static bool is_fixed(const struct pmubox_box *box, const struct pmubox_counter *counter)
{
	return counter == &box->counters[box->type->num_counters];
}

/* Other drivers stop a counter by clearing no more than its enable bit. */
static bool is_enabled(const struct pmubox_box *box, const struct pmubox_counter *counter,
		       u64 control)
{
	const struct pmubox_type *type = box->type;

	control &= ~counter->stuck_bits;
	if (is_fixed(box, counter))
		return control & type->fixed_enable;
	if (counter->packed)
		return control & PMUBOX_PACKED_ENABLE;
	/* The in-tree driver stops some counters by the low half of their control alone. */
	if (pmubox_beside && !lower_32_bits(control) && !upper_32_bits(type->enable))
		return false;
	return control & ((type->enable & ~counter->stuck_bits) ?: type->event_mask);
}

/* A write in two halves that fails half way leaves the upper one. */
static bool is_left_of(u64 control, u64 ours)
{
	return control == ours || control == ours >> 32 << 32;
}

static bool is_still_ours(const struct pmubox_counter *counter, u64 control)
{
	return counter->control && control && control != U64_MAX &&
	       (is_left_of(control, counter->control) || is_left_of(control, counter->echo));
}

void pmubox_counter_classify(struct pmubox_box *box, struct pmubox_counter *counter, u64 control)
{
	enum pmubox_counter_state state = PMUBOX_FOREIGN;

	counter->stuck_bits &= control;
	if (!is_enabled(box, counter, control))
		state = PMUBOX_FREE;
	else if (control == U64_MAX || is_still_ours(counter, control))
		state = PMUBOX_STUCK;
	if (state == PMUBOX_FOREIGN && (state != counter->state || control != counter->echo)) {
		counter->echo = control;
		box->tool_seen_at = box->domain->now;
	}
	if (state != counter->state)
		pmubox_counter_set_state(box, counter, state);
}

static int index_of(const struct pmubox_box *box, const struct pmubox_counter *counter)
{
	return is_fixed(box, counter) ? PMUBOX_FIXED_INDEX : __ffs64(counter->bit);
}

/* The in-tree driver may have put the very event there that we did. */
static bool is_neighbours(struct pmubox_box *box, const struct pmubox_counter *counter,
			  u64 control)
{
	return pmubox_beside && counter->has_ctl &&
	       pmubox_neighbour_may_have(box->domain, index_of(box, counter), (u16)control);
}

bool pmubox_neighbour_is_clear_of(struct pmubox_box *box, const struct pmubox_counter *counter)
{
	return !pmubox_beside ||
	       !pmubox_neighbour_may_have(box->domain, index_of(box, counter), PMUBOX_ANY_EVENT);
}

bool pmubox_counter_has_other_user(struct pmubox_box *box, const struct pmubox_counter *counter)
{
	u64 control = pmubox_read_control(box, counter);

	if (counter->state == PMUBOX_RUNNING && pmubox_control_is_ours(counter, control))
		return is_neighbours(box, counter, counter->control);
	return is_enabled(box, counter, control);
}

/*
 * amd_uncore writes a counter before it starts it, which an idle UMC ignores. So one that
 * saturates, as those do, gets this value back while it still runs.
 */
static noinline void note_found(struct pmubox_box *box, struct pmubox_counter *counter)
{
	if (pmubox_read_counter(box, counter, &counter->found))
		counter->found = 0;
	counter->found &= counter->mask;
}

void pmubox_counter_release(struct pmubox_box *box, struct pmubox_counter *counter)
{
	__pmubox_counter_release(box, counter);
}

static bool has_twin(struct pmubox_box *box, const struct pmubox_counter *counter, u64 control)
{
	const struct pmubox_counter *other;

	pmubox_for_each_counter(other, box, pmubox_general_counters(box->type) & ~counter->bit) {
		if (pmubox_read_control(box, other) == control)
			return true;
	}
	return false;
}

/*
 * Stuck bits are learned by evicting, which beside the in-tree driver no event does.
 * They make controls read alike, so such a control is tried once, and then put back.
 */
static noinline void look_for_stuck_bits(struct pmubox_box *box, struct pmubox_counter *counter,
					 u64 control)
{
	if ((box->tried & counter->bit) || !pmubox_neighbour_is_clear_of(box, counter) ||
	    !(is_fixed(box, counter) || has_twin(box, counter, control)))
		return;
	box->tried |= counter->bit;
	if (pmubox_counter_evict(box, counter)) {
		pmubox_write_control(box, counter, control);
		pmubox_counter_classify(box, counter, control);
	}
}

bool pmubox_counter_reconsider(struct pmubox_box *box, struct pmubox_counter *counter, u64 control)
{
	WARN_ON_ONCE(!(BIT(counter->state) & (TO(FREE) | TO(FOREIGN) | TO(STUCK))));
	if (is_still_ours(counter, control) && !is_neighbours(box, counter, counter->control))
		pmubox_counter_release(box, counter);
	else
		pmubox_counter_classify(box, counter, control);
	if (unlikely(counter->state == PMUBOX_FOREIGN) && pmubox_beside)
		look_for_stuck_bits(box, counter, control);
	return counter->state == PMUBOX_FREE;
}

/* Left enabled, it would look like another tool's for ever. So we adopt it. */
void pmubox_counter_reclaim(struct pmubox_box *box, struct pmubox_counter *counter)
{
	u64 control = counter->has_ctl ? pmubox_read_control(box, counter) : 0;

	if (control == U64_MAX || !is_enabled(box, counter, control) ||
	    is_neighbours(box, counter, control)) {
		pmubox_counter_classify(box, counter, control);
		return;
	}
	counter->control = control;
	counter->echo = control;
	counter->found = 0;
	pmubox_counter_release(box, counter);
}

/* For a control that has read as @echo. Writes it again until it reads the same twice. */
static noinline u64 read_back(struct pmubox_box *box, const struct pmubox_counter *counter,
			      u64 written, u64 echo)
{
	u64 last = written;
	unsigned int tries;

	for (tries = 1; echo != written && echo != last && tries < PMUBOX_READ_TRIES;
	     tries++) {
		last = echo;
		pmubox_write_control(box, counter, written);
		echo = pmubox_read_control(box, counter);
	}
	return echo;
}

/*
 * The bits that stay are no longer a sign of use. General counters are taken to be
 * alike in that until they are read.
 */
bool pmubox_counter_evict(struct pmubox_box *box, struct pmubox_counter *counter)
{
	bool foreign = counter->state == PMUBOX_FOREIGN;
	u64 stuck, raw, before;
	unsigned int i;

	before = pmubox_read_control(box, counter);
	if (pmubox_write_control(box, counter, 0))
		return false;
	stuck = read_back(box, counter, 0, pmubox_read_control(box, counter));
	if (stuck == U64_MAX && pmubox_read_counter(box, counter, &raw))
		return false;

	counter->stuck_bits = stuck;
	for (i = 0; !is_fixed(box, counter) && i < box->type->num_counters; i++)
		box->counters[i].stuck_bits |= stuck;
	pmubox_counter_set_state(box, counter, PMUBOX_FREE);
	return foreign && stuck != before;
}

/* For a control that has not read as it was written. Returns what it does read as. */
static noinline u64 learn_odd_echo(struct pmubox_box *box, struct pmubox_counter *counter,
				   u64 value)
{
	const struct pmubox_type *type = box->type;
	u64 odd;

	value = read_back(box, counter, counter->control, value);
	if (value == U64_MAX)
		return value;

	odd = value ^ counter->control;
	if (is_fixed(box, counter))
		odd &= type->fixed_enable;
	else if (counter->packed)
		odd <<= __ffs64(type->event_mask);
	else
		odd &= type->event_mask | type->enable;
	if (odd) {
		box->odd_bits |= odd;
		pmubox_report(box, PMUBOX_ODD_BITS);
	}
	return value;
}

/* The control has just been written. */
static void learn_echo(struct pmubox_box *box, struct pmubox_counter *counter,
		       struct pmubox_echo *echo)
{
	u64 value = pmubox_read_control(box, counter);

	if (unlikely(value != counter->control))
		value = learn_odd_echo(box, counter, value);
	if (value != echo->value)
		echo->counters = 0;
	echo->value = value;
	echo->counters |= counter->bit;
}

/* A counter need not take the value, and some take it only while they are enabled. */
static __always_inline int set_count(struct pmubox_box *box, struct pmubox_counter *counter,
				     u64 value)
{
	unsigned int tries;

	if (counter->has_ctl && !box->type->read_only_counters)
		box->ops->write_counter(&box->window, counter->ctr, counter->wide, value);
	for (tries = 0; tries < PMUBOX_READ_TRIES; tries++) {
		if (!pmubox_read_counter(box, counter, &counter->raw))
			return 0;
		if (!tries)
			pmubox_report(box, PMUBOX_BAD_READ);
	}
	return -EIO;
}

static __always_inline int preset(struct pmubox_box *box, struct pmubox_counter *counter)
{
	int err = set_count(box, counter, pmubox_preset(counter->mask));

	/* It may take no value but 0. */
	return !err && pmubox_must_rewind(box, counter) ? set_count(box, counter, 0) : err;
}

int pmubox_counter_preset(struct pmubox_box *box, struct pmubox_counter *counter)
{
	return preset(box, counter);
}

enum pmubox_result pmubox_counter_start(struct pmubox_box *box,
					struct pmubox_counter *counter, u64 control,
					struct pmubox_echo *echo)
{
	bool known = counter->state == PMUBOX_STOPPED;

	pmubox_counter_set_state(box, counter, PMUBOX_RUNNING);
	counter->control = control;
	if (counter->has_ctl) {
		if (unlikely(box->type->saturates))
			note_found(box, counter);
		if (pmubox_write_control(box, counter, control)) {
			pmubox_report(box, PMUBOX_BAD_WRITE);
			counter->echo = control;
			goto release;
		}
		if (unlikely(!(echo->counters & counter->bit)))
			learn_echo(box, counter, echo);
		counter->echo = echo->value;
	}
	if (known || !preset(box, counter))
		return PMUBOX_OK;

release:
	echo->counters = 0;
	pmubox_counter_release(box, counter);
	return PMUBOX_IO_ERROR;
}

enum pmubox_result pmubox_counter_recheck(struct pmubox_box *box,
					  struct pmubox_counter *counter, u64 control)
{
	bool ours = pmubox_control_is_ours(counter, control);
	unsigned int tries;

	/* Half of a control may read as all ones, once. */
	for (tries = 1; !ours && tries < PMUBOX_READ_TRIES && control != U64_MAX; tries++) {
		control = pmubox_read_control(box, counter);
		ours = pmubox_control_is_ours(counter, control);
		if (ours)
			pmubox_report(box, PMUBOX_BAD_READ);
	}
	if (ours && !is_neighbours(box, counter, counter->control))
		return PMUBOX_OK;

	if (ours) {
		/* If its event was on another box, we still have to clear the control. */
		pmubox_report(box, PMUBOX_CONTROL_CHANGED);
		pmubox_counter_set_state(box, counter, PMUBOX_STUCK);
		return PMUBOX_STOLEN;
	}
	if (control == U64_MAX) {
		pmubox_counter_set_state(box, counter, PMUBOX_STUCK);
		return PMUBOX_IO_ERROR;
	}
	pmubox_report(box, PMUBOX_CONTROL_CHANGED);
	counter->control = 0;
	pmubox_counter_classify(box, counter, control);
	return PMUBOX_STOLEN;
}

enum pmubox_result pmubox_counter_reread(struct pmubox_box *box,
					 struct pmubox_counter *counter, u64 raw,
					 u64 elapsed, u64 *step)
{
	u64 max_rate = pmubox_max_rate(box->type, fls64(counter->mask));
	bool credible, failed = pmubox_all_ones(raw, counter->wide);
	unsigned int tries;

	for (tries = 1; ; tries++) {
		*step = pmubox_step(counter->raw, raw, counter->mask);
		credible = !failed && (*step <= pmubox_step_floor(counter->mask) ||
				       pmubox_time_for(*step, max_rate) <= elapsed);
		if (credible || tries == PMUBOX_READ_TRIES)
			break;
		failed = pmubox_read_counter(box, counter, &raw);
	}
	if (failed || (credible && tries > 1))
		pmubox_report(box, PMUBOX_BAD_READ);
	if (failed)
		return PMUBOX_IO_ERROR;
	counter->raw = raw;
	return credible ? PMUBOX_OK : PMUBOX_JUMPED;
}
