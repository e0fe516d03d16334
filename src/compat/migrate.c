// SPDX-License-Identifier: GPL-2.0
#define pr_fmt(fmt) "pmubox: " fmt

#include <linux/bsearch.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "compat/migrate.h"

/* By id, since an event may be closed before the move starts. */
struct pmubox_noted_state {
	u64 id;
	enum perf_event_state state;
	bool pinned;
	bool served;
};

/* Software events move too, if they were grouped with one of the PMU's. */
static bool moves(const struct perf_event *event, const struct pmu *pmu)
{
#ifdef CONFIG_CGROUP_PERF
	/* perf keeps a count of those that are enabled. */
	if (event->cgrp)
		return false;
#endif
#ifdef PMUBOX_HAVE_PMU_CPU_CONTEXT
	return true;
#else
	return event->pmu_ctx->pmu == pmu;
#endif
}

static int compare_ids(const void *left, const void *right)
{
	const struct pmubox_noted_state *a = left, *b = right;

	return (a->id > b->id) - (a->id < b->id);
}

static struct pmubox_noted_state *find_note(const struct pmubox_migration *migration, u64 id)
{
	const struct pmubox_noted_state key = { .id = id };

	return bsearch(&key, migration->notes, READ_ONCE(migration->count), sizeof(key),
		       compare_ids);
}

static void note_states(struct pmubox_migration *migration)
{
	struct perf_event_context *ctx = migration->from->ctx;
	const struct pmu *pmu = migration->from->pmu;
	unsigned int count = migration->count;
	struct pmubox_noted_state *note;
	struct perf_event *event;

	lockdep_assert_held(&ctx->lock);
	list_for_each_entry(event, &ctx->event_list, event_entry) {
		if (!moves(event, pmu))
			continue;
		note = find_note(migration, event->id);
		if (!note && count < migration->room)
			note = &migration->notes[count++];
		if (!note)
			continue;
		note->id = event->id;
		note->pinned = event->attr.pinned && event->pmu == pmu;
		/* A marker that runs would keep an exclusive event out. */
		note->state = event == migration->from ? PERF_EVENT_STATE_OFF : event->state;
	}
	sort(migration->notes, count, sizeof(*note), compare_ids, NULL);
	WRITE_ONCE(migration->count, count);
}

/*
 * The first del of the move. Some kernels take the pinned groups before the marker.
 * One that has gone without a del was not enabled, whatever the early note says.
 */
void __pmubox_migration_del(struct pmubox_migration *migration)
{
	struct pmubox_noted_state *note = migration->notes;

	if (migration->task != current || !in_task() || migration->noted)
		return;
	migration->noted = true;
	for (; note < migration->notes + migration->count; note++) {
		if (note->pinned && note->state > PERF_EVENT_STATE_OFF)
			note->state = PERF_EVENT_STATE_OFF;
	}
	note_states(migration);
}

/*
 * No time has been booked to an event that has just arrived. The list has the
 * newest first, so it need be followed only to one that was here the last time.
 */
void __pmubox_migration_disable(struct pmubox_migration *migration)
{
	struct pmubox_noted_state *note;
	struct perf_event_context *ctx;
	struct perf_event *event;

	if (smp_processor_id() != migration->cpu)
		return;
	ctx = migration->to->ctx;
	lockdep_assert_held(&ctx->lock);
	list_for_each_entry(event, &ctx->event_list, event_entry) {
		note = moves(event, migration->to->pmu) ? find_note(migration, event->id) : NULL;
		if (!note)
			continue;
		if (note->served)
			break;
		if (event->state == PERF_EVENT_STATE_INACTIVE && note->state < event->state)
			WRITE_ONCE(event->state, note->state);
		note->served = true;
	}
}

static struct perf_event *open_marker(const struct pmu *pmu, int cpu, bool disabled)
{
	struct perf_event_attr attr = {
		.type = pmu->type, .size = sizeof(attr), .pinned = 1, .disabled = disabled,
	};
	struct perf_event *marker = perf_event_create_kernel_counter(&attr, cpu, NULL, NULL, NULL);

	return IS_ERR(marker) ? NULL : marker;
}

void pmubox_migration_begin(struct pmubox_migration *migration, struct pmu *pmu,
			    int from, int to)
{
	struct perf_event_context *ctx;

	WRITE_ONCE(migration->task, current);
	migration->cpu = to;
	migration->count = 0;
	migration->noted = false;
	migration->notes = NULL;
	migration->source = NULL;
	migration->from = open_marker(pmu, from, false);
	migration->to = open_marker(pmu, to, true);
	if (migration->from && migration->to) {
		migration->room = READ_ONCE(migration->from->ctx->nr_events);
		migration->notes = kvcalloc(migration->room, sizeof(*migration->notes),
					    GFP_KERNEL);
	}
	if (!migration->notes) {
		pr_warn("perf: %s: moving its events to CPU %d enables any that were disabled\n",
			pmu->name, to);
		return;
	}

	ctx = migration->from->ctx;
	migration->source = ctx;
	raw_spin_lock_irq(&ctx->lock);
	note_states(migration);
	raw_spin_unlock_irq(&ctx->lock);
	/* Pairs with pmubox_migration_disable(). */
	smp_store_release(&migration->under_way, true);
}

static void nothing(void *unused)
{
}

/* Whether it has moved some of the noted events, and left others. */
static bool stopped_short(const struct pmubox_migration *migration)
{
	struct perf_event_context *ctx = migration->source;
	unsigned int left = 0, noted = 0;
	struct perf_event *event;

	raw_spin_lock_irq(&ctx->lock);
	list_for_each_entry(event, &ctx->event_list, event_entry) {
		if (event == migration->from || !moves(event, migration->from->pmu))
			continue;
		left++;
		noted += !!find_note(migration, event->id);
	}
	raw_spin_unlock_irq(&ctx->lock);
	/* One of the notes is the marker's. */
	return left && noted + 1 < migration->count;
}

bool pmubox_migration_end(struct pmubox_migration *migration)
{
	bool again = migration->source && stopped_short(migration);

	WRITE_ONCE(migration->under_way, false);
	/* Waits for a callback that has seen it set. */
	smp_call_function_single(migration->cpu, nothing, NULL, true);

	if (migration->from)
		perf_event_release_kernel(migration->from);
	if (migration->to)
		perf_event_release_kernel(migration->to);
	kvfree(migration->notes);
	WRITE_ONCE(migration->task, NULL);
	return again;
}
