// SPDX-License-Identifier: GPL-2.0
/*
 * perf rotates only the events of one PMU, but a box's counters serve its own PMU,
 * the socket PMU and claims. Claims and pinned events go first. Then come the
 * flexible events of the kind of PMU whose turn it is, and the others get the rest.
 */
#include <linux/hash.h>

#include "engine/event.h"
#include "engine/incident.h"
#include "engine/turns.h"

/* A fixed length could resonate with perf's rotation. This gives 24 to 40 ms. */
#define SHORTEST_TURN_NS	(24 * NSEC_PER_MSEC)
#define RANDOM_BITS		24

/* pmubox_inside keeps it from being re-entered. */
static DEFINE_PER_CPU(struct pmubox_trial, trials);

static struct pmubox_trial *trial_of(const struct pmubox_event *group)
{
	struct pmubox_trial *trial = this_cpu_ptr(&trials);

	trial->count = 0;
	for (; group; group = group->next_peer)
		pmubox_trial_add_event(trial, group);
	return trial;
}

/* Adds the vcounters that such events want. False if their filters clash. */
static bool add_wanted(struct pmubox_trial *trial, const struct pmubox_box *box, u64 by)
{
	unsigned int i;

	for (i = 0; i < box->num_wanted; i++) {
		if (pmubox_wanted_by(box->wanted[i], by) &&
		    !pmubox_trial_add(trial, &box->wanted[i]->request))
			return false;
	}
	return true;
}

static bool fits_beside(struct pmubox_trial *trial, const struct pmubox_box *box, u64 by,
			u64 usable)
{
	unsigned int count = trial->count;
	bool fits = add_wanted(trial, box, by) && pmubox_trial_fits(trial, usable);

	trial->count = count;
	return fits;
}

/* The trial fits beside the events @firm. Of the others, as many stay as can. */
static void mark_leavers(struct pmubox_trial *trial, struct pmubox_box *box, u64 firm,
			 u64 usable)
{
	unsigned int i, before, count = trial->count;

	add_wanted(trial, box, firm);
	for (i = 0; i < box->num_wanted; i++) {
		before = trial->count;
		if (pmubox_trial_add(trial, &box->wanted[i]->request) &&
		    (trial->count == before || pmubox_trial_fits(trial, usable)))
			continue;
		trial->count = before;
		box->wanted[i]->ousted_at = box->domain->now;
	}
	trial->count = count;
}

bool pmubox_vacate_for_claim(struct pmubox_box *box, u64 counters)
{
	u64 usable = ~(counters | box->in_state[PMUBOX_CLAIMED] | pmubox_occupied(box));
	struct pmubox_trial *trial = trial_of(NULL);

	if (!fits_beside(trial, box, PMUBOX_BY_PINNED, usable))
		return false;
	mark_leavers(trial, box, PMUBOX_BY_PINNED, usable);
	return true;
}

static bool may_evict(const struct pmubox_event *event)
{
	return !event->has_run && !pmubox_beside;
}

static u64 usable_for(const struct pmubox_event *event, const struct pmubox_vcounter *vcounter)
{
	const struct pmubox_box *box = vcounter->box;
	u64 usable = ~box->in_state[PMUBOX_CLAIMED];

	if (may_evict(event))
		return usable;
	return pmubox_vcounter_choices(vcounter, false) ? usable & ~pmubox_occupied(box) : 0;
}

static bool fits_with(struct pmubox_trial *trial, const struct pmubox_event *event,
		      const struct pmubox_vcounter *vcounter, u64 firm)
{
	return fits_beside(trial, vcounter->box, firm, usable_for(event, vcounter));
}

bool pmubox_has_rivals(const struct pmubox_event *event)
{
	const struct pmubox_box *box = event->refused->box;
	u64 other = PMUBOX_BY_BOX + PMUBOX_BY_SOCKET - event->kind;
	unsigned int i;

	for (i = 0; i < box->num_wanted; i++) {
		if (pmubox_wanted_by(box->wanted[i], other))
			return true;
	}
	return false;
}

/* After its turn, a kind leaves the other some time to ask for one. */
static bool may_have_turn(const struct pmubox_box_set *set, u64 kind, u64 now)
{
	if (now < set->turn_ends)
		return set->turn_of == kind;
	return set->turn_of != kind || now >= set->turn_ends + SHORTEST_TURN_NS;
}

bool pmubox_take_turn(struct pmubox_event *event, const struct pmubox_event *group)
{
	struct pmubox_box_set *set = event->refused->box->set;
	u64 firm = event->by | PMUBOX_BY_PINNED, now = event->domain->now;
	bool pinned = event->by == PMUBOX_BY_PINNED;
	struct pmubox_trial *trial;
	unsigned int i;

	if (!pinned && !may_have_turn(set, event->kind, now))
		return false;
	/* Nobody makes way for an event that would get nothing. */
	trial = trial_of(group);
	if (!fits_with(trial, event, event->refused, firm))
		return false;
	for (i = 0; i < event->num_vcounters; i++) {
		if (!fits_with(trial, event, event->vcounters[i], firm))
			return false;
	}

	for (i = 0; i < event->num_vcounters; i++)
		mark_leavers(trial, event->vcounters[i]->box, firm,
			     usable_for(event, event->vcounters[i]));
	if (!pinned && now >= set->turn_ends) {
		set->turn_of = event->kind;
		set->turn_ends = now + SHORTEST_TURN_NS + hash_64(now, RANDOM_BITS);
	}
	return true;
}

bool pmubox_is_shut_out(const struct pmubox_event *event, const struct pmubox_event *group)
{
	const struct pmubox_box_set *set = event->refused->box->set;

	return event->domain->now < set->turn_ends && set->turn_of != event->kind &&
	       !fits_with(trial_of(group), event, event->refused, set->turn_of | PMUBOX_BY_PINNED);
}

bool pmubox_others_may_fit(const struct pmubox_event *event)
{
	const struct pmubox_box *box = event->refused->box;
	unsigned int i;

	/* An equal event needs no counter. */
	for (i = 0; i < box->num_wanted; i++) {
		if (box->wanted[i]->refs > pmubox_num_wanting(box->wanted[i]))
			return true;
	}
	return box->num_wanted < hweight64(box->asked & ~box->in_state[PMUBOX_CLAIMED] &
					   ~pmubox_occupied(box)) ||
	       (event->starved && pmubox_has_rivals(event));
}

static bool is_starved_on(struct pmubox_trial *trial, const struct pmubox_event *event,
			  struct pmubox_box *box)
{
	u64 foreign = may_evict(event) ? 0 : box->in_state[PMUBOX_FOREIGN];
	u64 claimed = box->in_state[PMUBOX_CLAIMED];

	if (fits_beside(trial, box, PMUBOX_BY_PINNED, ~(claimed | foreign)))
		return false;
	if (!fits_beside(trial, box, PMUBOX_BY_PINNED, U64_MAX))
		pmubox_report(box, PMUBOX_STARVED_BY_PINNED);
	else if (!fits_beside(trial, box, PMUBOX_BY_PINNED, ~claimed))
		pmubox_report(box, PMUBOX_STARVED_BY_CLAIM);
	else
		pmubox_report(box, PMUBOX_STARVED_BY_TOOL);
	return true;
}

void pmubox_check_starvation(struct pmubox_event *event, const struct pmubox_event *group)
{
	struct pmubox_box *box = event->refused->box;
	bool blocked = box->in_state[PMUBOX_CLAIMED] | box->in_state[PMUBOX_FOREIGN];
	unsigned int i;

	for (i = 0; i < box->num_wanted; i++)
		blocked |= pmubox_wanted_by(box->wanted[i], PMUBOX_BY_PINNED);
	if (!blocked || !is_starved_on(trial_of(group), event, box))
		return;
	event->starved = true;
	atomic_long_inc(event->starvations);
}
