/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Making a box's counters match its active vcounters, with the fewest writes. Only
 * the files that take a domain's lock call this, and they do so before they drop it.
 */
#ifndef PMUBOX_SYNC_H
#define PMUBOX_SYNC_H

#include "engine/vcounter.h"

/* With @evict, vcounters use any leave that they have to take from other tools. */
void pmubox_sync_dirty(struct pmubox_domain *domain, bool evict);

static __always_inline void pmubox_sync(struct pmubox_domain *domain)
{
	if (unlikely(domain->dirty))
		pmubox_sync_dirty(domain, false);
}

/*
 * For a vcounter that has ceased to be active while none arrives, on a box that has been
 * checked. It is stopped at once, unless the box needs a whole sync.
 */
static __always_inline void pmubox_sync_leaver(struct pmubox_vcounter *leaver)
{
	struct pmubox_vcounter *vcounter, **link, **found = NULL;
	struct pmubox_box *box = leaver->box;

	/* Only a counter that is known to rest could be left STOPPED. */
	if (box->dirty || box->filter_fields || box->foreign_filter || box->global ||
	    box->still || pmubox_beside)
		goto whole_sync;
	for (link = &box->active; (vcounter = *link); link = &vcounter->next_active) {
		if (!vcounter->counter)
			goto whole_sync;
		if (vcounter == leaver)
			found = link;
	}

	*found = leaver->next_active;
	if (!box->num_active)
		list_del(&box->busy_node);
	pmubox_vcounter_stop(leaver);
	return;

whole_sync:
	pmubox_box_mark_dirty(box, PMUBOX_CHANGED);
}

/* Moves vcounters off those counters. One that fits nowhere else is blocked. */
void pmubox_sync_vacate(struct pmubox_box *box, u64 counters);

#endif
