// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "engine/awake.h"
#include "engine/event.h"
#include "lib/reason.h"

static bool box_has(const struct pmubox_box *box,
		    const struct pmubox_request *request)
{
	return !box->counters[__ffs64(request->counters)].absent;
}

static int join_box(struct pmubox_event *event, struct pmubox_box *box,
		    const struct pmubox_encoding *encoding,
		    struct pmubox_reason *why)
{
	enum pmubox_box_state state = READ_ONCE(box->state);
	const struct pmubox_counter *counter;
	unsigned int i;

	if (box->place.partial && event->kind == PMUBOX_BY_SOCKET)
		return pmubox_because(why, -ENODEV,
				      "firmware may not have listed every box of %s, so a total could be short; use the box PMUs",
				      box->domain->name);
	if (state == PMUBOX_DISABLED || !box_has(box, encoding->requests))
		return 0;
	if (state != PMUBOX_LIVE)
		return pmubox_because(why, -ENODEV,
				      "%s cannot count on %s; see /sys/module/pmubox/dead_boxes, and use the other boxes",
				      box->name, box->domain->name);

	counter = &box->counters[__ffs64(encoding->requests->counters)];
	event->poll_period = min(event->poll_period, pmubox_poll_period(counter->wrap_ns));
	for (i = 0; i < encoding->count; i++) {
		struct pmubox_vcounter *vcounter;

		if (encoding->requests[i].fields && box->type->filter_elsewhere &&
		    !box->place.filter_pdev)
			return pmubox_because(why, -ENODEV,
					      "%s on %s lacks the PCI function that has this event's filter",
					      box->name, box->domain->name);
		vcounter = pmubox_vcounter_get(box, &encoding->requests[i]);
		if (!vcounter)
			return pmubox_because(why, -ENOMEM, "out of memory");
		event->vcounters[event->num_vcounters++] = vcounter;
	}
	return 0;
}

int pmubox_event_open(struct pmubox_event *event,
		      const struct pmubox_span *span,
		      const struct pmubox_encoding *encoding,
		      struct pmubox_reason *why)
{
	const struct pmubox_box *box = span->boxes[0];
	unsigned int i, most = span->count * encoding->count;
	int err = 0;

	event->domain = box->domain;
	event->nmi_safe = box->ops->nmi_safe;
	event->poll_period = PMUBOX_MAX_POLL_NS;
	INIT_LIST_HEAD(&event->group);

	event->vcounters = most <= ARRAY_SIZE(event->few) ? event->few :
			   kcalloc(most, sizeof(*event->vcounters), GFP_KERNEL);
	if (!event->vcounters)
		return pmubox_because(why, -ENOMEM, "out of memory");

	for (i = 0; i < span->count && !err; i++)
		err = join_box(event, span->boxes[i], encoding, why);
	if (!err && !box_has(box, encoding->requests))
		err = pmubox_because(why, -EINVAL,
				     "only box 0 has the fixed counter; open it there");
	if (!err && !event->num_vcounters && event->kind == PMUBOX_BY_SOCKET)
		err = pmubox_because(why, -ENODEV,
				     "every box is disabled on %s; use the CPUs in cpumask",
				     box->domain->name);
	if (!err && box->global) {
		event->keeps_awake = !pmubox_awake_get(event->domain);
		if (!event->keeps_awake)
			err = pmubox_because(why, -ENOMEM, "out of memory");
	}
	if (err) {
		pmubox_event_close(event);
		return err;
	}

	/* The new user has not seen the log's earlier lines. */
	pmubox_limiter_reset(box->limiter);
	return 0;
}

void pmubox_event_close(struct pmubox_event *event)
{
	WARN_ON_ONCE(event->active);
	if (event->keeps_awake)
		pmubox_awake_put(event->domain);
	while (event->num_vcounters)
		pmubox_vcounter_put(event->vcounters[--event->num_vcounters]);
	if (event->vcounters != event->few)
		kfree(event->vcounters);
}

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
