// SPDX-License-Identifier: GPL-2.0
/* What perf's core calls to schedule and read events, with interrupts off. */
#include "compat/mux.h"
#include "engine/txn.h"
#include "perf/callbacks.h"
#include "perf/contend.h"
#include "perf/hotplug.h"
#include "perf/open.h"
#include "perf/report.h"
#include "perf/stray.h"

/* The kind of transaction that perf has started on a group. */
static DEFINE_PER_CPU(unsigned int, txn_flags);

static void pmu_disable(struct pmu *pmu)
{
	pmubox_migration_disable(&to_pmubox_pmu(pmu)->migration);
	pmubox_txn_begin();
}

static void pmu_enable(struct pmu *pmu)
{
	pmubox_strays_enable();
	pmubox_txn_end();
}

static void start_txn(struct pmu *pmu, unsigned int flags)
{
	__this_cpu_write(txn_flags, flags);
	if (flags & PERF_PMU_TXN_ADD)
		pmubox_txn_begin();
	else
		pmubox_reading_group(true);
}

static void cancel_txn(struct pmu *pmu)
{
	if (__this_cpu_read(txn_flags) & PERF_PMU_TXN_ADD)
		pmubox_txn_end();
	else
		pmubox_reading_group(false);
}

/* Each add has checked that it fits, so there is nothing left to refuse. */
static int commit_txn(struct pmu *pmu)
{
	cancel_txn(pmu);
	return 0;
}

/*
 * perf stops a counting event only to throttle the sampling one that leads it,
 * and lets its running time go on. So the count goes on too.
 */
static void event_start(struct perf_event *event, int flags)
{
	event->hw.state = 0;
}

static void event_stop(struct perf_event *event, int flags)
{
	event->hw.state = PERF_HES_STOPPED;
}

static bool is_fellow(const struct perf_event *event, const struct perf_event *member)
{
	return member->pmu == event->pmu && to_perf_state(member)->scheduled;
}

/* Returns the first of our events in its group, or NULL if this is that one. */
static noinline struct pmubox_event *join_group(struct pmubox_perf_event *state)
{
	struct perf_event *first = state->perf->group_leader, *member;
	bool speaks;

	if (is_fellow(state->perf, first))
		return &to_perf_state(first)->event;
	for_each_sibling_event(member, state->perf->group_leader) {
		first = member;
		if (member == state->perf || is_fellow(state->perf, member))
			break;
	}

	speaks = first == state->perf && pmubox_has_software_leader(first);
	if (speaks && !state->speaks_for_group) {
		state->leader->lost_ns = state->event.lost_ns;
		pmubox_times_seen(&state->leader->times, state->perf->group_leader);
	}
	state->speaks_for_group = speaks;
	return first == state->perf ? NULL : &to_perf_state(first)->event;
}

/* perf calls add and del between pmu_disable and pmu_enable. */
static int event_add(struct perf_event *event, int flags)
{
	struct pmubox_perf_event *state = to_perf_state(event);
	struct perf_event *leader = event->group_leader;
	struct pmubox_event *group = NULL;

	if (unlikely(!state))
		return 0;
	if (unlikely(pmubox_has_strayed(state))) {
		pmubox_stray_add(state);
		return 0;
	}
	if (leader != event)
		group = join_group(state);
	if (unlikely(!pmubox_txn_add(&state->event, group, leader->attr.pinned)) &&
	    !(pmubox_contend(state) && pmubox_txn_add(&state->event, group, leader->attr.pinned)))
		return -EAGAIN;

	state->scheduled = true;
	pmubox_times_start(&state->shown.times, event);
	event->hw.state = 0;
	return 0;
}

static void event_del(struct perf_event *event, int flags)
{
	struct pmubox_perf_event *state = to_perf_state(event);

	pmubox_migration_del(&to_pmubox_pmu(event->pmu)->migration);
	if (unlikely(!state))
		return;
	state->scheduled = false;
	/* If this is for good, its siblings become flexible, which only an add tells us. */
	if (unlikely(event->attr.pinned) && event->nr_siblings)
		pmubox_mux_rotate_by(event->pmu, ktime_get());
	if (unlikely(state->stray)) {
		pmubox_stray_del(state);
	} else if (likely(!READ_ONCE(to_pmubox_pmu(event->pmu)->mover)) || !pmubox_park(state)) {
		pmubox_txn_remove(&state->event);
		pmubox_report_del(state);
	}
}

static void event_read(struct perf_event *event)
{
	if (unlikely(to_perf_state(event)->stray))
		pmubox_stray_read(to_perf_state(event));
	else
		pmubox_report_read(event);
}

void pmubox_set_callbacks(struct pmu *pmu)
{
	pmu->event_init = pmubox_perf_event_init;
	pmu->pmu_disable = pmu_disable;
	pmu->pmu_enable = pmu_enable;
	pmu->start_txn = start_txn;
	pmu->commit_txn = commit_txn;
	pmu->cancel_txn = cancel_txn;
	pmu->add = event_add;
	pmu->del = event_del;
	pmu->start = event_start;
	pmu->stop = event_stop;
	pmu->read = event_read;
}
