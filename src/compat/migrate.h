/* SPDX-License-Identifier: GPL-2.0 */
/*
 * perf_pmu_migrate_context() enables every event that it moves. This notes their
 * states as it starts, and puts them back as each event arrives. Both happen in
 * the PMU's callbacks, while perf holds the mutexes that keep users out.
 */
#ifndef PMUBOX_COMPAT_MIGRATE_H
#define PMUBOX_COMPAT_MIGRATE_H

#include <linux/perf_event.h>

struct pmubox_migration {
	struct task_struct *task;
	/* Events that count nothing. The first makes sure that del is called. */
	struct perf_event *from, *to;
	struct perf_event_context *source;
	struct pmubox_noted_state *notes;
	unsigned int count, room;
	bool under_way;
	bool noted;
	int cpu;
};

/*
 * Around perf_pmu_migrate_context(), on the CPU that the events leave. Some kernels,
 * such as 6.12.95, move only a few events in each call. If the end returns true, do
 * it all again.
 */
void pmubox_migration_begin(struct pmubox_migration *migration, struct pmu *pmu,
			    int from, int to);
bool pmubox_migration_end(struct pmubox_migration *migration);

/* In event_init. A marker has no pmu_private; add must take it, and do nothing. */
static inline bool pmubox_migration_init_marker(const struct pmubox_migration *migration,
						struct perf_event *event)
{
	if (likely(READ_ONCE(migration->task) != current))
		return false;
	/* So that it runs even beside an exclusive event. */
	event->event_caps |= PERF_EV_CAP_SOFTWARE;
	return true;
}

void __pmubox_migration_del(struct pmubox_migration *migration);
void __pmubox_migration_disable(struct pmubox_migration *migration);

/* In del. */
static inline void pmubox_migration_del(struct pmubox_migration *migration)
{
	if (unlikely(READ_ONCE(migration->under_way)))
		__pmubox_migration_del(migration);
}

/* In pmu_disable, which perf calls between installing an event and starting it. */
static inline void pmubox_migration_disable(struct pmubox_migration *migration)
{
	/* Pairs with pmubox_migration_begin(). */
	if (unlikely(smp_load_acquire(&migration->under_way)))
		__pmubox_migration_disable(migration);
}

#endif
