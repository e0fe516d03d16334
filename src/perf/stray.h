/* SPDX-License-Identifier: GPL-2.0 */
/*
 * When a domain's last CPU leaves, its events go to another domain's owner, since
 * perf would otherwise end them and leave them looking whole. There they are
 * *strays*: always added, so that they keep no other event waiting, but unknown to
 * the engine. Their enabled time goes on, and their running time stands still.
 */
#ifndef PMUBOX_STRAY_H
#define PMUBOX_STRAY_H

#include "perf/pmu.h"

static inline bool pmubox_is_at_home(const struct pmubox_perf_event *state, int cpu)
{
	return pmubox_cpu_domain(state->event.domain->scope, cpu) == state->event.domain;
}

/* In add. It sets @state->stray, which holds until the next add. */
static inline bool pmubox_has_strayed(struct pmubox_perf_event *state)
{
	struct perf_event *event = state->perf;

	if (unlikely(event->hw.last_cpu != event->cpu)) {
		event->hw.last_cpu = event->cpu;
		state->stray = !pmubox_is_at_home(state, event->cpu);
	}
	return state->stray;
}

void pmubox_stray_add(struct pmubox_perf_event *state);
void pmubox_stray_del(struct pmubox_perf_event *state);
void pmubox_stray_read(struct pmubox_perf_event *state);

DECLARE_PER_CPU(struct pmubox_perf_event *, pmubox_stopped_strays);
void __pmubox_strays_enable(void);

/* In pmu_enable. perf books an event's last running time only after del. */
static inline void pmubox_strays_enable(void)
{
	if (unlikely(__this_cpu_read(pmubox_stopped_strays)))
		__pmubox_strays_enable();
}

#endif
