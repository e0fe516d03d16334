// SPDX-License-Identifier: GPL-2.0
#include "engine/fit.h"
#include "engine/leftover.h"
#include "engine/vcounter.h"
#include "lib/schedule.h"

/* What counts as being in the way, besides claims. */
enum outlook { AS_IT_IS, WITH_EVICTION, ONCE_ALL_IS_WELL };

static unsigned int place_wanted(const struct pmubox_box *box, enum outlook outlook,
				 u64 without, s8 counter[PMUBOX_MAX_COUNTERS])
{
	u64 choices[PMUBOX_MAX_COUNTERS];
	unsigned int i;

	lockdep_assert_held(&box->domain->lock);
	for (i = 0; i < box->num_wanted; i++) {
		const struct pmubox_vcounter *vcounter = box->wanted[i];

		choices[i] = outlook == ONCE_ALL_IS_WELL ? vcounter->request.counters :
			     pmubox_vcounter_choices(vcounter, outlook == WITH_EVICTION);
		choices[i] &= ~(without | box->in_state[PMUBOX_CLAIMED]);
		counter[i] = PMUBOX_NO_COUNTER;
	}
	return pmubox_schedule(choices, counter, box->num_wanted);
}

/* perf takes no turns among events that were added, so all must fit in the end. */
static bool all_will_fit(const struct pmubox_box *box, u64 without)
{
	s8 counter[PMUBOX_MAX_COUNTERS];

	return place_wanted(box, ONCE_ALL_IS_WELL, without, counter) == box->num_wanted;
}

bool pmubox_can_spare(const struct pmubox_box *box, u64 counters)
{
	s8 counter[PMUBOX_MAX_COUNTERS];

	return all_will_fit(box, counters) &&
	       place_wanted(box, AS_IT_IS, counters, counter) ==
	       place_wanted(box, AS_IT_IS, 0, counter);
}

/* Older vcounters may be blocked. The newest must take no counter from them. */
static bool newest_gets_counter(const struct pmubox_box *box)
{
	s8 counter[PMUBOX_MAX_COUNTERS];

	place_wanted(box, WITH_EVICTION, 0, counter);
	return counter[box->num_wanted - 1] != PMUBOX_NO_COUNTER;
}

bool pmubox_newest_fits(struct pmubox_box *box)
{
	const struct pmubox_request *newest = &box->wanted[box->num_wanted - 1]->request;
	unsigned int i;

	for (i = 0; newest->fields && i < box->num_wanted; i++) {
		if (!pmubox_filters_agree(&box->wanted[i]->request, newest))
			return false;
	}
	if (!all_will_fit(box, 0))
		return false;
	if (!(pmubox_occupied(box) || box->frozen || box->foreign_filter) ||
	    newest_gets_counter(box))
		return true;

	/*
	 * While perf keeps the event out, nothing else looks at the box. A new event
	 * that may not evict must not fail on what was seen before it came.
	 */
	if (!pmubox_box_is_usable(box))
		return false;
	pmubox_domain_tick(box->domain);
	if (box->domain->now - box->scanned_at < PMUBOX_TRUST_NS &&
	    !(pmubox_beside && box->wanted[box->num_wanted - 1]->evictors))
		return false;
	if (box->frozen)
		pmubox_box_check(box);
	pmubox_box_rescan(box);
	if (!newest_gets_counter(box))
		pmubox_clear_leftover(box, newest);
	return newest_gets_counter(box);
}
