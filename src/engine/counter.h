/* SPDX-License-Identifier: GPL-2.0 */
/* One hardware counter: its registers, its state, and what they tell of it. */
#ifndef PMUBOX_COUNTER_H
#define PMUBOX_COUNTER_H

#include "access/fields.h"
#include "engine/beside.h"
#include "engine/incident.h"

enum pmubox_result {
	PMUBOX_OK,
	PMUBOX_STOLEN,		/* its control is no longer what we wrote */
	PMUBOX_JUMPED,		/* by more than it can have counted */
	PMUBOX_IO_ERROR,
};

/* The counters of @box in a mask, which is evaluated once. */
#define pmubox_for_each_counter(counter, box, mask)			\
	for (u64 rest = (mask);						\
	     rest && ((counter) = &(box)->counters[__ffs64(rest)]);	\
	     rest &= rest - 1)

/* For each state, a bit for each of those that may follow it. */
extern const u8 pmubox_next_states[PMUBOX_COUNTER_STATES];

static __always_inline void pmubox_counter_set_state(struct pmubox_box *box,
						     struct pmubox_counter *counter,
						     enum pmubox_counter_state state)
{
	u64 *from = &box->in_state[counter->state], bit = counter->bit;

	lockdep_assert_held(&box->domain->lock);
	WARN_ON_ONCE(!(pmubox_next_states[counter->state] & BIT(state)));
	*from &= ~bit;
	box->in_state[state] |= bit;
	counter->state = state;
	if (state == PMUBOX_FREE || state == PMUBOX_FOREIGN)
		counter->control = 0;
}

/* Those that are out of reach until they are inspected again, or evicted. */
static inline u64 pmubox_occupied(const struct pmubox_box *box)
{
	return box->in_state[PMUBOX_FOREIGN] | box->in_state[PMUBOX_STUCK];
}

static inline bool pmubox_all_ones(u64 value, bool wide)
{
	return unlikely((u32)value == U32_MAX) && (!wide || value == U64_MAX);
}

void pmubox_counter_init(struct pmubox_box *box, unsigned int index);
void pmubox_counter_set_width(const struct pmubox_box *box,
			      struct pmubox_counter *counter, unsigned int bits);

/* The slow parts of the inline functions here, which run at each rotation. */
u64 pmubox_retry_register(struct pmubox_box *box, u32 reg, bool wide);
u64 pmubox_read_selector(struct pmubox_box *box, const struct pmubox_counter *counter);
int pmubox_write_slowly(struct pmubox_box *box, const struct pmubox_counter *counter,
			u64 value);
enum pmubox_result pmubox_counter_recheck(struct pmubox_box *box,
					  struct pmubox_counter *counter, u64 control);
bool pmubox_counter_reconsider(struct pmubox_box *box, struct pmubox_counter *counter, u64 control);
/* Gives a counter that carries nothing the state that its control shows. */
void pmubox_counter_classify(struct pmubox_box *box, struct pmubox_counter *counter, u64 control);

/* These two try several times, and give U64_MAX if the register does not answer. */
static __always_inline u64 pmubox_read_register(struct pmubox_box *box, u32 reg, bool wide)
{
	u64 value = box->ops->read(&box->window, reg, wide);

	return unlikely(pmubox_all_ones(value, wide)) ? pmubox_retry_register(box, reg, wide) :
							value;
}

static __always_inline u64 pmubox_read_control(struct pmubox_box *box,
					       const struct pmubox_counter *counter)
{
	if (unlikely(counter->packed))
		return pmubox_read_selector(box, counter);
	return pmubox_read_register(box, counter->ctl, counter->wide_echo);
}

/* These two return 0 or -EIO. */
static inline int pmubox_write_control(struct pmubox_box *box,
				       const struct pmubox_counter *counter, u64 value)
{
	if (unlikely(counter->slow_write))
		return pmubox_write_slowly(box, counter, value);
	return box->ops->write(&box->window, counter->ctl, counter->wide_ctl, value);
}

int pmubox_read_counter(struct pmubox_box *box, const struct pmubox_counter *counter,
			u64 *raw);

/* Renews the state of a FREE, FOREIGN or STUCK counter. True if it is now FREE. */
static __always_inline bool pmubox_counter_inspect(struct pmubox_box *box,
						   struct pmubox_counter *counter)
{
	u64 control = counter->has_ctl ? pmubox_read_control(box, counter) : 0;

	return likely(!control && !counter->stuck_bits && counter->state == PMUBOX_FREE) ||
	       pmubox_counter_reconsider(box, counter, control);
}

/* Whether anyone but our events has it enabled. This changes no state. */
bool pmubox_counter_has_other_user(struct pmubox_box *box, const struct pmubox_counter *counter);
/* True if the in-tree driver uses no counter of that number, in any box of the domain. */
bool pmubox_neighbour_is_clear_of(struct pmubox_box *box, const struct pmubox_counter *counter);
/* Makes a FOREIGN or STUCK counter FREE, if the box answers. True if a tool had it. */
bool pmubox_counter_evict(struct pmubox_box *box, struct pmubox_counter *counter);
/* Ends a CLAIMED counter's claim, and stops what its owner has left running. */
void pmubox_counter_reclaim(struct pmubox_box *box, struct pmubox_counter *counter);

/* Gives a RUNNING counter its starting value, and reads it. Returns 0 or -EIO. */
int pmubox_counter_preset(struct pmubox_box *box, struct pmubox_counter *counter);
/* Whether one that saturates is high enough to need that again. */
static inline bool pmubox_must_rewind(const struct pmubox_box *box,
				      const struct pmubox_counter *counter)
{
	return box->type->saturates && (counter->raw & counter->mask) > counter->mask / 2;
}

/* From FREE or STOPPED to RUNNING. After a failure it is released. */
enum pmubox_result pmubox_counter_start(struct pmubox_box *box,
					struct pmubox_counter *counter, u64 control,
					struct pmubox_echo *echo);

/*
 * Clears our control and sees what became of it: FREE, FOREIGN or STUCK. A box that has
 * fallen silent drops a write, and does not say so.
 */
static __always_inline void __pmubox_counter_release(struct pmubox_box *box,
						     struct pmubox_counter *counter)
{
	u64 control = 0;

	if (likely(counter->has_ctl)) {
		if (unlikely(box->type->saturates) && counter->control)
			box->ops->write_counter(&box->window, counter->ctr, counter->wide,
						counter->found);
		if (unlikely(pmubox_write_control(box, counter, 0)))
			pmubox_report(box, PMUBOX_BAD_WRITE);
		control = pmubox_read_control(box, counter);
	}
	if (unlikely(control || counter->state != PMUBOX_RUNNING)) {
		pmubox_counter_classify(box, counter, control);
		return;
	}
	counter->stuck_bits = 0;
	pmubox_counter_set_state(box, counter, PMUBOX_FREE);
}

void pmubox_counter_release(struct pmubox_box *box, struct pmubox_counter *counter);

/* From RUNNING to STOPPED, if all goes well. The caller reads it next. */
static inline enum pmubox_result pmubox_counter_stop(struct pmubox_box *box,
						     struct pmubox_counter *counter)
{
	if (counter->has_ctl && unlikely(pmubox_write_control(box, counter, 0))) {
		pmubox_report(box, PMUBOX_BAD_WRITE);
		pmubox_counter_set_state(box, counter, PMUBOX_STUCK);
		return PMUBOX_IO_ERROR;
	}
	pmubox_counter_set_state(box, counter, PMUBOX_STOPPED);
	return PMUBOX_OK;
}

static inline bool pmubox_control_is_ours(const struct pmubox_counter *counter, u64 control)
{
	return control == counter->echo || control == counter->control;
}

/* Reads a RUNNING counter's control back. Unless that is OK, it is given up. */
static __always_inline enum pmubox_result pmubox_counter_verify(struct pmubox_box *box,
								struct pmubox_counter *counter)
{
	u64 control = counter->has_ctl ? pmubox_read_control(box, counter) : counter->control;

	if (likely(pmubox_control_is_ours(counter, control) && !pmubox_beside))
		return PMUBOX_OK;
	return pmubox_counter_recheck(box, counter, control);
}

/*
 * For a value, @raw, that was read @elapsed after the last and looks odd. Sets
 * @step to what was counted, if that can be believed.
 */
enum pmubox_result pmubox_counter_reread(struct pmubox_box *box,
					 struct pmubox_counter *counter, u64 raw,
					 u64 elapsed, u64 *step);

#endif
