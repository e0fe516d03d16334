// SPDX-License-Identifier: GPL-2.0
/*
 * perf removes and adds every event of a PMU to rotate one. So edits go to the
 * wanted set, and only the difference reaches the hardware.
 *
 * Transactions of different PMUs nest, and a box PMU shares its counters with
 * a socket PMU. Hence there is one depth and one list of edits for each CPU.
 */
#include "engine/meter.h"

struct transaction {
	unsigned int depth;
	struct list_head edits;		/* valid if @die is set */
	struct pmubox_die *die;
};

static DEFINE_PER_CPU(struct transaction, transactions);

static void note_edit(struct pmubox_meter *meter)
{
	struct transaction *transaction = this_cpu_ptr(&transactions);

	if (!transaction->die) {
		transaction->die = meter->die;
		INIT_LIST_HEAD(&transaction->edits);
	}
	if (list_empty(&meter->edit_node))
		list_add_tail(&meter->edit_node, &transaction->edits);
}

static void unwant(struct pmubox_meter *meter, unsigned int count)
{
	struct pmubox_tally **tally = meter->tallies, **end = tally + count;
	u64 by = meter->by;

	for (; tally < end; tally++)
		pmubox_tally_unwant(*tally, by);
}

static bool want(struct pmubox_meter *meter)
{
	unsigned int i, count = meter->num_tallies;
	struct pmubox_tally **tallies = meter->tallies;
	u64 by = meter->by;

	for (i = 0; !meter->has_run && i < count; i++)
		tallies[i]->may_evict = !tallies[i]->counter;

	for (i = 0; i < count; i++) {
		if (unlikely(!pmubox_tally_want(tallies[i], by))) {
			unwant(meter, i);
			if (!meter->starved)
				pmubox_check_starvation(meter, tallies[i]);
			return false;
		}
	}
	return true;
}

bool pmubox_meter_add(struct pmubox_meter *meter, struct pmubox_meter *leader)
{
	unsigned long flags = pmubox_die_enter(meter->die);
	bool added;

	if (leader && list_empty(&meter->group))
		list_add_tail(&meter->group, &leader->group);

	added = meter->wanted || want(meter);
	if (added) {
		meter->wanted = true;
		note_edit(meter);
	} else if (!meter->active) {
		list_del_init(&meter->group);
	}
	pmubox_die_leave(meter->die, flags);
	return added;
}

void pmubox_meter_remove(struct pmubox_meter *meter)
{
	unsigned long flags = pmubox_die_enter(meter->die);

	if (meter->wanted) {
		unwant(meter, meter->num_tallies);
		meter->wanted = false;
		note_edit(meter);
	}
	pmubox_die_leave(meter->die, flags);
}

static void activate_tallies(struct pmubox_meter *meter)
{
	unsigned int i;

	for (i = 0; i < meter->num_tallies; i++) {
		struct pmubox_tally *tally = meter->tallies[i];
		struct pmubox_box *box = tally->box;

		if (!tally->active++) {
			if (list_empty(&box->active))
				list_add(&box->busy_node, &meter->die->busy);
			list_add_tail(&tally->active_node, &box->active);
		}
		if (!tally->counter)
			pmubox_box_touch(box);
	}
}

/* Rearranging the box takes the tallies off its list. */
static void deactivate_tallies(struct pmubox_meter *meter)
{
	unsigned int i;

	for (i = 0; i < meter->num_tallies; i++) {
		if (!--meter->tallies[i]->active)
			pmubox_box_touch(meter->tallies[i]->box);
	}
}

static void finish_edit(struct pmubox_meter *meter)
{
	struct pmubox_die *die = meter->die;

	/* A meter that stops reads its controls back, even if others go on. */
	pmubox_meter_settle(meter, meter->wanted ? die->now : PMUBOX_NEVER);
	meter->active = meter->wanted;
	if (meter->active) {
		pmubox_meter_begin(meter);
		meter->has_run = true;
		meter->starved = false;
		list_add_tail(&meter->node, &die->meters);
		pmubox_poll_within(die, meter->poll_period);
	} else {
		list_del(&meter->node);
		list_del_init(&meter->group);
		meter->report(meter, PMUBOX_ON_STOP);
	}
}

static void commit(struct pmubox_die *die, struct list_head *edits)
{
	struct pmubox_meter *meter, *next;

	/* Arrivals first, so that a tally which changes hands never stops. */
	list_for_each_entry_safe(meter, next, edits, edit_node) {
		if (meter->wanted == meter->active) {
			list_del_init(&meter->edit_node);
			if (!meter->active)
				list_del_init(&meter->group);
		} else if (meter->wanted) {
			activate_tallies(meter);
		}
	}
	if (list_empty(edits))
		return;
	list_for_each_entry(meter, edits, edit_node) {
		if (!meter->wanted)
			deactivate_tallies(meter);
	}

	pmubox_die_tick(die);
	pmubox_rearrange_dirty(die);

	list_for_each_entry_safe(meter, next, edits, edit_node) {
		list_del_init(&meter->edit_node);
		finish_edit(meter);
	}
	if (list_empty(&die->meters))
		pmubox_poll_stop(die);
}

void pmubox_transaction_begin(void)
{
	__this_cpu_inc(transactions.depth);
}

void pmubox_transaction_end(void)
{
	struct transaction *transaction = this_cpu_ptr(&transactions);
	struct pmubox_die *die = transaction->die;
	unsigned long flags;

	if (--transaction->depth || !die)
		return;

	flags = pmubox_die_enter(die);
	transaction->die = NULL;
	commit(die, &transaction->edits);
	pmubox_die_leave(die, flags);
}
