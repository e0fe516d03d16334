// SPDX-License-Identifier: GPL-2.0
/*
 * perf removes and adds every event of a PMU to rotate one. So edits go to the
 * wanted sets, and only the difference reaches the hardware.
 *
 * Transactions of different PMUs nest, and a box PMU shares its counters with a
 * socket PMU. Hence there is one depth and one list of edits for each CPU, which
 * may own a domain of each scope.
 */
#include "engine/fit.h"
#include "engine/turns.h"
#include "engine/txn.h"

struct txn {
	unsigned int depth;
	struct pmubox_event *edits;
	/* While a group is read: when it was settled, or NOT_YET. Otherwise 0. */
	u64 group_read_at;
};

#define NOT_YET	1
/* No rotation takes longer. */
#define MAX_LAG_NS	(10 * NSEC_PER_MSEC)

static DEFINE_PER_CPU(struct txn, txns);

static __always_inline void note_edit(struct pmubox_event *event)
{
	if (event->edited)
		return;
	event->edited = true;
	event->next_edit = __this_cpu_read(txns.edits);
	__this_cpu_write(txns.edits, event);
}

/* Takes back the first @count of its vcounters. */
static __always_inline void unwant(struct pmubox_event *event, unsigned int count)
{
	struct pmubox_vcounter **vcounter = event->vcounters, **end = vcounter + count;
	u64 by = event->by;

	for (; vcounter < end; vcounter++)
		pmubox_unwant(*vcounter, by);
	if (unlikely(event->may_evict))
		pmubox_event_allow_evicting(event, false);
}

/* An event that has not run yet may evict, from here until it is committed. */
static bool want(struct pmubox_event *event, u64 by)
{
	struct pmubox_vcounter **vcounters = event->vcounters;
	unsigned int i, count = event->num_vcounters;

	event->by = by;
	if (unlikely(!event->has_run))
		pmubox_event_allow_evicting(event, true);
	for (i = 0; i < count; i++) {
		if (likely(pmubox_want(vcounters[i], by)))
			continue;
		event->refused = vcounters[i];
		unwant(event, i);
		return false;
	}
	return true;
}

bool pmubox_txn_add(struct pmubox_event *event, struct pmubox_event *leader, bool pinned)
{
	bool added = true;

	pmubox_domain_lock(event->domain);
	if (likely(!event->standby)) {
		added = event->wanted || want(event, pinned ? PMUBOX_BY_PINNED : event->kind);
		if (added) {
			if (leader && list_empty(&event->group))
				list_add_tail(&event->group, &leader->group);
			event->wanted = true;
			note_edit(event);
		}
	}
	pmubox_sync(event->domain);
	pmubox_domain_unlock(event->domain);
	return added;
}

static __always_inline void withdraw(struct pmubox_event *event)
{
	unwant(event, event->num_vcounters);
	event->wanted = false;
	note_edit(event);
}

static noinline void end_standby(struct pmubox_event *event)
{
	event->standby = false;
	if (event->active)
		return;
	pmubox_domain_tick_at(event->domain, event->ops->clock(event));
	pmubox_event_book_idle(event, event->domain->now);
	event->stood_by = true;
	note_edit(event);
}

void pmubox_txn_remove(struct pmubox_event *event)
{
	pmubox_domain_lock(event->domain);
	if (event->wanted)
		withdraw(event);
	else if (event->standby)
		end_standby(event);
	pmubox_domain_unlock(event->domain);
}

/* Like a removal, it begins at the time that perf books, not when the counters stop. */
static void stand_by(struct pmubox_event *event, u64 since)
{
	if (event->wanted)
		withdraw(event);
	event->standby_since = since;
	if (!event->active)
		event->settled_at = since;
	event->standby = true;
}

static bool must_leave(const struct pmubox_event *event)
{
	unsigned int i;

	for (i = 0; event->wanted && i < event->num_vcounters; i++) {
		if (event->vcounters[i]->ousted_at == event->domain->now)
			return event->ops->is_here(event);
	}
	return false;
}

static void oust_if_marked(struct pmubox_event *event, u64 since, struct pmubox_event **ousted)
{
	struct pmubox_event *member;

	if (!must_leave(event))
		return;
	pmubox_for_each_member(member, event) {
		if (member->wanted)
			stand_by(member, since);
	}
	event->next_peer = *ousted;
	*ousted = event;
}

/* Puts the events of the marked vcounters on standby. Returns one of each group. */
static struct pmubox_event *oust_marked(struct pmubox_domain *domain, u64 since)
{
	struct pmubox_event *event, *ousted = NULL;

	list_for_each_entry(event, &domain->events, node)
		oust_if_marked(event, since, &ousted);
	for (event = __this_cpu_read(txns.edits); event; event = event->next_edit) {
		if (event->domain == domain)
			oust_if_marked(event, since, &ousted);
	}
	return ousted;
}

/* That starts timers, so the lock must not be held. */
static void reschedule(struct pmubox_event *ousted)
{
	for (; ousted; ousted = ousted->next_peer)
		ousted->ops->reschedule(ousted);
}

static unsigned int give_verdict(struct pmubox_event *event, struct pmubox_event *group,
				 bool may_stand_by)
{
	unsigned int verdict = 0;
	u64 since;

	if (event->by == PMUBOX_BY_PINNED || pmubox_has_rivals(event)) {
		pmubox_domain_tick(event->domain);
		if (pmubox_take_turn(event, group))
			return PMUBOX_ROOM_MADE;
		verdict = PMUBOX_WAITS | (pmubox_is_shut_out(event, group) ? PMUBOX_SHUT_OUT : 0);
	}
	if (!event->starved)
		pmubox_check_starvation(event, group);
	if (event->starved)
		verdict = PMUBOX_WAITS;
	if (!may_stand_by || !pmubox_others_may_fit(event))
		return verdict;

	since = event->ops->clock(event);
	pmubox_domain_tick_at(event->domain, since);
	for (; group; group = group->next_peer)
		stand_by(group, since);
	return verdict | PMUBOX_STANDS_BY;
}

unsigned int pmubox_txn_contend(struct pmubox_event *event, struct pmubox_event *group,
				bool may_stand_by)
{
	struct pmubox_event *ousted = NULL;
	unsigned int verdict;

	pmubox_domain_lock(event->domain);
	verdict = give_verdict(event, group, may_stand_by);
	if (verdict == PMUBOX_ROOM_MADE)
		ousted = oust_marked(event->domain, event->ops->clock(event));
	pmubox_domain_unlock(event->domain);
	reschedule(ousted);
	return verdict;
}

void pmubox_txn_make_room(struct pmubox_box *box, u64 counters)
{
	struct pmubox_event *ousted = NULL;

	pmubox_txn_begin();
	pmubox_domain_lock(box->domain);
	pmubox_domain_tick(box->domain);
	if (pmubox_vacate_for_claim(box, counters))
		ousted = oust_marked(box->domain, box->domain->now);
	pmubox_domain_unlock(box->domain);
	reschedule(ousted);
	pmubox_txn_end();
}

static void append_active(struct pmubox_vcounter *vcounter)
{
	struct pmubox_vcounter **link = &vcounter->box->active;

	while (*link)
		link = &(*link)->next_active;
	*link = vcounter;
	vcounter->next_active = NULL;
}

static void activate(struct pmubox_event *event)
{
	unsigned int i, newcomer = event->has_run ? 0 : PMUBOX_NEWCOMER;

	for (i = 0; i < event->num_vcounters; i++) {
		struct pmubox_vcounter *vcounter = event->vcounters[i];
		struct pmubox_box *box = vcounter->box;
		unsigned int why = newcomer;

		if (!vcounter->active++) {
			if (!box->num_active++) {
				list_add_tail(&box->busy_node, &event->domain->busy);
				box->visited_at = event->domain->now;
				box->polled_at = event->domain->now;
				box->still = 0;
				why |= PMUBOX_WAS_IDLE;
			}
			append_active(vcounter);
		}
		if (!vcounter->counter || why)
			pmubox_box_mark_dirty(box, why | PMUBOX_CHANGED);
	}
}

/*
 * A rotation makes do with an older check of the box, since its events show less
 * than 100% anyway. After any other stop, no later check would tell of a freeze.
 */
static noinline void check_before_stop(struct pmubox_event *event)
{
	u64 slack = pmubox_event_slack(event, event->domain->now);
	unsigned int i;

	for (i = 0; i < event->num_vcounters; i++) {
		if (event->vcounters[i]->counter)
			pmubox_box_check_after(event->vcounters[i]->box, slack);
	}
}

/* The sync takes the vcounters off their box's list. */
static void deactivate(struct pmubox_event *event)
{
	unsigned int i;

	for (i = 0; i < event->num_vcounters; i++) {
		struct pmubox_vcounter *vcounter = event->vcounters[i];

		if (!--vcounter->active) {
			vcounter->box->num_active--;
			pmubox_box_mark_dirty(vcounter->box, PMUBOX_CHANGED);
		}
	}
}

/*
 * In a commit with a socket event, counters change hands long after the time that perf
 * books, and not equally long in each. @swapped_at is when half of the boxes were done, or
 * 0 if this is no rotation; a box event goes by its own box. A pinned event keeps its 100%,
 * and so does any in its first turn.
 */
static noinline void book_lag(struct pmubox_event *event, u64 swapped_at)
{
	u64 asked_at = event->standby ? event->standby_since : event->ops->clock(event);
	u64 lag;

	if (swapped_at && event->kind == PMUBOX_BY_BOX && event->num_vcounters &&
	    event->vcounters[0]->box->synced_at >= event->domain->now)
		swapped_at = event->vcounters[0]->box->synced_at;
	lag = max_t(s64, (swapped_at ?: event->domain->now) - asked_at, 0);
	lag = min_t(u64, lag, MAX_LAG_NS);
	if (event->wanted)
		event->lag = lag;
	if (!swapped_at || event->by == PMUBOX_BY_PINNED || !event->has_run)
		return;
	/* perf has booked a leaver's time, and a reader may have seen that. So it only grows. */
	if (event->wanted)
		event->lost_ns += lag;
	else if (event->valid_since != event->domain->now && lag > event->lag)
		event->overrun_ns += lag - event->lag;
	event->lag = 0;
}

/* For an event that has been settled. */
static __always_inline void finish_stop(struct pmubox_event *event)
{
	event->active = false;
	list_del(&event->node);
	/* One that was ousted is reported when perf removes it. */
	if (unlikely(event->standby))
		event->settled_at = event->standby_since;
	else
		event->ops->stopped(event);
}

static void finish_edit(struct pmubox_event *event, bool lags, u64 swapped_at)
{
	struct pmubox_domain *domain = event->domain;
	bool grouped = !list_empty(&event->group);

	/* An event that stops reads its controls back, even if others go on. */
	if (grouped)
		pmubox_settle_group(event);
	else if (event->active)
		pmubox_settle_alone(event, domain->now);
	if (lags)
		book_lag(event, swapped_at);
	if (!event->wanted) {
		if (grouped)
			list_del_init(&event->group);
		finish_stop(event);
		return;
	}

	event->active = true;
	pmubox_event_begin(event);
	if (unlikely(event->may_evict))
		pmubox_event_allow_evicting(event, false);
	event->has_run = true;
	event->starved = false;
	list_add_tail(&event->node, &domain->events);
	pmubox_domain_poll_within(domain, event->poll_period);
}

/* The others need not be settled for it. perf dissolves a group whose leader goes. */
static noinline void leave_group_alone(struct pmubox_event *event)
{
	while (event->leads && !list_empty(&event->group))
		list_del_init(event->group.next);
	list_del_init(&event->group);
}

/* The first event in a domain releases its freeze, and so does a new one. */
static bool must_thaw(const struct pmubox_domain *domain, bool newcomer)
{
	if (domain->asleep)
		return false;
	return list_empty(&domain->events) ||
	       (newcomer && (domain->frozen || domain->now - domain->thawed_at >= PMUBOX_TRUST_NS));
}

static void commit(struct pmubox_domain *domain, struct pmubox_event *changes)
{
	bool newcomer = false, swap = false;
	struct pmubox_event *event;
	u64 swapped_at, kinds = 0;

	pmubox_domain_tick(domain);
	if (!changes->wanted && !changes->next_edit && !list_empty(&changes->group))
		leave_group_alone(changes);
	domain->rotating = false;
	/* Arrivals first, so that a vcounter which changes hands never stops. */
	for (event = changes; event; event = event->next_edit) {
		if (event->wanted) {
			domain->sharing |= event->kind == PMUBOX_BY_SOCKET &&
					   event->vcounters[0]->counter;
			activate(event);
		}
		newcomer |= !event->has_run;
		kinds |= event->kind;
		domain->rotating |= event->wanted;
	}
	for (event = changes; event; event = event->next_edit) {
		if (event->wanted)
			continue;
		if (!domain->rotating)
			check_before_stop(event);
		deactivate(event);
		domain->sharing |= event->kind == PMUBOX_BY_SOCKET && event->vcounters[0]->active;
		swap = domain->rotating;
	}

	if (must_thaw(domain, newcomer))
		pmubox_thaw_domain(domain);
	domain->timing = kinds == (PMUBOX_BY_BOX | PMUBOX_BY_SOCKET);
	pmubox_sync_dirty(domain, newcomer);
	domain->timing = false;
	domain->sharing = false;

	swapped_at = swap ? domain->now / 2 + local_clock() / 2 : 0;
	for (event = changes; event; event = event->next_edit)
		finish_edit(event, kinds & PMUBOX_BY_SOCKET, swapped_at);
}

/*
 * Takes the domain's edits off the list. Returns those that change something, in
 * the order in which they came.
 */
static struct pmubox_event *take_changes(struct pmubox_event **edits,
					 const struct pmubox_domain *domain)
{
	struct pmubox_event *event, *changes = NULL;

	while ((event = *edits)) {
		if (unlikely(event->domain != domain)) {
			edits = &event->next_edit;
			continue;
		}
		*edits = event->next_edit;
		event->edited = false;
		if (unlikely(event->stood_by)) {
			event->stood_by = false;
			event->ops->stopped(event);
		}
		if (event->wanted != event->active) {
			event->next_edit = changes;
			changes = event;
		} else if (!event->active) {
			list_del_init(&event->group);
		}
	}
	return changes;
}

/* Drops the lock. @poll_at is what the domain's was when that was taken. */
static __always_inline void end_commit(struct pmubox_domain *domain, u64 poll_at)
{
	bool poll_moved;

	/* Events that were kept waiting lose no more than the time up to here. */
	if (unlikely(domain->resumed_at == domain->now))
		pmubox_settle_domain(domain);
	if (list_empty(&domain->events))
		WRITE_ONCE(domain->poll_at, PMUBOX_NEVER);
	pmubox_sync(domain);

	poll_moved = domain->poll_at != poll_at;
	pmubox_domain_unlock(domain);
	if (poll_moved)
		pmubox_domain_set_timer(domain);
}

static noinline void commit_edits(struct pmubox_event *edits)
{
	while (edits) {
		struct pmubox_domain *domain = edits->domain;
		struct pmubox_event *changes;
		u64 poll_at;

		pmubox_domain_lock(domain);
		poll_at = domain->poll_at;
		changes = take_changes(&edits, domain);
		if (changes) {
			commit(domain, changes);
			end_commit(domain, poll_at);
		} else {
			pmubox_domain_unlock(domain);
		}
	}
}

/*
 * An event with one vcounter, in no group, is closed or disabled. No other CPU changes what
 * this reads.
 */
static bool is_lone_stop(const struct pmubox_event *edits)
{
	return !edits->next_edit && !edits->wanted && edits->active && !edits->standby &&
	       edits->only && list_empty(&edits->group);
}

/* What commit() comes to for that, without its lists and loops. */
static noinline void commit_lone_stop(struct pmubox_event *event)
{
	struct pmubox_vcounter *vcounter = event->only;
	struct pmubox_domain *domain = event->domain;
	struct pmubox_box *box = vcounter->box;
	u64 now, slack, poll_at;

	pmubox_domain_lock(domain);
	poll_at = domain->poll_at;
	event->edited = false;
	domain->rotating = false;
	/* perf has just read the clock. */
	now = pmubox_domain_tick_at(domain, event->ops->clock(event));
	slack = pmubox_event_slack(event, now);

	if (!--vcounter->active)
		box->num_active--;
	/* After the last stop, no later check would tell of a freeze. */
	if (vcounter->counter && now - box->checked_at > (box->num_active ? slack : 0))
		__pmubox_box_check(box, slack);
	if (!vcounter->active)
		pmubox_sync_leaver(vcounter);
	pmubox_sync(domain);

	pmubox_vcounter_sample(vcounter, now, slack);
	event->pending_sum = vcounter->total;
	pmubox_event_book(event, now, pmubox_event_is_valid(event));
	finish_stop(event);
	end_commit(domain, poll_at);
}

void pmubox_txn_begin(void)
{
	__this_cpu_inc(txns.depth);
}

void pmubox_txn_end(void)
{
	struct pmubox_event *edits;

	if (__this_cpu_dec_return(txns.depth) || !__this_cpu_read(txns.edits))
		return;
	edits = __this_cpu_xchg(txns.edits, NULL);
	if (is_lone_stop(edits))
		commit_lone_stop(edits);
	else
		commit_edits(edits);
}

void pmubox_reading_group(bool reading)
{
	__this_cpu_write(txns.group_read_at, reading ? NOT_YET : 0);
}

void pmubox_read_group(struct pmubox_event *event, u64 clock)
{
	u64 read_at = __this_cpu_read(txns.group_read_at);

	if (event->settled_at == read_at)
		return;
	pmubox_domain_tick_at(event->domain, clock);
	pmubox_settle_group(event);
	if (read_at)
		__this_cpu_write(txns.group_read_at, event->settled_at);
}
