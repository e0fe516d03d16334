// SPDX-License-Identifier: GPL-2.0
/* Whether one more tally fits on a box that has constraints or other users. */
#include "engine/box.h"

/*
 * Some of the older tallies may be waiting for another tool to leave. That does
 * not matter, as long as the newest takes no counter from them.
 */
static bool newest_gets_counter(const struct pmubox_box *box)
{
	u64 allowed[PMUBOX_MAX_COUNTERS];
	s8 counter[PMUBOX_MAX_COUNTERS];
	unsigned int i;

	for (i = 0; i < box->num_wanted; i++) {
		allowed[i] = pmubox_usable(box->wanted[i], true);
		counter[i] = PMUBOX_NO_COUNTER;
	}
	pmubox_schedule(allowed, counter, box->num_wanted);
	return counter[box->num_wanted - 1] != PMUBOX_NO_COUNTER;
}

bool pmubox_newest_fits(struct pmubox_box *box)
{
	const struct pmubox_tally *newest = box->wanted[box->num_wanted - 1];
	unsigned int i;

	for (i = 0; newest->request.fields && i < box->num_wanted; i++) {
		if (!pmubox_filters_agree(&box->wanted[i]->request,
					  &newest->request))
			return false;
	}
	if (newest_gets_counter(box))
		return true;

	/* While perf keeps the event out, nothing else looks at the box. */
	if (!(box->foreign || box->frozen || box->foreign_filter) ||
	    box->state != PMUBOX_LIVE || box->die->asleep)
		return false;
	pmubox_die_tick(box->die);
	if (box->die->now - box->scanned_at < PMUBOX_TRUST_NS)
		return false;
	if (box->frozen)
		pmubox_box_check(box);
	pmubox_box_rescan(box);
	return newest_gets_counter(box);
}
