/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CORE_STATS_H
#define PMUBOX_CORE_STATS_H

#include "core/state.h"

extern const struct attribute_group core_stats_group;

void core_note_starved(struct core_pmu *pmu, const char *tag);
void core_note_throttled(struct core_pmu *pmu);
void core_note_conflict(struct core_pmu *pmu);
void core_note_missed_guest(struct core_pmu *pmu);

#endif
