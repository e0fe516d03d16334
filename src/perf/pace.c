// SPDX-License-Identifier: GPL-2.0
/*
 * perf multiplexes, and this sets its pace. Most of a rotation's cost is perf's own,
 * so only fewer rotations make it cheap. Each box PMU gets a pace of its own. The
 * boxes then drift apart, so that some of them always count each event, and their
 * sum is better than if all rotated together at every tick.
 *
 * A socket PMU slows down only if its rotations take long. They would otherwise cost
 * much of a CPU, and blur the time for which each event has counted.
 */
#include <linux/hash.h>

#include "compat/mux.h"
#include "engine/txn.h"
#include "perf/pace.h"

/* An event of a box PMU gets this many turns in a run, and between two reads. */
#define ROUNDS		4
/* On average, this many of a type's boxes rotate at each tick. */
#define BOXES_PER_TICK	6
/* A socket PMU's interval is this many times what choosing the events takes... */
#define COST_FACTOR	96
/* ...but no more ticks than this. */
#define MOST_TICKS	12
/* A tick, in the fractions that the intervals are kept in. */
#define ONE		256

/* The longest interval that gives each event a turn in the run, and between two reads. */
static u64 fair_interval(const struct pmubox_pmu_part *part, u64 now)
{
	const struct pmubox_pace *pace = &part->pace;
	u64 unread = now - min(pace->read_at, now);
	u64 horizon = min(now - pace->changed_at, max(pace->read_gap, unread));

	return div_u64(horizon, max(atomic_read(&part->events), 1));
}

static u64 socket_ticks(const struct pmubox_pmu_part *part, u64 tick, u64 now)
{
	u64 interval = min(part->pace.cost * COST_FACTOR, fair_interval(part, now));

	return clamp_t(u64, div64_u64(interval, tick), 1, MOST_TICKS);
}

static u64 box_ticks(struct pmubox_perf_event *state, u64 tick, u64 now)
{
	const struct pmubox_box *box = state->event.refused->box;
	struct pmubox_pace *pace = &state->part->pace;
	u64 ticks = min_t(u64, div64_u64(fair_interval(state->part, now), tick / ONE * ROUNDS),
			  READ_ONCE(box->set->num_open) * ONE / BOXES_PER_TICK);

	/* From 0.75 to 1.25 times that. Whole ticks let the boxes share interrupts. */
	ticks = ticks * (ONE * 3 / 4 + hash_32(box->place.id + 1, 7)) / ONE;
	ticks = max_t(u64, ticks, ONE) + pace->carry;
	pace->carry = ticks % ONE;
	return ticks / ONE;
}

/*
 * A PMU that rotated through the other kind's turn could bring the same events to the
 * front in each of its own, and starve the rest.
 */
static u64 ticks_to_turn(const struct pmubox_perf_event *state, u64 tick, u64 now)
{
	u64 turn_ends = READ_ONCE(state->event.refused->box->set->turn_ends);

	return div64_u64(turn_ends - min(now, turn_ends), tick) + 1;
}

void pmubox_set_pace(struct pmubox_perf_event *state, unsigned int verdict)
{
	struct pmu *pmu = state->perf->pmu;
	u64 tick = pmubox_mux_tick(pmu), ticks = 1;
	u64 now = pmubox_times_clock(state->perf);
	bool is_socket = to_pmubox_pmu(pmu)->is_socket;
	bool rotating = pmubox_mux_is_rotating(pmu);
	struct pmubox_pace *pace = &state->part->pace;
	bool shut_out = verdict & PMUBOX_SHUT_OUT || (pace->shut_out && now == pace->set_at);

	if (is_socket)
		pace->cost = max_t(s64, pace->cost, local_clock() - now);
	/* If perf is not rotating, somebody has enabled an event, and a new run begins. */
	if (verdict & PMUBOX_WAITS || !rotating || !pace->changed_at)
		*pace = (struct pmubox_pace) { .changed_at = now };
	else if (now == pace->set_at)
		return;	/* for another event of this rotation */
	else if (pmubox_mux_tick_is_default(pmu))
		ticks = is_socket ? socket_ticks(state->part, tick, now) :
				    box_ticks(state, tick, now);
	if (shut_out)
		ticks = ticks_to_turn(state, tick, now);
	pace->shut_out = shut_out;
	pace->set_at = now;

	pmubox_mux_set_interval(pmu, ticks * tick);
	if (!rotating)
		pmubox_mux_rotate_by(pmu, roundup(ktime_get_ns() + 1, tick));
	else if (state->event.standby)
		pmubox_mux_rotate_by(pmu, KTIME_MAX);
}
