/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_PACE_H
#define PMUBOX_PACE_H

#include "perf/pmu.h"

/* After an add that found no room, with what pmubox_txn_contend() said. */
void pmubox_set_pace(struct pmubox_perf_event *state, unsigned int verdict);

/* A burst of reads hardly shortens the gap, and a quicker reader soon does. */
static inline void pmubox_note_read(struct pmubox_pace *pace, u64 now)
{
	s64 gap;

	if (likely(!pace->changed_at))
		return;
	gap = now - pace->read_at;
	if (pace->read_at && gap > 0)
		pace->read_gap = max_t(s64, gap, pace->read_gap - gap);
	pace->read_at = now;
}

#endif
