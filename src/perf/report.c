// SPDX-License-Identifier: GPL-2.0
/*
 * Handing an event's results to perf. Time that was dropped comes off its running
 * time, so that tools show less than 100% and scale the count.
 */
#include "engine/txn.h"
#include "perf/report.h"

/* A sample has shown the running time as it then was, so some loss may have to wait. */
static void take_off_lost_time(struct pmubox_perf_event *state)
{
	s64 loss = min_t(s64, state->event.lost_ns - state->lost_ns,
			 pmubox_unseen_time(state, state->event.domain->now));

	state->lost_ns += pmubox_times_take_off(&state->times, state->perf, loss);
}

static __always_inline void report(struct perf_event *perf,
				   struct pmubox_perf_event *state, bool locked)
{
	const struct pmubox_event *event = &state->event;

	local64_add(event->count - state->count, &perf->count);
	state->count = event->count;

	if (!locked) {
		state->peeked_at = event->domain->now;
		return;
	}
	if (unlikely(event->lost_ns != state->lost_ns))
		take_off_lost_time(state);
	pmubox_times_seen(&state->times, perf);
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
	bool locked;

	if (!pmubox_read_begin(event))
		return;
	if (event->active) {
		locked = pmubox_times_are_locked(&state->times, perf);
		/* To move the time stamp, perf has just read the clock. */
		pmubox_read(event, locked ? pmubox_times_clock(perf) : local_clock());
		report(perf, state, locked);
	}
	pmubox_read_end(event);
}
