/* SPDX-License-Identifier: GPL-2.0 */
/* An event's times are perf's own. A PMU has no interface to say that it lost some. */
#ifndef PMUBOX_TIMES_H
#define PMUBOX_TIMES_H

#include <linux/perf_event.h>

/* What an event's times were when we last saw them. */
struct pmubox_times {
	u64 tstamp;
	u64 running;
	u64 shown_at;	/* by local_clock(); it has been running since */
	bool peeked;	/* BPF has seen more running time than @running */
};

/* This is local_clock(), as of the time stamp. It needs the context's lock. */
static inline u64 pmubox_times_clock(const struct perf_event *event)
{
#ifdef PMUBOX_HAVE_TIME_CTX
	return event->ctx->time.stamp;
#else
	return event->ctx->timestamp;
#endif
}

/* A software event whose times a read shows in place of those of @event, or NULL. */
static inline struct perf_event *pmubox_foreign_leader(const struct perf_event *event)
{
	struct perf_event *leader = event->group_leader;
	u64 format = leader->attr.read_format | event->attr.read_format;

	return leader->pmu != event->pmu && format & PERF_FORMAT_GROUP ? leader : NULL;
}

/* In the add callback. */
static inline void pmubox_times_start(struct pmubox_times *times,
				      const struct perf_event *event)
{
	WRITE_ONCE(times->tstamp, event->tstamp);
	times->shown_at = pmubox_times_clock(event);
}

/*
 * The running time may be changed only under the context's lock, and perf does
 * not say whether its caller has that. read(2) has it, and has just moved the
 * event's time stamp. A sample or a BPF program has done neither. If another CPU
 * has done both, its next step is to wait for the domain's lock, which we hold.
 */
static inline bool pmubox_times_are_locked(const struct pmubox_times *times,
					   const struct perf_event *event)
{
	return READ_ONCE(event->tstamp) != READ_ONCE(times->tstamp) &&
	       raw_spin_is_locked(&event->ctx->lock) && !in_nmi();
}

/*
 * For a read without that lock. BPF computes the times after the read, so this takes
 * up to @loss off for it, if the lock is free, and returns how much. A sample has
 * computed them before, and the next one's running time could then go back.
 */
u64 pmubox_times_peek(struct pmubox_times *times, struct perf_event *event, u64 loss);

/* The rest need that lock. In del, this keeps perf from booking up to @loss. Returns how much. */
u64 pmubox_times_skip(struct pmubox_times *times, struct perf_event *event, s64 loss);

/* Takes up to @loss off the running time, which never goes back. Returns how much. */
static inline u64 pmubox_times_take_off(const struct pmubox_times *times,
					struct perf_event *event, s64 loss)
{
	if (times->peeked)
		loss = min_t(s64, loss, pmubox_times_clock(event) - times->shown_at);
	loss = max_t(s64, min_t(s64, loss, event->total_time_running - times->running), 0);
	event->total_time_running -= loss;
	return loss;
}

static inline void pmubox_times_add(struct perf_event *event, u64 ns)
{
	event->total_time_running = min(event->total_time_running + ns, event->total_time_enabled);
}

static inline void pmubox_times_seen(struct pmubox_times *times,
				     const struct perf_event *event)
{
	times->running = event->total_time_running;
	times->peeked = false;
	pmubox_times_start(times, event);
}

/* With inherit_stat, a context switch exchanges the times of two tasks' events. */
static inline void pmubox_times_allow_swap(struct pmubox_times *times,
					   const struct perf_event *event)
{
	if (event->attr.inherit_stat)
		times->running = 0;
}

#endif
