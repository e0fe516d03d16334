// SPDX-License-Identifier: GPL-2.0
#include "compat/context.h"
#include "compat/mux.h"

#ifdef PMUBOX_HAVE_ROTATE_NECESSARY

bool pmubox_mux_is_rotating(struct pmu *pmu)
{
	__auto_type context = pmubox_cpu_context(pmu, smp_processor_id());

	return context->hrtimer_active && !hrtimer_is_queued(&context->hrtimer);
}

void pmubox_mux_set_interval(struct pmu *pmu, u64 ns)
{
	pmubox_cpu_context(pmu, smp_processor_id())->hrtimer_interval = ns_to_ktime(ns);
}

void pmubox_mux_rotate_by(struct pmu *pmu, ktime_t time)
{
	__auto_type context = pmubox_cpu_context(pmu, smp_processor_id());
	struct hrtimer *timer = &context->hrtimer;

	lockdep_assert_irqs_disabled();
	pmubox_events_of(context)->rotate_necessary = 1;
	raw_spin_lock(&context->hrtimer_lock);
	if (!context->hrtimer_active ||
	    (hrtimer_is_queued(timer) && ktime_after(hrtimer_get_expires(timer), time))) {
		context->hrtimer_active = 1;
		hrtimer_start(timer, time, HRTIMER_MODE_ABS_PINNED_HARD);
	}
	raw_spin_unlock(&context->hrtimer_lock);
}

#else

bool pmubox_mux_is_rotating(struct pmu *pmu)
{
	return false;
}

void pmubox_mux_set_interval(struct pmu *pmu, u64 ns)
{
}

void pmubox_mux_rotate_by(struct pmu *pmu, ktime_t time)
{
}

#endif
