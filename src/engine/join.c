// SPDX-License-Identifier: GPL-2.0
/*
 * A vcounter lasts as long as any event uses it. One that lies within an event
 * therefore keeps that event's memory, if others share it when the event is closed.
 */
#include <linux/slab.h>

#include "engine/awake.h"
#include "engine/join.h"
#include "lib/reason.h"

/* @spare is zeroed, and becomes the vcounter unless the box has one for the request. */
static __always_inline struct pmubox_vcounter *
share_or_add(struct pmubox_box *box, const struct pmubox_request *request,
	     struct pmubox_vcounter *spare)
{
	unsigned long flags = pmubox_domain_lock_irqsave(box->domain);
	struct pmubox_vcounter *vcounter;

	hlist_for_each_entry(vcounter, &box->vcounters, node) {
		if (pmubox_same_request(&vcounter->request, request) &&
		    vcounter->refs < PMUBOX_MAX_SHARERS)
			goto found;
	}
	vcounter = spare;
	vcounter->box = box;
	vcounter->request = *request;
	vcounter->ordinary = !request->fields && request->counters == box->general;
	box->set->num_open += hlist_empty(&box->vcounters);
	box->asked |= request->counters;
	hlist_add_head(&vcounter->node, &box->vcounters);
found:
	vcounter->refs++;
	pmubox_domain_unlock_irqrestore(box->domain, flags);
	return vcounter;
}

static __always_inline int get_vcounter(struct pmubox_event *event, struct pmubox_box *box,
					const struct pmubox_request *request)
{
	struct pmubox_vcounter *vcounter, *spare = &event->own;

	if (unlikely(event->num_vcounters)) {
		spare = kzalloc(sizeof(*spare), GFP_KERNEL);
		if (!spare)
			return -ENOMEM;
	}
	vcounter = share_or_add(box, request, spare);
	if (vcounter != spare && !spare->embedded)
		kfree(spare);
	event->vcounters[event->num_vcounters++] = vcounter;
	return 0;
}

static __always_inline void put_vcounter(struct pmubox_vcounter *vcounter)
{
	struct pmubox_box *box = vcounter->box;
	unsigned long flags = pmubox_domain_lock_irqsave(box->domain);
	struct pmubox_event *host;

	if (--vcounter->refs) {
		pmubox_domain_unlock_irqrestore(box->domain, flags);
		return;
	}
	hlist_del(&vcounter->node);
	if (hlist_empty(&box->vcounters)) {
		box->set->num_open--;
		box->asked = 0;
	}
	pmubox_domain_unlock_irqrestore(box->domain, flags);

	if (vcounter->embedded) {
		host = container_of(vcounter, struct pmubox_event, own);
		host->ops->free(host);
	} else {
		kfree(vcounter);
	}
}

static const struct pmubox_counter *first_choice(const struct pmubox_box *box,
						 const struct pmubox_request *request)
{
	return &box->counters[__ffs64(request->counters)];
}

static __always_inline int join(struct pmubox_event *event, struct pmubox_box *box,
				const struct pmubox_request *request, struct pmubox_reason *why)
{
	const struct pmubox_counter *counter = first_choice(box, request);
	enum pmubox_box_state state = READ_ONCE(box->state);

	if (unlikely(box->place.partial) && event->kind == PMUBOX_BY_SOCKET)
		return pmubox_because(why, -ENODEV,
				      "firmware may not have listed every box of %s, so a total could be short; use the box PMUs",
				      box->domain->name);
	if (state == PMUBOX_DISABLED || counter->absent)
		return 0;
	if (state != PMUBOX_LIVE)
		return pmubox_because(why, -ENODEV,
				      "%s cannot count on %s; see /sys/module/pmubox/dead_boxes, and use the other boxes",
				      box->name, box->domain->name);
	if (request->fields && box->type->filter_elsewhere && !box->place.filter_pdev)
		return pmubox_because(why, -ENODEV,
				      "%s on %s lacks the PCI function that has this event's filter",
				      box->name, box->domain->name);

	event->poll_period = min(event->poll_period, pmubox_poll_period(counter->wrap_ns));
	if (get_vcounter(event, box, request))
		return pmubox_because(why, -ENOMEM, "out of memory");
	return 0;
}

static noinline int join_many(struct pmubox_event *event, const struct pmubox_span *span,
			      const struct pmubox_encoding *encoding, struct pmubox_reason *why)
{
	unsigned int i, j;
	int err = 0;

	event->vcounters = kcalloc(span->count * encoding->count, sizeof(*event->vcounters),
				   GFP_KERNEL);
	if (!event->vcounters)
		return pmubox_because(why, -ENOMEM, "out of memory");
	for (i = 0; i < span->count; i++) {
		for (j = 0; j < encoding->count; j++)
			err = err ?: join(event, span->boxes[i], &encoding->requests[j], why);
	}
	return err;
}

static noinline int check_empty(const struct pmubox_event *event, const struct pmubox_box *box,
				const struct pmubox_request *request, struct pmubox_reason *why)
{
	if (first_choice(box, request)->absent)
		return pmubox_because(why, -EINVAL,
				      "only box 0 has the fixed counter; open it there");
	if (event->kind == PMUBOX_BY_SOCKET)
		return pmubox_because(why, -ENODEV,
				      "every box is disabled on %s; use the CPUs in cpumask",
				      box->domain->name);
	return 0;
}

int pmubox_event_open(struct pmubox_event *event, const struct pmubox_span *span,
		      const struct pmubox_encoding *encoding, struct pmubox_reason *why)
{
	struct pmubox_box *box = span->boxes[0];
	int err;

	event->domain = box->domain;
	event->nmi_safe = box->ops->nmi_safe;
	event->poll_period = PMUBOX_MAX_POLL_NS;
	event->vcounters = &event->only;
	event->own.embedded = true;
	INIT_LIST_HEAD(&event->group);

	if (span->count == 1 && encoding->count == 1)
		err = join(event, box, encoding->requests, why);
	else
		err = join_many(event, span, encoding, why);
	if (unlikely(!event->num_vcounters))
		err = err ?: check_empty(event, box, encoding->requests, why);
	if (err)
		return err;
	if (unlikely(box->global)) {
		if (pmubox_awake_get(event->domain))
			return pmubox_because(why, -ENOMEM, "out of memory");
		event->keeps_awake = true;
	}

	/* The new user has not seen the log's earlier lines. */
	pmubox_limiter_reset(box->limiter);
	return 0;
}

static noinline void put_all_but_first(struct pmubox_event *event)
{
	while (event->num_vcounters > 1)
		put_vcounter(event->vcounters[--event->num_vcounters]);
	event->only = event->num_vcounters ? event->vcounters[0] : NULL;
	kfree(event->vcounters);
}

void pmubox_event_close(struct pmubox_event *event)
{
	struct pmubox_vcounter *first;

	WARN_ON_ONCE(event->active);
	if (unlikely(event->keeps_awake))
		pmubox_awake_put(event->domain);
	if (event->vcounters != &event->only)
		put_all_but_first(event);

	first = event->only;
	if (first != &event->own)
		event->ops->free(event);
	if (first)
		put_vcounter(first);
}
