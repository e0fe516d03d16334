/* SPDX-License-Identifier: GPL-2.0 */
/*
 * perf_pmu_unregister() frees two things that may still be in use after a PMU's
 * last event: its multiplexing timers, and its contexts.
 */
#ifndef PMUBOX_COMPAT_UNREGISTER_H
#define PMUBOX_COMPAT_UNREGISTER_H

#include <linux/delay.h>
#include <linux/device.h>
#include <linux/perf_event.h>
#include <linux/sched/signal.h>

#ifdef PMUBOX_HAVE_PMU_CPU_CONTEXT

/* PMUs with per-task events share their contexts, which are never freed. */
static inline struct perf_cpu_context *pmubox_cpu_context(struct pmu *pmu,
							  unsigned int cpu)
{
	return pmu->task_ctx_nr == perf_invalid_context ?
	       per_cpu_ptr(pmu->pmu_cpu_context, cpu) : NULL;
}

static inline bool pmubox_used_on_cpu(struct pmu *pmu, unsigned int cpu)
{
	struct perf_cpu_context *context = pmubox_cpu_context(pmu, cpu);

	return context && refcount_read(&context->ctx.refcount) > 1;
}

/* A task's event has pinned the module for good. */
static inline bool pmubox_used_by_task(struct pmu *pmu, struct task_struct *task)
{
	return false;
}

#else

/* Where the PMU points to its contexts, it keeps a reference of its own. */
#ifdef PMUBOX_HAVE_CPC_POINTERS
#define PMUBOX_IDLE_REFERENCES	1
#else
#define PMUBOX_IDLE_REFERENCES	0
#endif

static inline struct perf_cpu_pmu_context *pmubox_cpu_context(struct pmu *pmu,
							      unsigned int cpu)
{
#ifdef PMUBOX_HAVE_CPC_POINTERS
	/* Some kernels put __percpu on the wrong pointer. */
	struct perf_cpu_pmu_context * __percpu *contexts =
		(void __percpu __force *)pmu->cpu_pmu_context;

	return *per_cpu_ptr(contexts, cpu);
#else
	return per_cpu_ptr(pmu->cpu_pmu_context, cpu);
#endif
}

static inline bool pmubox_used_on_cpu(struct pmu *pmu, unsigned int cpu)
{
	return atomic_read(&pmubox_cpu_context(pmu, cpu)->epc.refcount) >
	       PMUBOX_IDLE_REFERENCES;
}

/* Under RCU. */
static inline bool pmubox_used_by_task(struct pmu *pmu, struct task_struct *task)
{
	struct perf_event_context *ctx = READ_ONCE(task->perf_event_ctxp);
	struct perf_event_pmu_context *part;
	bool used = false;

	if (!ctx)
		return false;
	raw_spin_lock_irq(&ctx->lock);
	list_for_each_entry(part, &ctx->pmu_ctx_list, pmu_ctx_entry)
		used |= part->pmu == pmu;
	raw_spin_unlock_irq(&ctx->lock);
	return used;
}

#endif

/*
 * For a PMU with no events of its own. A software event that was grouped with
 * one stays in the PMU's context, but holds no reference to our module.
 */
static inline bool pmubox_pmu_has_guests(struct pmu *pmu)
{
	struct task_struct *process, *task;
	bool used = false;
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		used |= pmubox_used_on_cpu(pmu, cpu);
	if (pmu->task_ctx_nr == perf_invalid_context)
		return used;

	rcu_read_lock();
	for_each_process_thread(process, task)
		used |= pmubox_used_by_task(pmu, task);
	rcu_read_unlock();
	return used;
}

/* For a PMU with no events of its own. Waits for its guests to leave. */
static inline void pmubox_pmu_unregister(struct pmu *pmu)
{
	const struct attribute interval = { .name = "perf_event_mux_interval_ms" };
	unsigned int cpu;

	if (pmubox_pmu_has_guests(pmu))
		dev_warn(pmu->dev,
			 "unloading waits for a software event that was grouped with one of ours; close it\n");
	while (pmubox_pmu_has_guests(pmu))
		msleep(100);

	/* A write to that file starts the timers too. */
	sysfs_remove_file(&pmu->dev->kobj, &interval);
	for_each_possible_cpu(cpu) {
		if (pmubox_cpu_context(pmu, cpu))
			hrtimer_cancel(&pmubox_cpu_context(pmu, cpu)->hrtimer);
	}
	perf_pmu_unregister(pmu);
}

#endif
