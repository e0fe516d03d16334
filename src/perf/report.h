/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_REPORT_H
#define PMUBOX_REPORT_H

#include "perf/pmu.h"

/* The time since a sample, less the gap between perf's reading of the clock and ours. */
static inline s64 pmubox_unseen_time(const struct pmubox_perf_event *state, u64 now)
{
	return now - state->peeked_at - NSEC_PER_MSEC;
}

void pmubox_report_read(struct perf_event *perf);
void pmubox_report_stop(struct pmubox_event *event);
void __pmubox_report_del(struct pmubox_perf_event *state);

/* In del, once the engine has been told. */
static inline void pmubox_report_del(struct pmubox_perf_event *state)
{
	if (unlikely(READ_ONCE(state->event.lost_ns) != READ_ONCE(state->shown.lost_ns)))
		__pmubox_report_del(state);
}

#endif
