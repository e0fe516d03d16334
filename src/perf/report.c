// SPDX-License-Identifier: GPL-2.0
/*
 * Handing a meter's results to perf. Time that was dropped comes off the
 * event's running time, so that tools show less than 100% and scale the count.
 */
#include "compat/perf.h"
#include "perf/pmu.h"

/* Allows for the gap between perf's reading of the clock and ours. */
#define CLOCK_SLACK_NS	NSEC_PER_MSEC

/*
 * The running time may be changed only under the context's lock, and perf does
 * not say whether its caller has that. read(2) has it, and has just moved the
 * event's time stamp. A sample or a BPF program has done neither. If another
 * CPU has done both, its next step is to wait for the die's lock, which we hold.
 */
static bool times_are_locked(const struct pmubox_event *state)
{
	const struct perf_event *event = state->event;

	return READ_ONCE(event->tstamp) != READ_ONCE(state->tstamp) &&
	       raw_spin_is_locked(&event->ctx->lock) && !in_nmi();
}

/* The running time never goes back, so some of the loss may have to wait. */
static void take_off_lost_time(struct pmubox_event *state)
{
	struct perf_event *event = state->event;
	s64 since_peek = state->meter.die->now - state->peeked_at;
	s64 loss = state->meter.lost_ns - state->lost_ns;

	loss = min_t(s64, loss, event->total_time_running - state->running);
	loss = min_t(s64, loss, since_peek - CLOCK_SLACK_NS);
	if (loss > 0) {
		event->total_time_running -= loss;
		state->lost_ns += loss;
	}
}

static __always_inline void report(struct pmubox_event *state, bool locked)
{
	const struct pmubox_meter *meter = &state->meter;
	struct perf_event *event = state->event;

	local64_add(meter->count - state->count, &event->count);
	state->count = meter->count;

	if (!locked) {
		state->peeked_at = meter->die->now;
		return;
	}
	if (unlikely(meter->lost_ns != state->lost_ns))
		take_off_lost_time(state);
	state->running = event->total_time_running;
	WRITE_ONCE(state->tstamp, event->tstamp);
}

/* perf stops an event under the context's lock; the end of a move does not. */
void pmubox_report_stop(struct pmubox_meter *meter)
{
	struct pmubox_event *state = container_of(meter, struct pmubox_event,
						  meter);

	report(state, !state->unparking);
}

u64 pmubox_read(struct perf_event *event, u64 fresh)
{
	struct pmubox_event *state = to_pmubox_event(event);
	struct pmubox_meter *meter = &state->meter;
	bool locked;

	if ((in_nmi() && !meter->nmi_safe) || !pmubox_die_trylock(meter->die))
		return fresh;

	if (meter->active) {
		locked = times_are_locked(state);
		/* To move the time stamp, perf has just read the clock. */
		if (meter->settled_at != fresh)
			pmubox_meter_read(meter, locked ?
					  pmubox_context_clock(event->ctx) :
					  local_clock());
		report(state, locked);
		fresh = meter->settled_at;
	}
	pmubox_die_unlock(meter->die);
	return fresh;
}
