/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a box's counters have in common: the box control, the global controls, and
 * what is known of other users. Nothing here starts or stops a counter. It marks
 * the box dirty, and whoever took the lock has it synced.
 */
#ifndef PMUBOX_BOX_H
#define PMUBOX_BOX_H

#include "engine/counter.h"

static inline void pmubox_box_mark_dirty(struct pmubox_box *box, unsigned int why)
{
	lockdep_assert_held(&box->domain->lock);
	if (!box->dirty) {
		box->next_dirty = box->domain->dirty;
		box->domain->dirty = box;
	}
	box->dirty |= why;
}

/* Drops the current interval of everything that counts on the box. */
static inline void pmubox_box_doubt(struct pmubox_box *box)
{
	/* Under a freeze that had gone unnoticed, any counter seemed to rest. */
	box->still = 0;
	box->valid_from = box->domain->now;
	box->domain->doubted_at = box->domain->now;
}

static inline bool pmubox_box_is_usable(const struct pmubox_box *box)
{
	return box->state == PMUBOX_LIVE && !box->domain->asleep;
}

/* Boxes that are checked one after the other share a read of the global controls. */
#define PMUBOX_FRESH_NS	(10 * NSEC_PER_MSEC)

void __pmubox_box_check(struct pmubox_box *box, u64 slack);

/* Reads the box control and the global controls, and sets @box->frozen. */
static inline void pmubox_box_check(struct pmubox_box *box)
{
	__pmubox_box_check(box, PMUBOX_FRESH_NS);
}

/* The same, unless they were read at most @slack ago. */
static __always_inline void pmubox_box_check_after(struct pmubox_box *box, u64 slack)
{
	if (box->domain->now - box->checked_at > slack)
		__pmubox_box_check(box, slack);
}

/* For a box that has just been checked. */
void pmubox_box_thaw(struct pmubox_box *box);
void pmubox_thaw_domain(struct pmubox_domain *domain);
void pmubox_restore_idle_globals(struct pmubox_domain *domain);

/* Inspects those of @counters that are neither ours nor claimed. */
void pmubox_box_inspect(struct pmubox_box *box, u64 counters);
/* Looks for what other tools have given up. True if there was anything. */
bool pmubox_box_rescan(struct pmubox_box *box);

#endif
