// SPDX-License-Identifier: GPL-2.0
/*
 * Time whose counts were dropped. It comes off the running time, so that tools
 * show less than 100% and scale the count.
 *
 * The clocks of tasks and cgroups stand still at times, but never while their
 * event is on a CPU. So a span of local_clock() suits every kind of event. A
 * child has times of its own, which perf adds to its parent's.
 */
#include "core/loss.h"

void core_lose_time(struct core_cpu *cpu, struct core_event *ev, u64 since, u64 now)
{
	u64 ns = max_t(s64, now - since, 0);

	ev->loss.ns += ns;
	if (pmubox_foreign_leader(ev->event) && core_heads_group(cpu, ev))
		ev->leader_loss.ns += ns;
	/* The set whose turn it is was not active meanwhile. */
	if (ev->turns.since)
		ev->turns.since = min(ev->turns.since + ns, now);
}

static void take_off(struct core_loss *loss, struct perf_event *event)
{
	if (unlikely(loss->ns)) {
		pmubox_times_allow_swap(&loss->times, event);
		loss->ns -= pmubox_times_take_off(&loss->times, event, loss->ns);
	}
	pmubox_times_seen(&loss->times, event);
}

/* Under the context's lock, when perf has brought the times up to date. */
void core_report_loss(struct core_event *ev)
{
	struct perf_event *leader = pmubox_foreign_leader(ev->event);

	take_off(&ev->loss, ev->event);
	if (leader)
		take_off(&ev->leader_loss, leader);
}

void core_report_loss_at_read(struct core_event *ev)
{
	if (pmubox_times_are_locked(&ev->loss.times, ev->event))
		core_report_loss(ev);
	else
		ev->loss.ns -= pmubox_times_peek(&ev->loss.times, ev->event, ev->loss.ns);
}

/* In the del callback, after which perf adds the last of the running time. */
void core_report_loss_later(struct core_cpu *cpu, struct core_event *ev)
{
	if (unlikely(ev->loss.ns || ev->leader_loss.ns))
		list_move_tail(&ev->leaving, &cpu->leaving);
}

/* In the pmu_enable that follows, when perf has done so and still has the lock. */
void core_report_leavers(struct core_cpu *cpu)
{
	struct core_event *ev, *next;

	list_for_each_entry_safe(ev, next, &cpu->leaving, leaving) {
		list_del_init(&ev->leaving);
		core_report_loss(ev);
		perf_event_update_userpage(ev->event);
	}
}
