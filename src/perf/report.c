// SPDX-License-Identifier: GPL-2.0
/*
 * Handing an event's results to perf. Time that was dropped comes off its running
 * time, so that tools show less than 100% and scale the count.
 */
#include "engine/txn.h"
#include "perf/pace.h"
#include "perf/report.h"

/*
 * Our clock and perf's differ a little, so an event that has not counted loses all of
 * its time. A sample has shown the running time as it then was, so some loss may have
 * to wait.
 */
static noinline void take_off(const struct pmubox_perf_event *state, struct perf_event *perf,
			      struct pmubox_shown *shown)
{
	const struct pmubox_event *event = &state->event;
	s64 unseen = pmubox_unseen_time(state, event->domain->now);
	s64 loss = event->lost_ns - shown->lost_ns;

	if (!event->counted && loss <= unseen) {
		pmubox_times_take_off(&shown->times, perf, unseen);
		shown->lost_ns = event->lost_ns;
	} else {
		shown->lost_ns += pmubox_times_take_off(&shown->times, perf, min(loss, unseen));
	}
}

static noinline void report_to_leader(struct pmubox_perf_event *state)
{
	struct perf_event *leader = pmubox_foreign_leader(state->perf);

	if (!leader)
		return;
	if (state->event.lost_ns != state->leader->lost_ns)
		take_off(state, leader, state->leader);
	pmubox_times_add(leader, state->event.overrun_ns);
	pmubox_times_seen(&state->leader->times, leader);
}

static __always_inline void report(struct perf_event *perf,
				   struct pmubox_perf_event *state, bool locked)
{
	struct pmubox_event *event = &state->event;

	local64_add(event->count - local64_read(&perf->hw.prev_count), &perf->count);
	local64_set(&perf->hw.prev_count, event->count);

	if (!locked) {
		state->peeked_at = event->domain->now;
		return;
	}
	if (unlikely(event->lost_ns != state->shown.lost_ns))
		take_off(state, perf, &state->shown);
	if (unlikely(state->speaks_for_group))
		report_to_leader(state);
	if (unlikely(event->overrun_ns)) {
		pmubox_times_add(perf, event->overrun_ns);
		event->overrun_ns = 0;
	}
	event->counted = false;
	pmubox_times_seen(&state->shown.times, perf);
}

/*
 * read(2) fetches the times after it has dropped perf's lock. It could see lost time that
 * perf books after del, before the commit takes it off. So what is known is never booked.
 * A nanosecond stays, for take_off() to deal with an event that has not counted at all.
 */
void __pmubox_report_del(struct pmubox_perf_event *state)
{
	struct pmubox_event *event = &state->event;
	s64 loss;

	pmubox_domain_lock(event->domain);
	loss = min_t(s64, event->lost_ns - state->shown.lost_ns - 1,
		     pmubox_unseen_time(state, event->domain->now));
	state->shown.lost_ns += pmubox_times_skip(&state->shown.times, state->perf, loss);
	pmubox_domain_unlock(event->domain);
}

/* perf stops an event under the context's lock; the end of a move does not. */
void pmubox_report_stop(struct pmubox_event *event)
{
	struct pmubox_perf_event *state = container_of(event, struct pmubox_perf_event, event);

	report(state->perf, state, !state->unparking);
}

void pmubox_report_read(struct perf_event *perf)
{
	struct pmubox_perf_event *state = to_perf_state(perf);
	struct pmubox_event *event = &state->event;
	struct pmubox_shown *shown = &state->shown;
	bool locked;

	/* A sample or BPF may have come between two register accesses of the in-tree driver. */
	if (unlikely(pmubox_beside) && !pmubox_times_are_locked(&shown->times, perf) &&
	    pmubox_neighbour_is_changing())
		return;
	if (!pmubox_read_begin(event))
		return;
	if (event->active || event->standby) {
		locked = pmubox_times_are_locked(&shown->times, perf);
		/* To move the time stamp, perf has just read the clock. */
		pmubox_read(event, locked ? pmubox_times_clock(perf) : local_clock());
		report(perf, state, locked);
		pmubox_note_read(&state->part->pace, event->domain->now);
		if (unlikely(!locked)) {
			/* BPF's reading of the clock must soon follow the peek. */
			pmubox_sync(event->domain);
			shown->lost_ns += pmubox_times_peek(&shown->times, perf,
							    event->lost_ns - shown->lost_ns);
			state->sampled = true;
		}
	}
	pmubox_read_end(event);
}
