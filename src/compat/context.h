/* SPDX-License-Identifier: GPL-2.0 */
/* Where perf keeps a PMU's state for one CPU. Its type depends on the kernel. */
#ifndef PMUBOX_COMPAT_CONTEXT_H
#define PMUBOX_COMPAT_CONTEXT_H

#include <linux/perf_event.h>

#ifdef PMUBOX_HAVE_PMU_CPU_CONTEXT

#define pmubox_events_of(context)	(&(context)->ctx)

/* PMUs with per-task events share their contexts, which are never freed. */
static inline struct perf_cpu_context *pmubox_cpu_context(struct pmu *pmu, unsigned int cpu)
{
	return pmu->task_ctx_nr == perf_invalid_context ?
	       per_cpu_ptr(pmu->pmu_cpu_context, cpu) : NULL;
}

/* What lists the events of a PMU that has none for tasks. */
static inline struct perf_event_context *pmubox_event_context(struct pmu *pmu, unsigned int cpu)
{
	return &pmubox_cpu_context(pmu, cpu)->ctx;
}

#else

#define pmubox_events_of(context)	(&(context)->epc)

static inline struct perf_cpu_pmu_context *pmubox_cpu_context(struct pmu *pmu, unsigned int cpu)
{
#ifdef PMUBOX_HAVE_CPC_POINTERS
	/* Some kernels put __percpu on the wrong pointer. */
	struct perf_cpu_pmu_context * __percpu *contexts =
		(void __percpu __force *)pmu->cpu_pmu_context;
	static_assert(sizeof(*pmu->cpu_pmu_context) == sizeof(void *));

	return *per_cpu_ptr(contexts, cpu);
#else
	return per_cpu_ptr(pmu->cpu_pmu_context, cpu);
#endif
}

/* The same, which all PMUs share; or NULL if this one has no event there. */
static inline struct perf_event_context *pmubox_event_context(struct pmu *pmu, unsigned int cpu)
{
	return READ_ONCE(pmubox_cpu_context(pmu, cpu)->epc.ctx);
}

#endif

/* How deeply this CPU has called pmu_disable. */
static inline int pmubox_disable_count(struct pmu *pmu)
{
#ifdef PMUBOX_HAVE_CPC_DISABLE_COUNT
	return pmubox_cpu_context(pmu, smp_processor_id())->pmu_disable_count;
#else
	return *this_cpu_ptr(pmu->pmu_disable_count);
#endif
}

#endif
