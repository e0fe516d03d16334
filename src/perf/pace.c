// SPDX-License-Identifier: GPL-2.0
/*
 * perf multiplexes, and this sets its pace. Most of a rotation's cost is perf's own,
 * so only fewer rotations make it cheap. Each box PMU gets a pace of its own. The
 * boxes then drift apart, so that some of them always count each event, and their
 * sum is better than if all rotated together at every tick.
 */
#include <linux/hash.h>

#include "compat/mux.h"
#include "perf/pace.h"

/* Each event gets this many turns in a run, and between two reads. */
#define ROUNDS		4
/* On average, this many of a type's boxes rotate at each tick. */
#define BOXES_PER_TICK	6
/* A tick, in the fractions that the intervals are kept in. */
#define ONE		256

static u64 ticks_until_next(struct pmubox_perf_event *state, u64 tick, u64 now)
{
	const struct pmubox_box *box = state->event.refused->box;
	struct pmubox_pace *pace = &state->part->pace;
	u64 unread = now - min(pace->read_at, now);
	u64 horizon = min(now - pace->changed_at, max(pace->read_gap, unread));
	u64 rotations = ROUNDS * max(atomic_read(&state->part->events), 1);
	u64 ticks = min_t(u64, div64_u64(horizon, tick / ONE * rotations),
			  READ_ONCE(box->set->num_open) * ONE / BOXES_PER_TICK);

	/* From 0.75 to 1.25 times that. Whole ticks let the boxes share interrupts. */
	ticks = ticks * (ONE * 3 / 4 + hash_32(box->place.id + 1, 7)) / ONE;
	ticks = max_t(u64, ticks, ONE) + pace->carry;
	pace->carry = ticks % ONE;
	return ticks / ONE;
}

void pmubox_set_pace(struct pmubox_perf_event *state, bool hurry)
{
	struct pmu *pmu = state->perf->pmu;
	u64 tick = pmubox_mux_tick(pmu), ticks = 1;
	u64 now = pmubox_times_clock(state->perf);
	bool rotating = pmubox_mux_is_rotating(pmu);
	struct pmubox_pace *pace = &state->part->pace;

	/* If perf is not rotating, somebody has enabled an event, and a new run begins. */
	if (hurry || !rotating || !pace->changed_at)
		*pace = (struct pmubox_pace) { .changed_at = now };
	else if (now == pace->set_at)
		return;	/* for another event of this rotation */
	else if (!to_pmubox_pmu(pmu)->is_socket && pmubox_mux_tick_is_default(pmu))
		ticks = ticks_until_next(state, tick, now);
	pace->set_at = now;

	pmubox_mux_set_interval(pmu, ticks * tick);
	if (!rotating)
		pmubox_mux_rotate_by(pmu, roundup(ktime_get_ns() + 1, tick));
	else if (state->event.standby)
		pmubox_mux_rotate_by(pmu, KTIME_MAX);
}
