// SPDX-License-Identifier: GPL-2.0
/*
 * The poll reads what nobody else has. About once a second, a *round* visits each
 * busy box and then each event, and moves it to the end of its list. A round is cut
 * into slices, with interrupts on between them.
 */
#include "engine/event.h"
#include "engine/poll.h"
#include "engine/sync.h"

/* What a slice may spend, and on what. One event or group is never split. */
#define SLICE		256
#define SAMPLE_COST	8	/* for each vcounter */
#define CHECK_COST	4
#define VISIT_COST	2
#define PAUSE_NS	(50 * NSEC_PER_USEC)

/* A freeze leaves no trace when it ends, so box controls are read this often... */
#define CHECK_NS	NSEC_PER_SEC
/* ...unless a user's read has done it, and may be about to again. */
#define LONGEST_NS	(CHECK_NS + CHECK_NS / 8)
/* Work that is nearly due saves a round of its own. */
#define EARLY_NS	(CHECK_NS / 16)

/* False if that must wait for the next slice. */
static bool spend(unsigned int *spent, unsigned int cost)
{
	if (*spent && *spent + cost > SLICE)
		return false;
	*spent += cost;
	return true;
}

static u64 check_due(const struct pmubox_box *box)
{
	if (!READ_ONCE(pmubox_verify) || !pmubox_box_is_usable(box))
		return PMUBOX_NEVER;
	return box->checked_at + (box->checked_at == box->polled_at ? CHECK_NS : LONGEST_NS);
}

/* These two are true once all have been visited. */
static bool visit_boxes(struct pmubox_domain *domain, unsigned int *spent)
{
	struct pmubox_box *box, *next;

	list_for_each_entry_safe(box, next, &domain->busy, busy_node) {
		bool due = check_due(box) <= domain->now + EARLY_NS;

		if (box->visited_at >= domain->round_began)
			break;
		if (!spend(spent, due ? CHECK_COST : VISIT_COST))
			return false;
		if (due) {
			pmubox_box_check(box);
			box->polled_at = domain->now;
		}
		box->visited_at = domain->now;
		list_move_tail(&box->busy_node, &domain->busy);
		domain->next_round = min(domain->next_round, check_due(box));
	}
	return true;
}

/*
 * The longest that the event may go unread. Near the top of a counter's range,
 * zeroing looks like a wrap, unless the time was too short for that.
 */
static u64 longest_gap(const struct pmubox_event *event)
{
	u64 gap = event->poll_period;
	unsigned int i;

	for (i = 0; i < event->num_vcounters; i++) {
		const struct pmubox_counter *counter = event->vcounters[i]->counter;
		u64 room = counter ? ~counter->raw & counter->mask : 0;

		if (counter && counter->has_ctl && unlikely(room <= counter->mask / 2))
			gap = min(gap, counter->wrap_ns / 2 >> (fls64(counter->mask / 2) -
								fls64(room | 1) + 1));
	}
	return gap;
}

/*
 * A conflict costs the whole interval. So that stays shorter than the run without
 * conflicts before it.
 */
static bool is_due(const struct pmubox_event *event)
{
	u64 unread = event->domain->now - event->settled_at;
	u64 proven = event->settled_at - event->valid_since;

	return unread + EARLY_NS >= max_t(u64, proven, CHECK_NS) ||
	       unread + LONGEST_NS >= longest_gap(event) ||
	       (event->domain->doubted_at >= event->settled_at &&
		!pmubox_event_escaped_doubt(event));
}

/* Returns how many vcounters that has read, or the event's own if those are more. */
static unsigned int settle(struct pmubox_event *event)
{
	unsigned int i, sampled = pmubox_settle_group(event);
	struct pmubox_domain *domain = event->domain;

	for (i = 0; i < event->num_vcounters; i++)
		event->vcounters[i]->box->polled_at = event->vcounters[i]->box->checked_at;
	domain->next_round = min(domain->next_round, domain->round_began + CHECK_NS);
	return max(sampled, event->num_vcounters);
}

static bool visit_events(struct pmubox_domain *domain, unsigned int *spent)
{
	struct pmubox_event *event, *next;

	list_for_each_entry_safe(event, next, &domain->events, node) {
		unsigned int size = event->num_vcounters;
		bool due;

		if (event->visited_at >= domain->round_began)
			break;
		due = event->settled_at < domain->round_began && is_due(event);
		if (!spend(spent, due ? size * SAMPLE_COST : VISIT_COST + size / 2))
			return false;
		if (due)
			*spent += (settle(event) - size) * SAMPLE_COST;
		event->visited_at = domain->now;
		list_move_tail(&event->node, &domain->events);
		domain->next_round = min(domain->next_round,
					 event->settled_at + event->poll_period);
	}
	return true;
}

void pmubox_poll(struct pmubox_domain *domain)
{
	unsigned int spent = 0;
	bool done;

	pmubox_domain_tick(domain);
	if (!domain->round_began) {
		domain->round_began = domain->now;
		domain->next_round = domain->now + LONGEST_NS;
	}
	done = visit_boxes(domain, &spent);
	pmubox_sync(domain);
	done = done && visit_events(domain, &spent);
	pmubox_sync(domain);

	if (done)
		domain->round_began = 0;
	WRITE_ONCE(domain->poll_at, done ? domain->next_round : domain->now + PAUSE_NS);
}
