/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The parts of perf that a PMU with per-task events and samples needs. Most of
 * it stands in for perf_event_overflow(), which is not exported.
 */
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

/*
 * KVM's tracepoints have other arguments in each kernel, and no header that a module
 * can use. A probe can ignore them, unless the type of each indirect call is checked.
 */
#define PMUBOX_CAN_PROBE_KVM	(IS_ENABLED(CONFIG_TRACEPOINTS) && \
				 !IS_ENABLED(CONFIG_CFI) && !IS_ENABLED(CONFIG_CFI_CLANG))

#ifdef PMUBOX_HAVE_PMU_CPU_CONTEXT

/*
 * The built-in PMU of this CPU's kind of core, which owns the context that @ours
 * shares; or NULL if there is none. It is never freed.
 */
static inline struct pmu *pmubox_built_in_pmu(const struct pmu *ours)
{
	struct pmu *pmu = this_cpu_ptr(ours->pmu_cpu_context)->ctx.pmu;

	return pmu->module ? NULL : pmu;
}

/*
 * Leaves @pmu, which has no event, enabled on this CPU. perf calls its
 * pmu_disable and pmu_enable only at the outermost level, so now it calls neither.
 */
static inline void pmubox_hold_enabled(struct pmu *pmu)
{
	if ((*this_cpu_ptr(pmu->pmu_disable_count))++)
		pmu->pmu_enable(pmu);
}

/* The built-in driver ignores the pmu_enable that may follow without its pair. */
static inline void pmubox_release_enabled(struct pmu *pmu)
{
	(*this_cpu_ptr(pmu->pmu_disable_count))--;
}

#else

/* Later kernels leave a PMU alone that has no event. */
static inline struct pmu *pmubox_built_in_pmu(const struct pmu *ours) { return NULL; }
static inline void pmubox_hold_enabled(struct pmu *pmu) { }
static inline void pmubox_release_enabled(struct pmu *pmu) { }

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
#ifdef PMUBOX_HAVE_SAMPLE_FLAGS
	data->sample_flags |= PERF_SAMPLE_RAW;
#endif
#endif
}

/* It runs in the interrupt, even on PREEMPT_RT. */
static inline void pmubox_init_hard_irq_work(struct irq_work *work,
					     void (*run)(struct irq_work *))
{
#ifdef IRQ_WORK_INIT_HARD
	*work = IRQ_WORK_INIT_HARD(run);
#else
	init_irq_work(work, run);
	atomic_set(&work->flags, IRQ_WORK_HARD_IRQ);
#endif
}

/* Has perf act on an event's pending_wakeup and pending_kill. */
static inline void pmubox_queue_pending(struct perf_event *event)
{
#ifdef PMUBOX_HAVE_PENDING_IRQ
	irq_work_queue(&event->pending_irq);
#else
	irq_work_queue(&event->pending);
#endif
}

/* Has perf disable a running event as soon as interrupts allow. */
static inline void pmubox_disable_later(struct perf_event *event)
{
#ifdef PMUBOX_HAVE_PENDING_IRQ
	static_assert(__same_type(event->pending_disable, unsigned int));

	event->pending_disable = 1;
#else
	/* Here it is no flag, but the CPU that is to do it, or -1. */
	static_assert(__same_type(event->pending_disable, int));

	WRITE_ONCE(event->pending_disable, smp_processor_id());
#endif
#ifdef PMUBOX_HAVE_PENDING_DISABLE_IRQ
	irq_work_queue(&event->pending_disable_irq);
#else
	pmubox_queue_pending(event);
#endif
}

static inline void pmubox_output_sample(struct perf_event *event,
					struct perf_sample_data *data,
					struct pt_regs *regs)
{
	perf_overflow_handler_t handler = READ_ONCE(event->overflow_handler);

	event->pending_kill = POLL_IN;
	handler(event, data, regs);
}

/* In event_init. Only the ring buffer's own code can make poll() see a sample. */
static inline void pmubox_wake_at_each_sample(struct perf_event *event)
{
	event->attr.watermark = 0;
	event->attr.wakeup_events = 1;
}

static inline void pmubox_wake_reader(struct perf_event *event)
{
	event->pending_wakeup = 1;
	pmubox_queue_pending(event);
}

/* Wakes the reader only if it has asked for a signal. */
static inline void pmubox_signal_reader(struct perf_event *event)
{
	if ((event->parent ?: event)->fasync)
		pmubox_wake_reader(event);
}

/* Counts one off PERF_EVENT_IOC_REFRESH's limit. With none, the answer is @once. */
static inline bool pmubox_is_last_overflow(struct perf_event *event, bool once)
{
	return atomic_read(&event->event_limit) ?
	       atomic_dec_and_test(&event->event_limit) : once;
}

/* Disables the event. Its reader learns of that at pmubox_wake_reader(). */
static inline void pmubox_hang_up(struct perf_event *event)
{
	event->pending_wakeup = 0;
	event->pending_kill = POLL_HUP;
	pmubox_disable_later(event);
}

/* In frequency mode: the time from the last overflow to this one, at @now. */
static inline u64 pmubox_since_overflow(struct perf_event *event, u64 now)
{
	u64 elapsed = now - event->hw.freq_time_stamp;

	event->hw.freq_time_stamp = now;
	return elapsed;
}

#endif
