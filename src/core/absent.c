// SPDX-License-Identifier: GPL-2.0
/*
 * perf may add an event on a core of another kind, where it is "absent": it has
 * no counter, and is not among that CPU's events. As on the built-in PMUs, a task's
 * event has no running time there.
 *
 * A CPU's event is harder, since perf stat opens one on every CPU and adds them up.
 * If it stayed enabled and never ran, the other CPUs' counts would be scaled up to
 * make good for it. So it is disabled at once, unless its records may be needed. And
 * one CPU with no running time at all voids the sum of its socket, so the event keeps
 * that moment if it may be part of a sum. If not, it shows as not counted.
 */
#include <linux/spinlock.h>

#include "compat/sampling.h"
#include "core/absent.h"
#include "core/loss.h"

/* It nests inside the locks of perf's contexts. */
static DEFINE_RAW_SPINLOCK(at_home_lock);
/* The events that are bound to a CPU of their own kind, and to no task. */
static LIST_HEAD(at_home);

void core_absent_init(struct core_event *ev)
{
	struct perf_event *event = ev->event;
	unsigned long flags;

	INIT_LIST_HEAD(&ev->at_home);
	ev->opener = task_tgid_nr(current);
	if (event->attach_state & PERF_ATTACH_TASK ||
	    READ_ONCE(per_cpu(core_own_pmu, event->cpu)) != to_core_pmu(event->pmu))
		return;

	raw_spin_lock_irqsave(&at_home_lock, flags);
	list_add(&ev->at_home, &at_home);
	raw_spin_unlock_irqrestore(&at_home_lock, flags);
}

void core_absent_destroy(struct core_event *ev)
{
	unsigned long flags;

	if (ev->event->attach_state & PERF_ATTACH_TASK)
		return;
	raw_spin_lock_irqsave(&at_home_lock, flags);
	list_del(&ev->at_home);
	raw_spin_unlock_irqrestore(&at_home_lock, flags);
}

/* perf stat opens all of its events before it enables any. */
static bool may_be_summed(const struct core_event *ev)
{
	struct core_event *other;
	bool found = false;

	raw_spin_lock(&at_home_lock);
	list_for_each_entry(other, &at_home, at_home) {
		found = other->opener == ev->opener && other->hw == ev->hw;
		if (found)
			break;
	}
	raw_spin_unlock(&at_home_lock);
	return found;
}

void core_absent_add(struct core_event *ev)
{
	struct perf_event *event = ev->event;

	core_settle_loss(ev);
	if (event->attach_state & PERF_ATTACH_TASK || is_sampling_event(event)) {
		ev->timeless = true;
		return;
	}
	ev->timeless = !may_be_summed(ev);
	pmubox_disable_later(event);
}
