/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_COMPAT_PERF_H
#define PMUBOX_COMPAT_PERF_H

#include <linux/device.h>
#include <linux/perf_event.h>

/* The bits set in the config words after config2, which no PMU of ours has. */
static inline u64 pmubox_later_configs(const struct perf_event_attr *attr)
{
	u64 bits = 0;

#ifdef PMUBOX_HAVE_CONFIG3
	bits |= attr->config3;
#endif
#ifdef PMUBOX_HAVE_CONFIG4
	bits |= attr->config4;
#endif
	return bits;
}

/* local_clock(), as of the last update of the context's time. */
static inline u64 pmubox_context_clock(const struct perf_event_context *ctx)
{
#ifdef PMUBOX_HAVE_TIME_CTX
	return ctx->time.stamp;
#else
	return ctx->timestamp;
#endif
}

/* perf's multiplexing timer, or NULL if other PMUs share it. */
static inline struct hrtimer *pmubox_mux_timer(struct pmu *pmu, unsigned int cpu)
{
#if defined(PMUBOX_HAVE_PMU_CPU_CONTEXT)
	if (pmu->task_ctx_nr != perf_invalid_context)
		return NULL;
	return &per_cpu_ptr(pmu->pmu_cpu_context, cpu)->hrtimer;
#elif defined(PMUBOX_HAVE_CPC_POINTERS)
	/* Some kernels put __percpu on the wrong pointer. */
	struct perf_cpu_pmu_context * __percpu *contexts =
		(void __percpu __force *)pmu->cpu_pmu_context;

	return &(*per_cpu_ptr(contexts, cpu))->hrtimer;
#else
	return &per_cpu_ptr(pmu->cpu_pmu_context, cpu)->hrtimer;
#endif
}

/*
 * For a PMU with no events. perf frees its multiplexing timers without stopping
 * them, and they stay queued for an interval after the last event, or after a
 * write to the file that sets that interval.
 */
static inline void pmubox_pmu_unregister(struct pmu *pmu)
{
	const struct attribute interval = { .name = "perf_event_mux_interval_ms" };
	unsigned int cpu;

	sysfs_remove_file(&pmu->dev->kobj, &interval);
	for_each_possible_cpu(cpu) {
		if (pmubox_mux_timer(pmu, cpu))
			hrtimer_cancel(pmubox_mux_timer(pmu, cpu));
	}
	perf_pmu_unregister(pmu);
}

#endif
