// SPDX-License-Identifier: GPL-2.0
#include "engine/filter.h"
#include "engine/incident.h"
#include "engine/leftover.h"
#include "engine/vcounter.h"

/* Each try is three reads, and an exact one ends the search. */
#define SPLICE_TRIES	4

bool pmubox_verify __read_mostly = true;

static void doubt_until(struct pmubox_vcounter *vcounter, u64 time)
{
	struct pmubox_domain *domain = vcounter->box->domain;

	vcounter->valid_from = time;
	domain->doubted_at = domain->now;
}

/* @counter is the one that it counts on, or NULL. */
static __always_inline void set_state(struct pmubox_vcounter *vcounter,
				      enum pmubox_vcounter_state state,
				      struct pmubox_counter *counter)
{
	lockdep_assert_held(&vcounter->box->domain->lock);
	vcounter->state = state;
	vcounter->counter = counter;
	if (state != PMUBOX_OFF && state != PMUBOX_COUNTING) {
		doubt_until(vcounter, PMUBOX_NEVER);
	} else if (state == PMUBOX_COUNTING && unlikely(vcounter->valid_from == PMUBOX_NEVER)) {
		struct pmubox_domain *domain = vcounter->box->domain;

		doubt_until(vcounter, domain->now);
		domain->resumed_at = domain->now;
	}
}

/* Its counter has been given up, for that reason. A sync looks for another. */
static noinline void lose_counter(struct pmubox_vcounter *vcounter, enum pmubox_result why)
{
	vcounter->echo.counters = 0;
	set_state(vcounter, why == PMUBOX_STOLEN ? PMUBOX_BLOCKED_BY_TOOL :
						   PMUBOX_BLOCKED_BY_FAULT, NULL);
	pmubox_box_mark_dirty(vcounter->box, PMUBOX_CHANGED);
}

/* Reads back what a counting vcounter wrote. False if it has lost its counter. */
static __always_inline bool verify(struct pmubox_vcounter *vcounter)
{
	struct pmubox_box *box = vcounter->box;
	enum pmubox_result result = pmubox_counter_verify(box, vcounter->counter);

	if (vcounter->request.fields && result != PMUBOX_IO_ERROR)
		pmubox_filter_verify(box);
	if (unlikely(result))
		lose_counter(vcounter, result);
	return !result;
}

bool pmubox_vcounter_verify(struct pmubox_vcounter *vcounter)
{
	return verify(vcounter);
}

/* Returns PMUBOX_COUNTING, or what keeps the vcounter from that. */
static noinline enum pmubox_vcounter_state take_filter(struct pmubox_vcounter *vcounter)
{
	struct pmubox_box *box = vcounter->box;

	/* Writing the register would undo what a tool did to its other fields. */
	if ((vcounter->request.fields & ~box->filter_fields) || pmubox_beside)
		pmubox_filter_verify(box);
	if (box->foreign_filter)
		return PMUBOX_BLOCKED_BY_TOOL;
	/* The wanted vcounters agree, so it serves one that is about to leave. */
	if (pmubox_filter_clashes(box, &vcounter->request))
		return PMUBOX_BLOCKED_BY_HANDOVER;
	if (pmubox_filter_set(box, &vcounter->request, &vcounter->filter_learned))
		return PMUBOX_BLOCKED_BY_FAULT;
	return PMUBOX_COUNTING;
}

void pmubox_vcounter_start(struct pmubox_vcounter *vcounter, struct pmubox_counter *counter)
{
	enum pmubox_vcounter_state state = PMUBOX_COUNTING;
	struct pmubox_box *box = vcounter->box;

	vcounter->sampled_at = box->domain->now;
	if (vcounter->request.fields)
		state = take_filter(vcounter);
	if (state != PMUBOX_COUNTING)
		set_state(vcounter, state, NULL);
	else if (pmubox_counter_start(box, counter, vcounter->request.control, &vcounter->echo))
		set_state(vcounter, PMUBOX_BLOCKED_BY_FAULT, NULL);
	else
		set_state(vcounter, PMUBOX_COUNTING, counter);
}

static noinline void see_if_it_rests(struct pmubox_box *box, const struct pmubox_counter *counter)
{
	u64 before, after;

	if (pmubox_beside || box->type->saturates)
		return;
	if (counter->state == PMUBOX_FREE && !counter->stuck_bits && !box->frozen &&
	    !pmubox_read_counter(box, counter, &before) &&
	    !pmubox_read_counter(box, counter, &after) && before == after)
		box->still |= counter->bit;
}

/*
 * With a stuck bit, which need not even read as set, a cleared control counts
 * something else. So this reads the counter first. In a rotation more such stops
 * will follow, and it pays to find out whether they are needed.
 */
static __always_inline void leave_with_care(struct pmubox_vcounter *vcounter,
					    struct pmubox_box *box, struct pmubox_counter *counter)
{
	pmubox_vcounter_collect(vcounter, box->domain->now);
	if (unlikely(counter->state != PMUBOX_RUNNING))
		return;
	__pmubox_counter_release(box, counter);
	if (box->domain->rotating)
		see_if_it_rests(box, counter);
}

static __always_inline void leave_counter(struct pmubox_vcounter *vcounter)
{
	struct pmubox_counter *counter = vcounter->counter;
	struct pmubox_box *box = vcounter->box;
	u64 now;

	if (!verify(vcounter))
		return;
	if (!(box->still & counter->bit) || counter->stuck_bits) {
		leave_with_care(vcounter, box, counter);
		return;
	}
	if (pmubox_counter_stop(box, counter)) {
		lose_counter(vcounter, PMUBOX_IO_ERROR);
		return;
	}
	now = box->domain->now;
	pmubox_vcounter_collect(vcounter, now);

	/* Whatever caused a doubt may have undone the preset. */
	if (unlikely(max(box->valid_from, vcounter->valid_from) >= now) &&
	    counter->state == PMUBOX_STOPPED)
		pmubox_counter_set_state(box, counter, PMUBOX_FREE);
}

void pmubox_vcounter_stop(struct pmubox_vcounter *vcounter)
{
	if (vcounter->counter)
		leave_counter(vcounter);
	set_state(vcounter, PMUBOX_OFF, NULL);
}

void pmubox_vcounter_block(struct pmubox_vcounter *vcounter, enum pmubox_vcounter_state why)
{
	pmubox_vcounter_stop(vcounter);
	set_state(vcounter, why, NULL);
}

/*
 * Both counters run. Finds what @next held when the vcounter's own was collected,
 * by reading it just before and just after. That is exact if it stood still in
 * between, and otherwise the midpoint. Any try can be held up, so the closest counts.
 */
static bool splice(struct pmubox_vcounter *vcounter, struct pmubox_counter *next)
{
	struct pmubox_box *box = vcounter->box;
	u64 before = 0, after, step = 0, ahead, offset = 0, least = U64_MAX;
	unsigned int tries;

	for (tries = 0; least && tries < SPLICE_TRIES; tries++) {
		if (pmubox_read_counter(box, next, &before))
			return false;
		pmubox_vcounter_collect(vcounter, box->domain->now);
		if (!vcounter->counter || pmubox_read_counter(box, next, &after))
			return false;
		step = pmubox_step(before, after, next->mask);
		if (step <= least) {
			least = step;
			offset = before + step / 2 - vcounter->total;
		}
	}

	/* The answer must still lie between the last two reads. */
	ahead = pmubox_step(before, offset + vcounter->total, next->mask);
	next->raw = before + (ahead > next->mask / 2 ? 0 : min(ahead, step));
	return step <= pmubox_step_floor(next->mask);
}

/* The new counter starts before the old one stops, so nothing falls between them. */
void pmubox_vcounter_move(struct pmubox_vcounter *vcounter, struct pmubox_counter *next)
{
	struct pmubox_counter *old = vcounter->counter;
	struct pmubox_box *box = vcounter->box;

	if (!pmubox_vcounter_verify(vcounter) ||
	    pmubox_counter_start(box, next, vcounter->request.control, &vcounter->echo))
		return;
	if (!splice(vcounter, next)) {
		pmubox_counter_release(box, next);
		return;
	}
	pmubox_counter_release(box, old);
	set_state(vcounter, PMUBOX_COUNTING, next);
}

/* A vcounter that is blocked looks for a counter again, now and then. */
void pmubox_vcounter_retry(struct pmubox_vcounter *vcounter)
{
	struct pmubox_domain *domain = vcounter->box->domain;

	domain->doubted_at = domain->now;
	if (!vcounter->active || domain->now < vcounter->retry_at)
		return;
	vcounter->retry_at = domain->now + PMUBOX_TRUST_NS;
	/* With a counter to go to, it is a fault that holds it up. */
	if (!(pmubox_vcounter_choices(vcounter, false) & vcounter->box->in_state[PMUBOX_FREE]))
		pmubox_clear_leftover(vcounter->box, &vcounter->request);
	pmubox_box_mark_dirty(vcounter->box, PMUBOX_CHANGED);
}

static void give_up_unreadable(struct pmubox_vcounter *vcounter)
{
	struct pmubox_counter *counter = vcounter->counter;

	/* A box that does not answer may not have heard the stop either. */
	if (counter->state == PMUBOX_STOPPED)
		pmubox_counter_set_state(vcounter->box, counter,
					 counter->has_ctl ? PMUBOX_STUCK : PMUBOX_FREE);
	else if (pmubox_vcounter_verify(vcounter))
		pmubox_counter_release(vcounter->box, counter);
	else
		return;
	lose_counter(vcounter, PMUBOX_IO_ERROR);
}

static void recover_from_jump(struct pmubox_vcounter *vcounter)
{
	struct pmubox_counter *counter = vcounter->counter;
	struct pmubox_box *box = vcounter->box;

	doubt_until(vcounter, box->domain->now);
	/* Whoever wrote the counter has probably written more. */
	pmubox_box_check(box);
	if (counter->state == PMUBOX_RUNNING && !pmubox_vcounter_verify(vcounter))
		return;
	pmubox_report(box, PMUBOX_COUNTER_JUMPED);
	/* From near zero, the next zeroing would not show. */
	if (counter->state == PMUBOX_RUNNING && pmubox_counter_preset(box, counter))
		give_up_unreadable(vcounter);
}

/* What it counts between the last read and the write is lost, as in amd_uncore. */
static void rewind_counter(struct pmubox_vcounter *vcounter)
{
	struct pmubox_counter *counter = vcounter->counter;

	if (pmubox_vcounter_verify(vcounter) && pmubox_counter_preset(vcounter->box, counter))
		give_up_unreadable(vcounter);
}

static bool has_saturated(const struct pmubox_box *box, const struct pmubox_counter *counter)
{
	return box->type->saturates && !(~counter->raw & counter->mask);
}

void pmubox_vcounter_reread(struct pmubox_vcounter *vcounter, u64 raw)
{
	struct pmubox_counter *counter = vcounter->counter;
	struct pmubox_box *box = vcounter->box;
	u64 step, now = box->domain->now;
	u64 elapsed = now - vcounter->sampled_at;
	enum pmubox_result result;

	result = pmubox_counter_reread(box, counter, raw, elapsed, &step);
	vcounter->sampled_at = now;
	if (result == PMUBOX_IO_ERROR) {
		give_up_unreadable(vcounter);
	} else if (result == PMUBOX_JUMPED) {
		recover_from_jump(vcounter);
	} else if (elapsed >= counter->wrap_ns || has_saturated(box, counter)) {
		doubt_until(vcounter, now);
		pmubox_report(box, PMUBOX_LATE_POLL);
	} else {
		vcounter->total += step;
	}
	if (result == PMUBOX_OK && counter->has_ctl && pmubox_must_rewind(box, counter))
		rewind_counter(vcounter);
}
