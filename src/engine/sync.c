// SPDX-License-Identifier: GPL-2.0
#include "engine/filter.h"
#include "engine/incident.h"
#include "engine/sync.h"
#include "engine/vcounter.h"
#include "lib/schedule.h"

/*
 * A box comes round again only after a vcounter has lost its counter or the box
 * has frozen or thawed. A tool that keeps doing that must not hold us here.
 */
#define MAX_ROUNDS	4

struct plan {
	u64 avoid;
	u64 inspected;
	unsigned int count;
	struct pmubox_vcounter *vcounters[PMUBOX_MAX_COUNTERS];
	u64 choices[PMUBOX_MAX_COUNTERS];
	s8 counter[PMUBOX_MAX_COUNTERS];
};

/* Too large for an NMI's stack. pmubox_inside keeps it from being re-entered. */
static DEFINE_PER_CPU(struct plan, plans);

static struct pmubox_counter *planned(struct pmubox_box *box, const struct plan *plan,
				      unsigned int i)
{
	return plan->counter[i] == PMUBOX_NO_COUNTER ? NULL : &box->counters[plan->counter[i]];
}

static bool is_vacant(const struct pmubox_counter *counter)
{
	return counter->state == PMUBOX_FREE || counter->state == PMUBOX_STOPPED;
}

/* Counters are only inspected when we are about to take them. */
static bool plan_holds(struct pmubox_box *box, struct plan *plan)
{
	bool holds = true;
	unsigned int i;

	for (i = 0; i < plan->count; i++) {
		struct pmubox_counter *counter = planned(box, plan, i);

		if (!counter || counter->state != PMUBOX_FREE || (plan->inspected & counter->bit))
			continue;
		plan->inspected |= counter->bit;
		holds &= pmubox_counter_inspect(box, counter);
	}
	return holds;
}

/* The in-tree driver takes the lowest counters, so we keep out of its way at the top. */
static unsigned int favourite(u64 counters)
{
	return unlikely(pmubox_beside) ? fls64(counters) - 1 : __ffs64(counters);
}

/* The scheduler leaves a vcounter where the plan has it, if it can. */
static void suggest_favourites(const struct pmubox_box *box, struct plan *plan)
{
	u64 taken = box->in_state[PMUBOX_RUNNING];
	unsigned int i;

	for (i = 0; i < plan->count; i++) {
		if (plan->vcounters[i]->counter || !(plan->choices[i] & ~taken))
			continue;
		plan->counter[i] = favourite(plan->choices[i] & ~taken);
		taken |= BIT_ULL(plan->counter[i]);
	}
}

/* With @evict, it adds to the plan that was made without. True if all are placed. */
static bool make_plan(struct pmubox_box *box, struct plan *plan, bool evict)
{
	unsigned int i, placed;

	do {
		for (i = 0; i < plan->count; i++) {
			const struct pmubox_vcounter *vcounter = plan->vcounters[i];

			plan->choices[i] = pmubox_vcounter_choices(vcounter, evict) & ~plan->avoid;
			if (!evict)
				plan->counter[i] = vcounter->counter ?
					__ffs64(vcounter->counter->bit) : PMUBOX_NO_COUNTER;
		}
		if (pmubox_beside)
			suggest_favourites(box, plan);
		placed = pmubox_schedule(plan->choices, plan->counter, plan->count);
	} while (!plan_holds(box, plan));

	return placed == plan->count;
}

/* Why an active vcounter of this box has no counter. */
static enum pmubox_vcounter_state obstacle(const struct pmubox_box *box)
{
	const struct pmubox_vcounter *vcounter;

	/* Another CPU has removed an event, and has yet to commit that. */
	pmubox_for_each_active(vcounter, box) {
		if (!vcounter->wanted && vcounter->counter)
			return PMUBOX_BLOCKED_BY_HANDOVER;
	}
	if ((box->frozen && box->control != U32_MAX) || box->foreign_filter ||
	    box->in_state[PMUBOX_FOREIGN] || (pmubox_beside && box->in_state[PMUBOX_STUCK]))
		return PMUBOX_BLOCKED_BY_TOOL;
	return PMUBOX_BLOCKED_BY_FAULT;
}

static void evict_for(struct pmubox_vcounter *vcounter, struct pmubox_counter *counter)
{
	struct pmubox_box *box = vcounter->box;

	if (box->foreign_filter && vcounter->request.fields) {
		pmubox_report(box, PMUBOX_FILTER_TAKEN);
		box->foreign_filter = false;
	}
	if (is_vacant(counter))
		return;
	if (pmubox_counter_evict(box, counter))
		pmubox_report(box, PMUBOX_COUNTER_TAKEN);
	/* The others may have looked used for the same reason. */
	if (counter->stuck_bits)
		pmubox_box_inspect(box, pmubox_occupied(box));
}

/* One move may vacate the counter for another. True if any vcounter has moved. */
static bool move_to_vacant(struct pmubox_box *box, const struct plan *plan)
{
	u64 before = box->in_state[PMUBOX_RUNNING];
	unsigned int i;

	for (i = 0; i < plan->count && !box->dirty; i++) {
		struct pmubox_counter *counter = planned(box, plan, i);

		if (plan->vcounters[i]->counter && counter && is_vacant(counter))
			pmubox_vcounter_move(plan->vcounters[i], counter);
	}
	return box->in_state[PMUBOX_RUNNING] != before;
}

static void carry_out(struct pmubox_box *box, const struct plan *plan, bool evict)
{
	struct pmubox_vcounter *vcounter;
	struct pmubox_counter *counter;
	unsigned int i;

	while (move_to_vacant(box, plan))
		;
	for (i = 0; i < plan->count; i++) {
		vcounter = plan->vcounters[i];
		if (vcounter->counter && vcounter->counter != planned(box, plan, i))
			pmubox_vcounter_block(vcounter, obstacle(box));
	}

	/* If the box gets dirty, another tool has been there, and we plan again. */
	for (i = 0; i < plan->count && !box->dirty; i++) {
		vcounter = plan->vcounters[i];
		counter = planned(box, plan, i);
		if (vcounter->counter || !counter)
			continue;
		if (evict && pmubox_vcounter_may_evict(vcounter))
			evict_for(vcounter, counter);
		else if (!is_vacant(counter))
			pmubox_box_mark_dirty(box, PMUBOX_CHANGED);
		if (is_vacant(counter))
			pmubox_vcounter_start(vcounter, counter);
	}
}

/* One that was blocked before has been reported, even if it was off meanwhile. */
static void block_the_rest(struct pmubox_box *box)
{
	struct pmubox_vcounter *vcounter;
	enum pmubox_vcounter_state why;

	pmubox_for_each_active(vcounter, box) {
		if (vcounter->state != PMUBOX_OFF && vcounter->state != PMUBOX_BLOCKED_BY_HANDOVER)
			continue;
		why = obstacle(box);
		if (why == PMUBOX_BLOCKED_BY_TOOL && vcounter->valid_from != PMUBOX_NEVER &&
		    !box->dirty)
			pmubox_report(box, PMUBOX_FOUND_TAKEN);
		pmubox_vcounter_block(vcounter, why);
	}
}

static noinline void replan(struct pmubox_box *box, u64 avoid, bool evict)
{
	struct plan *plan = this_cpu_ptr(&plans);
	struct pmubox_vcounter *vcounter;

	plan->avoid = avoid;
	plan->inspected = 0;
	plan->count = 0;
	pmubox_for_each_active(vcounter, box) {
		if (plan->count < PMUBOX_MAX_COUNTERS)
			plan->vcounters[plan->count++] = vcounter;
		/* Only a new start writes the filter again. */
		if (box->foreign_filter && vcounter->request.fields && vcounter->counter)
			pmubox_vcounter_block(vcounter, PMUBOX_BLOCKED_BY_TOOL);
	}
	if (!(box->in_state[PMUBOX_RUNNING] | box->in_state[PMUBOX_STOPPED]))
		pmubox_box_rescan(box);

	if (make_plan(box, plan, false) ||
	    (pmubox_box_rescan(box) && make_plan(box, plan, false)) || box->frozen ||
	    pmubox_beside || obstacle(box) == PMUBOX_BLOCKED_BY_HANDOVER)
		evict = false;
	if (evict)
		make_plan(box, plan, true);
	carry_out(box, plan, evict);
	block_the_rest(box);
}

/*
 * The usual cases need no plan: the one arrival takes a counter that was just
 * vacated, or one that is free. False if that does not work.
 */
static bool place_simply(struct pmubox_box *box, struct pmubox_vcounter *vcounter)
{
	u64 choice = box->in_state[PMUBOX_STOPPED] & vcounter->request.counters;

	if (!choice) {
		choice = box->in_state[PMUBOX_FREE] & vcounter->request.counters;
		if (!choice || pmubox_occupied(box))
			return false;
		choice = BIT_ULL(favourite(choice));
		if (!pmubox_counter_inspect(box, &box->counters[__ffs64(choice)]))
			return false;
	}
	pmubox_vcounter_start(vcounter, &box->counters[__ffs64(choice)]);
	return true;
}

/* Returns how many of those that stay need a counter, and the last of them. */
static unsigned int stop_leavers(struct pmubox_box *box, struct pmubox_vcounter **arrival)
{
	struct pmubox_vcounter *vcounter, **link = &box->active;
	unsigned int arrivals = 0;

	while ((vcounter = *link)) {
		if (!vcounter->active) {
			pmubox_vcounter_stop(vcounter);
			*link = vcounter->next_active;
			continue;
		}
		if (!vcounter->counter) {
			*arrival = vcounter;
			arrivals++;
		}
		link = &vcounter->next_active;
	}
	return arrivals;
}

static noinline void clear_unused_filter(struct pmubox_box *box)
{
	const struct pmubox_vcounter *vcounter;
	u64 fields = 0;

	pmubox_for_each_active(vcounter, box) {
		if (vcounter->counter)
			fields |= vcounter->request.fields;
	}
	pmubox_filter_keep_only(box, fields);
}

/* For suspend, and for a box that is about to vanish. */
static noinline void block_all(struct pmubox_box *box)
{
	struct pmubox_vcounter *vcounter;

	if (box->in_state[PMUBOX_RUNNING])
		pmubox_box_check(box);
	pmubox_for_each_active(vcounter, box)
		pmubox_vcounter_block(vcounter, PMUBOX_BLOCKED_BY_SLEEP);
}

static bool has_other_users(struct pmubox_box *box)
{
	pmubox_box_inspect(box, U64_MAX);
	return pmubox_occupied(box) | box->in_state[PMUBOX_CLAIMED];
}

/*
 * An event that has run before leaves a freeze alone if it can see one, and
 * someone whom that may serve.
 */
static noinline void thaw_for_arrival(struct pmubox_box *box)
{
	u64 now = box->domain->now;

	if (!(box->dirty & PMUBOX_WAS_IDLE) && !box->frozen &&
	    now - box->thawed_at < PMUBOX_TRUST_NS)
		return;
	if (box->checked_at != now)
		pmubox_box_check(box);
	if ((box->dirty & PMUBOX_NEWCOMER) || !box->frozen || !has_other_users(box))
		pmubox_box_thaw(box);
}

/* Once the lock is dropped, anybody may write to them. */
static __always_inline void free_stopped(struct pmubox_box *box)
{
	struct pmubox_counter *counter;

	pmubox_for_each_counter(counter, box, box->in_state[PMUBOX_STOPPED])
		pmubox_counter_set_state(box, counter, PMUBOX_FREE);
}

/* A group's members then begin and end together, though only some change counters. */
static noinline void sample_stayers(struct pmubox_box *box)
{
	struct pmubox_vcounter *vcounter;

	pmubox_for_each_active(vcounter, box) {
		if (vcounter->active && vcounter->counter)
			pmubox_vcounter_sample(vcounter, box->domain->now, PMUBOX_FRESH_NS);
	}
}

static void sync_box(struct pmubox_box *box, bool evict)
{
	bool usable = pmubox_box_is_usable(box);
	struct pmubox_vcounter *arrival = NULL;
	unsigned int arrivals;

	if (!box->active) {
		box->dirty = 0;
		return;
	}

	/* At the first start and the last stop, no later check would tell. */
	if (unlikely(!usable))
		block_all(box);
	else if (!box->in_state[PMUBOX_RUNNING] != !!box->num_active)
		pmubox_box_check_after(box, PMUBOX_TRUST_NS);
	else if (box->checked_at != box->domain->now)
		pmubox_box_check(box);
	if (unlikely(box->dirty != PMUBOX_CHANGED) && usable)
		thaw_for_arrival(box);
	if (unlikely(box->domain->sharing))
		sample_stayers(box);

	arrivals = stop_leavers(box, &arrival);
	box->dirty = 0;
	if (box->filter_fields)
		clear_unused_filter(box);

	if (!box->num_active) {
		list_del(&box->busy_node);
		if (unlikely(pmubox_beside) && usable)
			pmubox_box_inspect(box, box->in_state[PMUBOX_STUCK]);
	} else if (usable && (box->frozen || box->foreign_filter || arrivals > 1 ||
			      (arrivals && !place_simply(box, arrival)))) {
		replan(box, 0, evict);
	}
	free_stopped(box);
}

/* Returns the time, from which the next box's sync counts. */
static noinline u64 note_time(struct pmubox_box *box, u64 began)
{
	u64 now = max_t(u64, local_clock(), began);

	box->synced_at = began + (now - began) / 2;
	return now;
}

void pmubox_sync_dirty(struct pmubox_domain *domain, bool evict)
{
	struct pmubox_box *box, *next;
	u64 time = domain->now;
	unsigned int round;

	lockdep_assert_held(&domain->lock);
	for (round = 0; domain->dirty; round++) {
		next = domain->dirty;
		domain->dirty = NULL;
		while ((box = next)) {
			next = box->next_dirty;
			if (round < MAX_ROUNDS)
				sync_box(box, evict);
			else
				box->dirty = 0;
			if (unlikely(domain->timing) && !round)
				time = note_time(box, time);
		}
	}
	if (!list_empty(&domain->globals))
		pmubox_restore_idle_globals(domain);
}

void pmubox_sync_vacate(struct pmubox_box *box, u64 counters)
{
	lockdep_assert_held(&box->domain->lock);
	pmubox_box_check_after(box, PMUBOX_TRUST_NS);
	replan(box, counters, false);
	free_stopped(box);
}
