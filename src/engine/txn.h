/* SPDX-License-Identifier: GPL-2.0 */
/* What perf's callbacks ask of the engine. Interrupts are off throughout. */
#ifndef PMUBOX_TXN_H
#define PMUBOX_TXN_H

#include "engine/event.h"
#include "engine/sync.h"

/*
 * Adding and removing only edit the wanted sets. The difference is committed when
 * the last open transaction of this CPU ends, whichever PMU it belongs to.
 */
void pmubox_txn_begin(void);
void pmubox_txn_end(void);
bool pmubox_txn_add(struct pmubox_event *event, struct pmubox_event *leader, bool pinned);
void pmubox_txn_remove(struct pmubox_event *event);

/* What became of an event that did not fit. */
#define PMUBOX_ROOM_MADE	BIT(0)	/* so add it again */
#define PMUBOX_STANDS_BY	BIT(1)	/* so take it as added, and have it rescheduled */
#define PMUBOX_WAITS		BIT(2)	/* for more than the events of its own PMU */
#define PMUBOX_SHUT_OUT		BIT(3)	/* until the turn of the other kind of PMU ends */

/*
 * After a failed add. @group is all the members of the event's group, linked by
 * next_peer. perf tries no more events once one has failed, so if others might fit,
 * and with @may_stand_by, the group goes on standby instead.
 */
unsigned int pmubox_txn_contend(struct pmubox_event *event, struct pmubox_event *group,
				bool may_stand_by);
/* Outside a transaction. Puts flexible events on standby until @counters can be spared. */
void pmubox_txn_make_room(struct pmubox_box *box, u64 counters);

/* Between true and false, the first read of a group's member serves for all. */
void pmubox_reading_group(bool reading);
void pmubox_read_group(struct pmubox_event *event, u64 clock);

/* Takes the lock. False if the event cannot be read from here. */
static __always_inline bool pmubox_read_begin(struct pmubox_event *event)
{
	return (event->nmi_safe || !in_nmi()) && pmubox_domain_trylock(event->domain);
}

/* Brings the results of an event that is active or on standby up to the time @clock. */
static __always_inline void pmubox_read(struct pmubox_event *event, u64 clock)
{
	u64 now;

	if (unlikely(!event->active)) {
		pmubox_event_book_idle(event, pmubox_domain_tick_at(event->domain, clock));
		return;
	}
	if (!list_empty(&event->group)) {
		pmubox_read_group(event, clock);
		return;
	}
	now = pmubox_domain_tick_at(event->domain, clock);
	pmubox_settle_alone(event, now);
}

static __always_inline void pmubox_read_end(struct pmubox_event *event)
{
	pmubox_sync(event->domain);
	pmubox_domain_unlock(event->domain);
}

#endif
