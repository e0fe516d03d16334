// SPDX-License-Identifier: GPL-2.0
#include <linux/export.h>
#include <linux/sched/clock.h>

#include "compat/times.h"

/* More than passes between our reading of the clock and BPF's. */
#define BPF_LAG_NS	(10 * NSEC_PER_USEC)

static bool samples_counts(const struct perf_event *event)
{
	return event->attr.sample_period && event->attr.sample_type & PERF_SAMPLE_READ;
}

static bool may_be_in_sample(struct perf_event *event)
{
	struct perf_event *member, *leader = event->group_leader;

	if (samples_counts(leader))
		return true;
	for_each_sibling_event(member, leader) {
		if (samples_counts(member))
			return true;
	}
	return false;
}

/*
 * perf adds the time since the stamp to both totals. The running total itself must not
 * fall: read(2) fetches it after it has dropped the lock.
 */
static void skip_time(struct pmubox_times *times, struct perf_event *event, u64 ns)
{
	event->total_time_enabled += ns;
	event->tstamp += ns;
	WRITE_ONCE(times->tstamp, times->tstamp + ns);
}

u64 pmubox_times_skip(struct pmubox_times *times, struct perf_event *event, s64 loss)
{
	loss = max_t(s64, min_t(s64, loss, pmubox_times_clock(event) - times->shown_at), 0);
	skip_time(times, event, loss);
	return loss;
}

static u64 try_skipping(struct pmubox_times *times, struct perf_event *event, u64 ns)
{
	if (!raw_spin_trylock(&event->ctx->lock))
		return 0;
	if (event->state == PERF_EVENT_STATE_ACTIVE && !may_be_in_sample(event))
		skip_time(times, event, ns);
	else
		ns = 0;
	raw_spin_unlock(&event->ctx->lock);
	return ns;
}

u64 pmubox_times_peek(struct pmubox_times *times, struct perf_event *event, u64 loss)
{
	u64 taken = 0, now = local_clock();

	if (unlikely(loss))
		taken = try_skipping(times, event, min(loss, now - min(now, times->shown_at)));
	times->shown_at = now + BPF_LAG_NS;
	times->peeked = !samples_counts(event->group_leader) && !samples_counts(event);
	return taken;
}
EXPORT_SYMBOL_GPL(pmubox_times_peek);
