/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of perf that a PMU with per-task events and samples needs. */
#ifndef PMUBOX_COMPAT_SAMPLING_H
#define PMUBOX_COMPAT_SAMPLING_H

#include <linux/irq_work.h>
#include <linux/perf_event.h>

#if defined(PERF_PMU_CAP_HETEROGENEOUS_CPUS)
/* Without it, there can be only one PMU in perf_hw_context. */
#define PMUBOX_CORE_PMU_CAPS	PERF_PMU_CAP_HETEROGENEOUS_CPUS
#elif defined(PERF_PMU_CAP_MEDIATED_VPMU)
/* Our events must leave the counters when KVM hands them to a guest. */
#define PMUBOX_CORE_PMU_CAPS	PERF_PMU_CAP_MEDIATED_VPMU
#else
#define PMUBOX_CORE_PMU_CAPS	0
#endif

/* Whether a task's context points for life at the PMU of its first event. */
#ifdef PMUBOX_HAVE_PMU_CPU_CONTEXT
#define PMUBOX_TASKS_KEEP_PMU	true
#else
#define PMUBOX_TASKS_KEEP_PMU	false
#endif

static inline void pmubox_save_raw_data(struct perf_sample_data *data,
					struct perf_event *event,
					struct perf_raw_record *raw)
{
#if defined(PMUBOX_HAVE_SAVE_RAW_EVENT)
	perf_sample_save_raw_data(data, event, raw);
#elif defined(PMUBOX_HAVE_SAVE_RAW)
	perf_sample_save_raw_data(data, raw);
#else
	data->raw = raw;
	data->sample_flags |= PERF_SAMPLE_RAW;
#endif
}

/* Has perf disable a running event as soon as interrupts allow. */
static inline void pmubox_disable_later(struct perf_event *event)
{
	event->pending_disable = 1;
#ifdef PMUBOX_HAVE_PENDING_DISABLE_IRQ
	irq_work_queue(&event->pending_disable_irq);
#else
	irq_work_queue(&event->pending_irq);
#endif
}

#endif
