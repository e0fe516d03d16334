// SPDX-License-Identifier: GPL-2.0
#include "engine/event.h"

/* All boxes of a PMU are alike, so the first stands for the others. */
bool pmubox_trial_add_event(struct pmubox_trial *trial, const struct pmubox_event *event)
{
	struct pmubox_vcounter **vcounters = event->vcounters;
	unsigned int i;

	for (i = 0; i < event->num_vcounters && vcounters[i]->box == vcounters[0]->box; i++) {
		if (!pmubox_trial_add(trial, &vcounters[i]->request))
			return false;
	}
	return true;
}

void pmubox_event_allow_evicting(struct pmubox_event *event, bool allow)
{
	unsigned int i;

	lockdep_assert_held(&event->domain->lock);
	if (event->may_evict == allow)
		return;
	event->may_evict = allow;
	for (i = 0; i < event->num_vcounters; i++)
		event->vcounters[i]->evictors += allow ? 1 : -1;
}

/* Something in the domain was in doubt. True if it was nothing of the event's. */
bool pmubox_event_escaped_doubt(const struct pmubox_event *event)
{
	unsigned int i;

	for (i = 0; i < event->num_vcounters; i++) {
		const struct pmubox_vcounter *vcounter = event->vcounters[i];

		if (max(vcounter->valid_from, vcounter->box->valid_from) > event->settled_at)
			return false;
	}
	return true;
}

static bool is_unsettled(const struct pmubox_event *event)
{
	return event->active && event->settled_at != event->domain->now;
}

/* Sampling one member may cast doubt on another, so all are sampled first. */
unsigned int pmubox_settle_group(struct pmubox_event *event)
{
	struct pmubox_event *member;
	u64 now = event->domain->now;
	unsigned int sampled = 0;
	bool valid = true;

	lockdep_assert_held(&event->domain->lock);
	/* Callers ask for each member, which would take quadratic time. */
	if (event->group_settled_at == now)
		return 0;
	pmubox_for_each_member(member, event) {
		member->group_settled_at = now;
		if (!is_unsettled(member))
			continue;
		pmubox_event_sample(member, now, pmubox_event_slack(member, now));
		sampled += member->num_vcounters;
	}
	pmubox_for_each_member(member, event)
		valid &= !is_unsettled(member) || pmubox_event_is_valid(member);
	pmubox_for_each_member(member, event) {
		if (is_unsettled(member))
			pmubox_event_book(member, now, valid);
	}
	return sampled;
}

void pmubox_settle_domain(struct pmubox_domain *domain)
{
	struct pmubox_event *event;

	list_for_each_entry(event, &domain->events, node)
		pmubox_settle_group(event);
}

void pmubox_event_begin(struct pmubox_event *event)
{
	u64 now = event->domain->now;

	pmubox_event_sample(event, now, PMUBOX_TRUST_NS);
	event->sum = event->pending_sum;
	event->settled_at = now;
	event->valid_since = now;
	event->visited_at = now;
}
