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
static bool times_are_locked(const struct perf_event *event,
			     const struct pmubox_event *state)
{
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

static __always_inline void report(struct perf_event *event,
				   struct pmubox_event *state, bool locked)
{
	const struct pmubox_meter *meter = &state->meter;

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

	report(state->event, state, !state->unparking);
}

/*
 * While perf reads a group: when its first member brought them all up to date,
 * or NOT_YET. Otherwise 0.
 */
static DEFINE_PER_CPU(u64, group_read_at);
#define NOT_YET	1

void pmubox_reading_group(bool reading)
{
	__this_cpu_write(group_read_at, reading ? NOT_YET : 0);
}

static void read_group(struct pmubox_meter *meter, u64 clock)
{
	u64 read_at = __this_cpu_read(group_read_at);

	if (meter->settled_at == read_at)
		return;
	pmubox_group_settle(meter, pmubox_die_tick_at(meter->die, clock));
	if (read_at)
		__this_cpu_write(group_read_at, meter->settled_at);
}

void pmubox_read(struct perf_event *event)
{
	struct pmubox_event *state = to_pmubox_event(event);
	struct pmubox_meter *meter = &state->meter;
	struct pmubox_die *die = meter->die;
	bool locked;
	u64 clock;

	if ((in_nmi() && !meter->nmi_safe) || !pmubox_die_trylock(die))
		return;

	if (meter->active) {
		locked = times_are_locked(event, state);
		/* To move the time stamp, perf has just read the clock. */
		clock = locked ? pmubox_context_clock(event->ctx) : local_clock();
		if (list_empty(&meter->group))
			pmubox_read_alone(meter, clock);
		else
			read_group(meter, clock);
		report(event, state, locked);
	}
	pmubox_die_unlock(die);
}
