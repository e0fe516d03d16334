// SPDX-License-Identifier: GPL-2.0
/* What perf's core calls to schedule and read events, with interrupts off. */
#include "perf/pmu.h"

/* The kind of transaction that perf has started on a group. */
static DEFINE_PER_CPU(unsigned int, txn_flags);

static void pmu_disable(struct pmu *pmu)
{
	pmubox_transaction_begin();
}

static void pmu_enable(struct pmu *pmu)
{
	pmubox_transaction_end();
}

static void start_txn(struct pmu *pmu, unsigned int flags)
{
	__this_cpu_write(txn_flags, flags);
	if (flags & PERF_PMU_TXN_ADD)
		pmubox_transaction_begin();
	else
		pmubox_reading_group(true);
}

static void cancel_txn(struct pmu *pmu)
{
	if (__this_cpu_read(txn_flags) & PERF_PMU_TXN_ADD)
		pmubox_transaction_end();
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
	struct pmubox_event *state = to_pmubox_event(event);
	struct perf_event *leader = event->group_leader;
	struct pmubox_meter *group = NULL;

	if (leader != event && leader->pmu == event->pmu)
		group = &to_pmubox_event(leader)->meter;
	if (!pmubox_meter_add(&state->meter, group))
		return -EAGAIN;

	state->scheduled = true;
	WRITE_ONCE(state->tstamp, event->tstamp);
	event->hw.state = 0;
	return 0;
}

static void event_del(struct perf_event *event, int flags)
{
	struct pmubox_event *state = to_pmubox_event(event);

	state->scheduled = false;
	if (likely(!READ_ONCE(to_pmubox_pmu(event->pmu)->mover)) ||
	    !pmubox_park(state))
		pmubox_meter_remove(&state->meter);
}

void pmubox_set_callbacks(struct pmu *pmu)
{
	pmu->event_init = pmubox_event_init;
	pmu->pmu_disable = pmu_disable;
	pmu->pmu_enable = pmu_enable;
	pmu->start_txn = start_txn;
	pmu->commit_txn = commit_txn;
	pmu->cancel_txn = cancel_txn;
	pmu->add = event_add;
	pmu->del = event_del;
	pmu->start = event_start;
	pmu->stop = event_stop;
	pmu->read = pmubox_read;
}
