/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_HOTPLUG_H
#define PMUBOX_HOTPLUG_H

#include "perf/pmu.h"

/* No other CPU has ever had an event of ours. */
extern struct cpumask pmubox_owners_so_far;

/* With @take_over, it sets pmubox_beside if the in-tree driver is active. */
int pmubox_hotplug_init(bool take_over);
/* Gives each domain to the CPU on which the in-tree driver counts there. */
int pmubox_follow_neighbours(void);
void pmubox_hotplug_exit(void);
/* How often a domain has lost its last CPU. Needs pmubox_banks_lock. */
unsigned long pmubox_departures(void);

/* False if the CPU is isolated. */
bool pmubox_is_housekeeping(unsigned int cpu);

/* True if the event is only leaving for another CPU, and goes on counting. */
bool pmubox_park(struct pmubox_perf_event *state);
void __pmubox_wait_for_move(struct pmubox_perf_event *state);

static inline void pmubox_wait_for_move(struct pmubox_perf_event *state)
{
	/* Pairs with the release in move_events(). */
	if (unlikely(smp_load_acquire(&state->parked)))
		__pmubox_wait_for_move(state);
}

#endif
