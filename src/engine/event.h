/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An event is vcounters in one domain, placed all or nothing, and the sum of what
 * they counted while it was active. It only ever adds differences, so its starts
 * and stops disturb no other event.
 *
 * *Settling* it books the interval since the last time: as counts, or as lost time
 * if any of its vcounters, or any of its group's, was in doubt.
 */
#ifndef PMUBOX_EVENT_H
#define PMUBOX_EVENT_H

#include "engine/vcounter.h"

static inline struct pmubox_event *pmubox_next_member(struct pmubox_event *member,
						      const struct pmubox_event *first)
{
	return list_is_last(&member->group, &first->group) ? NULL : list_next_entry(member, group);
}

/* Every member of an event's group, starting with the event. */
#define pmubox_for_each_member(member, event)				\
	for (struct pmubox_event *first = (event), *next = first;	\
	     ((member) = next); next = pmubox_next_member(next, first))

/* Adds what an open event wants of one box, as pmubox_trial_add() does. */
bool pmubox_trial_add_event(struct pmubox_trial *trial, const struct pmubox_event *event);

/* Gives or takes away the leave to take counters from other tools. */
void pmubox_event_allow_evicting(struct pmubox_event *event, bool allow);

/* Starts the first interval of an event that becomes active. */
void pmubox_event_begin(struct pmubox_event *event);
/* Returns how many vcounters it has sampled. */
unsigned int pmubox_settle_group(struct pmubox_event *event);
void pmubox_settle_domain(struct pmubox_domain *domain);

/*
 * How old a check of a box may be at the end of the event's interval. The events of
 * a box are read one after the other, and share one check. A freeze since then
 * costs less than 0.4% of the interval, and the next one is dropped.
 */
static __always_inline u64 pmubox_event_slack(const struct pmubox_event *event, u64 now)
{
	return min_t(u64, (now - event->settled_at) / 256, PMUBOX_FRESH_NS);
}

static __always_inline void pmubox_event_sample(struct pmubox_event *event, u64 now,
						u64 slack)
{
	struct pmubox_vcounter **vcounter = event->vcounters;
	struct pmubox_vcounter **end = vcounter + event->num_vcounters;
	u64 sum = 0;

	for (; vcounter < end; vcounter++) {
		pmubox_vcounter_sample(*vcounter, now, slack);
		sum += (*vcounter)->total;
	}
	event->pending_sum = sum;
}

bool pmubox_event_escaped_doubt(const struct pmubox_event *event);

/* Whether the interval that has just been sampled can be believed. */
static __always_inline bool pmubox_event_is_valid(const struct pmubox_event *event)
{
	return likely(event->domain->doubted_at <= event->settled_at) ||
	       pmubox_event_escaped_doubt(event);
}

static inline void pmubox_event_book(struct pmubox_event *event, u64 now, bool valid)
{
	if (likely(valid)) {
		event->count += event->pending_sum - event->sum;
		event->counted = true;
	} else {
		event->lost_ns += now - event->settled_at;
		event->valid_since = now;
	}
	event->sum = event->pending_sum;
	event->settled_at = now;
}

/* For an active event that is in no group. */
static __always_inline void pmubox_settle_alone(struct pmubox_event *event, u64 now)
{
	pmubox_event_sample(event, now, pmubox_event_slack(event, now));
	pmubox_event_book(event, now, pmubox_event_is_valid(event));
}

/* For one that is on standby. */
static inline void pmubox_event_book_idle(struct pmubox_event *event, u64 now)
{
	event->lost_ns += now - event->settled_at;
	event->settled_at = now;
}

#endif
