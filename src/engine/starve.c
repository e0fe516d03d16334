// SPDX-License-Identifier: GPL-2.0
/*
 * perf rotates only the events of one PMU. An event that would not fit even if
 * all of those made way is starved, and its user must be told.
 */
#include "engine/meter.h"

/* pmubox_inside keeps it from being re-entered. */
static DEFINE_PER_CPU(struct pmubox_trial, trials);

static bool held_by_other_pmu(const struct pmubox_tally *tally, u64 by)
{
	return by == PMUBOX_BY_BOX ? upper_32_bits(tally->wanted) :
				     lower_32_bits(tally->wanted);
}

static bool add_group(struct pmubox_trial *trial, struct pmubox_meter *meter,
		      const struct pmubox_box *box)
{
	struct pmubox_meter *member = meter;
	unsigned int i;

	do {
		for (i = 0; i < member->num_tallies; i++) {
			const struct pmubox_tally *tally = member->tallies[i];

			if (tally->box == box &&
			    !pmubox_trial_add(trial, &tally->request))
				return false;
		}
		member = list_next_entry(member, group);
	} while (member != meter);
	return true;
}

void pmubox_check_starvation(struct pmubox_meter *meter,
			     struct pmubox_tally *tally)
{
	struct pmubox_trial *trial = this_cpu_ptr(&trials);
	struct pmubox_box *box = tally->box;
	u64 foreign = tally->may_evict ? 0 : box->foreign;
	enum pmubox_news cause;
	unsigned int i;
	bool agree;

	trial->count = 0;
	for (i = 0; i < box->num_wanted; i++) {
		if (held_by_other_pmu(box->wanted[i], meter->by))
			trial->requests[trial->count++] =
				&box->wanted[i]->request;
	}
	if (!trial->count && !box->claimed && !foreign)
		return;

	agree = add_group(trial, meter, box);
	if (!agree || !pmubox_trial_fits(trial, U64_MAX))
		cause = meter->by == PMUBOX_BY_BOX ? PMUBOX_STARVED_BY_SOCKET :
						     PMUBOX_STARVED_BY_BOX;
	else if (!pmubox_trial_fits(trial, ~box->claimed))
		cause = PMUBOX_STARVED_BY_CLAIM;
	else if (!pmubox_trial_fits(trial, ~(box->claimed | foreign)))
		cause = PMUBOX_STARVED_BY_TOOL;
	else
		return;

	meter->starved = true;
	atomic_long_inc(meter->starvations);
	pmubox_tell(box, cause);
}
