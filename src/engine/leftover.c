// SPDX-License-Identifier: GPL-2.0
/*
 * Tools exit and leave a box frozen, or its counters enabled. We take that to have
 * happened when the registers have not changed for a while, and no process can write
 * them. If the tool then comes back, we wait twice as long the next time.
 */
#include "access/tools.h"
#include "engine/box.h"
#include "engine/leftover.h"

#define PATIENCE_NS	(30ULL * NSEC_PER_SEC)
#define MAX_DOUBLINGS	7

static bool has_waited(struct pmubox_box *box)
{
	if (box->cleared_at && box->tool_seen_at > box->cleared_at) {
		if (box->tool_seen_at - box->cleared_at > PATIENCE_NS << MAX_DOUBLINGS)
			box->comebacks = 0;
		else if (box->comebacks < MAX_DOUBLINGS)
			box->comebacks++;
		box->cleared_at = 0;
	}
	return box->domain->now - box->tool_seen_at >= PATIENCE_NS << box->comebacks;
}

/* The owner of a claim may have frozen it. */
static bool thaw(struct pmubox_box *box)
{
	struct pmubox_domain *domain = box->domain;

	if (box->control == U32_MAX || box->in_state[PMUBOX_CLAIMED] ||
	    (domain->frozen && domain->reservations))
		return false;
	if (domain->frozen)
		pmubox_thaw_domain(domain);
	pmubox_box_thaw(box);
	return !box->frozen;
}

static bool clear_obstacle(struct pmubox_box *box, const struct pmubox_request *request)
{
	u64 theirs = box->in_state[PMUBOX_FOREIGN] & request->counters;
	struct pmubox_counter *counter;

	if (box->frozen)
		return thaw(box);
	if (box->foreign_filter && request->fields) {
		if (!pmubox_beside) {
			box->foreign_filter = false;
			return true;
		}
		/* There, the filter is free only once every counter is. */
		theirs = box->in_state[PMUBOX_FOREIGN];
	}
	/* No process shows that the in-tree driver is at work. */
	pmubox_for_each_counter(counter, box, theirs) {
		if (pmubox_neighbour_is_clear_of(box, counter))
			return pmubox_counter_evict(box, counter);
	}
	return false;
}

void pmubox_clear_leftover(struct pmubox_box *box, const struct pmubox_request *request)
{
	if (!(box->frozen || box->foreign_filter || box->in_state[PMUBOX_FOREIGN]) ||
	    !pmubox_box_is_usable(box) || !has_waited(box) || !pmubox_tools_are_gone())
		return;

	pmubox_box_check(box);
	pmubox_box_rescan(box);
	if (!has_waited(box) || !clear_obstacle(box, request))
		return;
	box->cleared_at = box->domain->now;
	pmubox_report(box, PMUBOX_LEFTOVER_CLEARED);
	pmubox_box_mark_dirty(box, PMUBOX_CHANGED);
}
