// SPDX-License-Identifier: GPL-2.0
/* perf's side of taking turns: what it is told of an event that finds no room. */
#include <linux/slab.h>

#include "compat/mux.h"
#include "engine/txn.h"
#include "perf/contend.h"
#include "perf/pace.h"
#include "perf/report.h"

static bool is_here(const struct pmubox_event *event)
{
	const struct pmubox_perf_event *state = container_of(event, struct pmubox_perf_event,
							     event);

	return PMUBOX_CAN_STEER_MUX && READ_ONCE(state->perf->oncpu) == smp_processor_id() &&
	       state->scheduled;
}

/* At the end of a move, perf's last reading is that of the move's start. */
static u64 clock(const struct pmubox_event *event)
{
	const struct pmubox_perf_event *state = container_of(event, struct pmubox_perf_event,
							     event);

	return unlikely(state->unparking) ? local_clock() : pmubox_times_clock(state->perf);
}

static void reschedule(struct pmubox_event *event)
{
	struct pmubox_perf_event *state = container_of(event, struct pmubox_perf_event, event);

	pmubox_mux_rotate_by(state->perf->pmu, ktime_get());
}

static void free_state(struct pmubox_event *event)
{
	kfree(container_of(event, struct pmubox_perf_event, event));
}

const struct pmubox_event_ops pmubox_perf_event_ops = {
	.stopped = pmubox_report_stop,
	.is_here = is_here,
	.clock = clock,
	.reschedule = reschedule,
	.free = free_state,
};

struct group {
	struct pmubox_event *members;
	unsigned int count;
	bool may_stand_by;
};

/* Time on standby comes off only for read(2), and only for our own events. */
static void gather(struct group *group, struct perf_event *member, const struct pmu *pmu)
{
	struct pmubox_perf_event *state = member->pmu == pmu ? to_perf_state(member) : NULL;

	if (!state || state->stray) {
		group->may_stand_by = false;
		return;
	}
	group->count++;
	if (member->state <= PERF_EVENT_STATE_OFF)
		return;
	if (state->sampled)
		group->may_stand_by = false;
	state->event.next_peer = group->members;
	group->members = &state->event;
}

bool pmubox_contend(struct pmubox_perf_event *state)
{
	struct perf_event *member, *leader = state->perf->group_leader;
	struct group group = {
		.may_stand_by = PMUBOX_CAN_STEER_MUX && !leader->attr.pinned &&
				!leader->attr.exclusive,
	};
	unsigned int verdict;

	gather(&group, leader, state->perf->pmu);
	for_each_sibling_event(member, leader)
		gather(&group, member, state->perf->pmu);

	verdict = pmubox_txn_contend(&state->event, group.members, group.may_stand_by &&
				     atomic_read(&state->part->events) > group.count);
	if (!leader->attr.pinned && !(verdict & PMUBOX_ROOM_MADE))
		pmubox_set_pace(state, verdict);
	return verdict & (PMUBOX_ROOM_MADE | PMUBOX_STANDS_BY);
}
