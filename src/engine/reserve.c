// SPDX-License-Identifier: GPL-2.0
#include "engine/box.h"
#include "engine/fit.h"
#include "engine/reserve.h"
#include "engine/txn.h"

struct call {
	struct pmubox_reservation *reservation;
	struct pmubox_holder *holder;
	bool used;
	int err;
};

static int try_reserve(struct pmubox_reservation *new, struct pmubox_holder *holder)
{
	struct pmubox_box *box = new->box;
	struct pmubox_domain *domain = box->domain;
	bool in_use = box->in_state[PMUBOX_RUNNING] & new->counters;
	struct pmubox_reservation *old;
	struct pmubox_counter *counter;

	list_for_each_entry(old, &box->reservations, node) {
		if (old->counters & new->counters) {
			holder->is_claim = true;
			strscpy(holder->name, old->tag, sizeof(holder->name));
			return -EBUSY;
		}
	}
	/* An event cannot move to a counter that another tool has. */
	if (in_use)
		pmubox_box_inspect(box, pmubox_general_counters(box->type));
	if (!pmubox_can_spare(box, new->counters)) {
		pmubox_name_pinner(box, holder->name);
		return -EBUSY;
	}

	if (in_use)
		pmubox_sync_vacate(box, new->counters);
	pmubox_for_each_counter(counter, box, new->counters)
		pmubox_counter_set_state(box, counter, PMUBOX_CLAIMED);
	/* The owner programs its counters, but not the global control. */
	if (!domain->reservations++ && list_empty(&domain->events) &&
	    pmubox_domain_is_local(domain))
		pmubox_thaw_domain(domain);
	list_add_tail(&new->node, &box->reservations);
	return 0;
}

static void reserve_once(struct call *call)
{
	struct pmubox_domain *domain = call->reservation->box->domain;

	pmubox_domain_lock(domain);
	pmubox_domain_tick(domain);
	call->err = try_reserve(call->reservation, call->holder);
	pmubox_sync(domain);
	pmubox_domain_unlock(domain);
}

static void reserve_here(void *arg)
{
	struct call *call = arg;

	reserve_once(call);
	if (!call->err || call->holder->is_claim)
		return;
	pmubox_txn_make_room(call->reservation->box, call->reservation->counters);
	reserve_once(call);
}

int pmubox_reserve(struct pmubox_reservation *reservation, struct pmubox_holder *holder)
{
	struct call call = { reservation, holder };

	holder->is_claim = false;
	pmubox_domain_call(reservation->box->domain, reserve_here, &call);
	return call.err;
}

static void unreserve_here(void *arg)
{
	struct call *call = arg;
	struct pmubox_box *box = call->reservation->box;
	struct pmubox_domain *domain = box->domain;
	struct pmubox_counter *counter;

	pmubox_domain_lock(domain);
	pmubox_domain_tick(domain);
	pmubox_for_each_counter(counter, box, call->reservation->counters) {
		if (call->used && box->state == PMUBOX_LIVE && pmubox_domain_is_local(domain))
			pmubox_counter_reclaim(box, counter);
		else
			pmubox_counter_set_state(box, counter,
						 counter->control ? PMUBOX_STUCK : PMUBOX_FREE);
	}
	list_del(&call->reservation->node);
	domain->reservations--;
	pmubox_box_mark_dirty(box, PMUBOX_CHANGED);
	pmubox_sync(domain);
	pmubox_domain_unlock(domain);
}

void pmubox_unreserve(struct pmubox_reservation *reservation, bool used)
{
	struct call call = { reservation, .used = used };

	pmubox_domain_call(reservation->box->domain, unreserve_here, &call);
}
