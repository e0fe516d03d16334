/* SPDX-License-Identifier: GPL-2.0 */
/*
 * perf's timer for multiplexing, of which a PMU has one on each CPU. These act on
 * this CPU's, with interrupts off, while the PMU has an event there. Without one,
 * a rotation would follow a NULL pointer.
 */
#ifndef PMUBOX_COMPAT_MUX_H
#define PMUBOX_COMPAT_MUX_H

#include <linux/perf_event.h>

/* Where this is false they do nothing, and perf multiplexes as it does for any PMU. */
#define PMUBOX_CAN_STEER_MUX	__is_defined(PMUBOX_HAVE_ROTATE_NECESSARY)

/* The interval that sysfs shows. */
static inline u64 pmubox_mux_tick(const struct pmu *pmu)
{
	return (u64)READ_ONCE(pmu->hrtimer_interval_ms) * NSEC_PER_MSEC;
}

static inline bool pmubox_mux_tick_is_default(const struct pmu *pmu)
{
	return READ_ONCE(pmu->hrtimer_interval_ms) == MSEC_PER_SEC / HZ;
}

/* Whether the timer is what has called us. */
bool pmubox_mux_is_rotating(struct pmu *pmu);
/* From the rotation that is under way to the next, and so on. */
void pmubox_mux_set_interval(struct pmu *pmu, u64 ns);
/* Makes sure of a rotation by that time of ktime_get(), or after the one under way. */
void pmubox_mux_rotate_by(struct pmu *pmu, ktime_t time);

#endif
