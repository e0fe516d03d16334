// SPDX-License-Identifier: GPL-2.0
/* What perf's core calls to schedule and read events, with interrupts off. */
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
	if (leader != event && leader->pmu == event->pmu && !to_perf_state(leader)->stray)
		group = &to_perf_state(leader)->event;
	if (unlikely(!pmubox_txn_add(&state->event, group, leader->attr.pinned)) &&
	    !(pmubox_contend(state) && pmubox_txn_add(&state->event, group, leader->attr.pinned)))
		return -EAGAIN;

	state->scheduled = true;
	pmubox_times_start(&state->times, event);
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
	if (unlikely(state->stray))
		pmubox_stray_del(state);
	else if (likely(!READ_ONCE(to_pmubox_pmu(event->pmu)->mover)) || !pmubox_park(state))
		pmubox_txn_remove(&state->event);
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
