// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "engine/bank.h"
#include "engine/meter.h"
#include "engine/reason.h"

static bool box_has(const struct pmubox_box *box,
		    const struct pmubox_request *request)
{
	const struct pmubox_type *type = box->type;

	return !type->single_fixed || !type->fixed_ctr_bits || !box->place.id ||
	       request->counters != BIT_ULL(type->num_counters);
}

static int join_box(struct pmubox_meter *meter, struct pmubox_box *box,
		    const struct pmubox_encoding *encoding,
		    struct pmubox_reason *why)
{
	enum pmubox_box_state state = READ_ONCE(box->state);
	unsigned int i;

	if (state == PMUBOX_ABSENT || !box_has(box, encoding->requests))
		return 0;
	if (state != PMUBOX_LIVE)
		return pmubox_because(why, -ENODEV, "%s cannot count on die %u; see /sys/module/pmubox/dead_boxes, and use the other boxes",
				      box->name, box->die->id);

	for (i = 0; i < encoding->count; i++) {
		struct pmubox_tally *tally;

		tally = pmubox_tally_get(box, &encoding->requests[i]);
		if (!tally)
			return pmubox_because(why, -ENOMEM, "out of memory");
		meter->tallies[meter->num_tallies++] = tally;
	}
	return 0;
}

int pmubox_meter_open(struct pmubox_meter *meter,
		      const struct pmubox_span *span,
		      const struct pmubox_encoding *encoding,
		      struct pmubox_reason *why)
{
	const struct pmubox_box *box = span->boxes[0];
	u64 counters = encoding->requests[0].counters;
	unsigned int i;
	int err = 0;

	meter->die = box->die;
	meter->nmi_safe = box->ops->nmi_safe;
	meter->poll_period = pmubox_poll_period(box->counters[__ffs64(counters)].mask,
						pmubox_max_rate(box->type));
	INIT_LIST_HEAD(&meter->group);
	INIT_LIST_HEAD(&meter->edit_node);

	meter->tallies = kcalloc(span->count * encoding->count,
				 sizeof(*meter->tallies), GFP_KERNEL);
	if (!meter->tallies)
		return pmubox_because(why, -ENOMEM, "out of memory");

	for (i = 0; i < span->count && !err; i++)
		err = join_box(meter, span->boxes[i], encoding, why);
	if (!err && !box_has(box, encoding->requests))
		err = pmubox_because(why, -EINVAL, "only box 0 has the fixed counter; open it there");
	if (!err && !meter->num_tallies)
		err = pmubox_because(why, -ENODEV, "the box is disabled on die %u; use the CPUs in cpumask",
				     box->die->id);
	if (err) {
		pmubox_meter_close(meter);
		return err;
	}

	/* The new user has not seen the log's earlier lines. */
	if (READ_ONCE(box->bank->said))
		WRITE_ONCE(box->bank->said, 0);
	return 0;
}

void pmubox_meter_close(struct pmubox_meter *meter)
{
	WARN_ON_ONCE(meter->active);
	while (meter->num_tallies)
		pmubox_tally_put(meter->tallies[--meter->num_tallies]);
	kfree(meter->tallies);
}

/* False if the interval since the meter was last settled is in doubt. */
static bool add_up(struct pmubox_meter *meter, u64 horizon)
{
	struct pmubox_tally **tally = meter->tallies;
	struct pmubox_tally **end = tally + meter->num_tallies;
	u64 now = meter->die->now, sum = 0, sound_from = 0;

	for (; tally < end; tally++) {
		pmubox_tally_sample(*tally, now, horizon);
		sum += (*tally)->total;
		sound_from = max(sound_from, (*tally)->sound_from);
	}
	meter->pending_sum = sum;
	return sound_from <= meter->settled_at;
}

void pmubox_meter_settle(struct pmubox_meter *meter, u64 horizon)
{
	struct pmubox_meter *member = meter;
	u64 now = meter->die->now;
	bool sound = true;

	do {
		if (member->active && member->settled_at != now)
			sound &= add_up(member, horizon);
		member = list_next_entry(member, group);
	} while (member != meter);

	do {
		if (member->active && member->settled_at != now) {
			if (sound)
				member->count += member->pending_sum -
						 member->sum;
			else
				member->lost_ns += now - member->settled_at;
			member->sum = member->pending_sum;
			member->settled_at = now;
		}
		member = list_next_entry(member, group);
	} while (member != meter);
}

void pmubox_settle_die(struct pmubox_die *die)
{
	struct pmubox_meter *meter;

	list_for_each_entry(meter, &die->meters, node)
		pmubox_meter_settle(meter, PMUBOX_NEVER);
}

/* Starts the first interval of a meter that becomes active. */
void pmubox_meter_begin(struct pmubox_meter *meter)
{
	add_up(meter, PMUBOX_NEVER);
	meter->sum = meter->pending_sum;
	meter->settled_at = meter->die->now;
}

u64 pmubox_meter_read(struct pmubox_meter *meter, u64 fresh)
{
	struct pmubox_die *die = meter->die;
	unsigned long flags;

	if ((in_nmi() && !meter->nmi_safe) || !pmubox_die_try_enter(die, &flags))
		return fresh;

	if (meter->active) {
		if (meter->settled_at != fresh) {
			pmubox_die_tick(die);
			pmubox_meter_settle(meter, die->now);
			fresh = die->now;
		}
		meter->report(meter, PMUBOX_ON_READ);
	}
	pmubox_die_leave(die, flags);
	return fresh;
}
