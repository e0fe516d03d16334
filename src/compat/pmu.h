/* SPDX-License-Identifier: GPL-2.0 */
/*
 * perf_pmu_unregister() frees two things that may still be in use after a PMU's
 * last event: its multiplexing timers, and its contexts.
 *
 * A software event that was grouped with one of ours stays in our context, but
 * holds no reference to our module. A module's exit can neither fail nor be
 * killed, so it must not wait for that event. Instead the PMU pins its module
 * until the event is closed, and rmmod is refused as for any other user.
 */
#ifndef PMUBOX_COMPAT_PMU_H
#define PMUBOX_COMPAT_PMU_H

#include <linux/mutex.h>
#include <linux/perf_event.h>
#include <linux/workqueue.h>

struct pmubox_pin {
	struct pmu *pmu;
	const struct cpumask *cpus;	/* optional: all that have ever had its events */
	atomic_t events;

	/* Guards the rest. It nests inside perf's context mutexes. */
	struct mutex lock;
	bool held;
	unsigned long delay;
	struct delayed_work recheck;
};

int pmubox_pmu_register(struct pmu *pmu, const char *name, struct pmubox_pin *pin);
/* For a PMU that has no events, and is not pinned or has no software ones. */
void pmubox_pmu_unregister(struct pmubox_pin *pin);

/* Whether the contexts of a PMU with no events still hold software events. */
bool pmubox_pmu_has_sw_events(const struct pmubox_pin *pin);

/* When event_init succeeds. */
static inline void pmubox_pin_open(struct pmubox_pin *pin)
{
	atomic_inc(&pin->events);
}

void __pmubox_pin_close(struct pmubox_pin *pin, const struct perf_event *event);

/* In the event's destroy callback. */
static inline void pmubox_pin_close(struct pmubox_pin *pin, const struct perf_event *event)
{
	if (atomic_dec_and_test(&pin->events))
		__pmubox_pin_close(pin, event);
}

#endif
