/* SPDX-License-Identifier: GPL-2.0 */
/* Random events of both drivers, on the same boxes of CPU 0. */
#ifndef GUEST_MIXTURE_H
#define GUEST_MIXTURE_H

#include "guest.h"

struct shared_unit {
	const char *name;
	const char *theirs; /* its PMUs, less a box's number */
	const char *ours;
	uint64_t config; /* this event and the next two can use any counter */
	bool numbered; /* it has two boxes or more, and a socket PMU */
	unsigned int their_counters; /* of a box, which the other driver knows of */
	unsigned int most_events; /* that are open at once, up to 48 */
};

/* Intervals in which an event of ours had traffic and counted all, or lost some time. */
struct mixture_result {
	unsigned int whole;
	unsigned int lost;
};

/* Their events must be exact, and so must ours unless they show lost time. */
void run_mixture(const struct shared_unit *unit, unsigned int seed, unsigned int steps,
		 struct mixture_result *result);

#endif
