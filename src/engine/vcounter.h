/* SPDX-License-Identifier: GPL-2.0 */
/* The total of one request on one box, and putting it on a counter and taking it off. */
#ifndef PMUBOX_VCOUNTER_H
#define PMUBOX_VCOUNTER_H

#include "engine/box.h"

/* Whether a sample reads back the control and the box control, when we are alone. */
extern bool pmubox_verify;

/* On a FREE or STOPPED counter. If the box refuses, the vcounter is blocked. */
void pmubox_vcounter_start(struct pmubox_vcounter *vcounter, struct pmubox_counter *counter);
/* Takes in the last counts, if it has a counter, and leaves it OFF. */
void pmubox_vcounter_stop(struct pmubox_vcounter *vcounter);
/* The same for one that stays active, and whose interval is therefore lost. */
void pmubox_vcounter_block(struct pmubox_vcounter *vcounter, enum pmubox_vcounter_state why);
/* If the box misbehaves, the vcounter stays where it is or is blocked. */
void pmubox_vcounter_move(struct pmubox_vcounter *vcounter, struct pmubox_counter *next);

/* Whether it is wanted by such events. @by may be the sum of several kinds. */
static inline bool pmubox_wanted_by(const struct pmubox_vcounter *vcounter, u64 by)
{
	return vcounter->wanted & by * PMUBOX_MAX_SHARERS;
}

static inline unsigned int pmubox_num_wanting(const struct pmubox_vcounter *vcounter)
{
	u64 wanted = vcounter->wanted;

	return (wanted + wanted / PMUBOX_BY_SOCKET + wanted / PMUBOX_BY_PINNED) &
	       PMUBOX_MAX_SHARERS;
}

static inline bool pmubox_vcounter_may_evict(const struct pmubox_vcounter *vcounter)
{
	return vcounter->evictors && !vcounter->counter && !pmubox_beside;
}

/* The counters that it could sit on now. With @evict it uses any leave that it has. */
static inline u64 pmubox_vcounter_choices(const struct pmubox_vcounter *vcounter, bool evict)
{
	const struct pmubox_box *box = vcounter->box;
	u64 choices = vcounter->request.counters & ~box->in_state[PMUBOX_CLAIMED];

	if (evict && pmubox_vcounter_may_evict(vcounter))
		return choices;
	if (box->frozen || (box->foreign_filter && vcounter->request.fields))
		return 0;
	return choices & ~pmubox_occupied(box);
}

/* The slow parts of the two functions below. */
void pmubox_vcounter_reread(struct pmubox_vcounter *vcounter, u64 raw);
void pmubox_vcounter_retry(struct pmubox_vcounter *vcounter);
bool pmubox_vcounter_verify(struct pmubox_vcounter *vcounter);

/* Adds what its counter has counted. It may lose the counter. */
static __always_inline void pmubox_vcounter_collect(struct pmubox_vcounter *vcounter, u64 now)
{
	struct pmubox_counter *counter = vcounter->counter;
	struct pmubox_box *box = vcounter->box;
	u64 raw, step;

	raw = box->ops->read_counter(&box->window, counter->ctr, counter->wide);
	step = pmubox_step(counter->raw, raw, counter->mask);
	if (unlikely(step > counter->step_floor || (u32)raw == U32_MAX ||
		     now - vcounter->sampled_at >= counter->wrap_ns)) {
		pmubox_vcounter_reread(vcounter, raw);
		return;
	}
	counter->raw = raw;
	vcounter->total += step;
	vcounter->sampled_at = now;
}

/*
 * Brings the total up to @now. The control is read after the counter, so that no
 * change to it can slip in between. A check of the box may be @slack old. This is
 * the inner loop of a socket total.
 */
static __always_inline void pmubox_vcounter_sample(struct pmubox_vcounter *vcounter,
						   u64 now, u64 slack)
{
	if (vcounter->sampled_at == now)
		return;
	if (unlikely(!vcounter->counter)) {
		pmubox_vcounter_retry(vcounter);
		return;
	}
	pmubox_vcounter_collect(vcounter, now);
	if (likely((READ_ONCE(pmubox_verify) || pmubox_beside) && vcounter->counter)) {
		pmubox_box_check_after(vcounter->box, slack);
		pmubox_vcounter_verify(vcounter);
	}
}

#endif
