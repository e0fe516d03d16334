// SPDX-License-Identifier: GPL-2.0
/*
 * Time whose counts were dropped. It comes off the running time, so that tools
 * show less than 100% and scale the count.
 *
 * The clocks of tasks and cgroups stand still at times, but never while their
 * event is on a CPU. So a span of local_clock() suits every kind of event. A
 * child has times of its own, which perf adds to its parent's.
 *
 * A task's time on a core of another kind comes off in the same way.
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

static void take_off(struct core_loss *loss, struct perf_event *event, bool all)
{
	struct pmubox_times *times = &loss->times;

	if (all) {
		pmubox_times_allow_swap(times, event);
		pmubox_times_take_off(times, event, pmubox_times_clock(event) - times->shown_at);
	} else if (unlikely(loss->ns)) {
		pmubox_times_allow_swap(times, event);
		loss->ns -= pmubox_times_take_off(times, event, loss->ns);
	}
	pmubox_times_seen(times, event);
}

/* Under the context's lock, when perf has brought the times up to date. */
static void report_loss(struct core_event *ev)
{
	struct perf_event *leader = pmubox_foreign_leader(ev->event);

	take_off(&ev->loss, ev->event, ev->timeless);
	if (leader)
		take_off(&ev->leader_loss, leader, ev->timeless);
}

void core_report_loss_at_read(struct core_event *ev)
{
	if (pmubox_times_are_locked(&ev->loss.times, ev->event))
		report_loss(ev);
	else if (ev->timeless)
		pmubox_times_peek(&ev->loss.times, ev->event, U64_MAX);
	else
		ev->loss.ns -= pmubox_times_peek(&ev->loss.times, ev->event, ev->loss.ns);
}

/* In the del callback, after which perf adds the last of the running time. */
void core_report_loss_later(struct core_cpu *cpu, struct core_event *ev)
{
	if (ev->timeless || unlikely(ev->loss.ns || ev->leader_loss.ns))
		list_move_tail(&ev->leaving, &cpu->leaving);
}

/* When perf has done so: in the next add callback at the latest. */
void core_settle_loss(struct core_event *ev)
{
	list_del_init(&ev->leaving);
	report_loss(ev);
	ev->timeless = false;
	perf_event_update_userpage(ev->event);
}

/* In the pmu_enable that follows del, when perf still has the lock. */
void core_report_leavers(struct core_cpu *cpu)
{
	struct core_event *ev, *next;

	list_for_each_entry_safe(ev, next, &cpu->leaving, leaving)
		core_settle_loss(ev);
}
