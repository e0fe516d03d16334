/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_SCHEDULE_H
#define PMUBOX_SCHEDULE_H

#include "lib/layout.h"

#define PMUBOX_NO_COUNTER	(-1)

/*
 * Gives as many of @count requests as possible a counter each; @count is at
 * most PMUBOX_MAX_COUNTERS. On entry @counter holds where each runs now, or
 * PMUBOX_NO_COUNTER. One that may stay is never left without a counter, and
 * none is moved unless that places more. Returns how many are placed.
 */
unsigned int pmubox_schedule(const u64 *allowed, s8 *counter,
			     unsigned int count);

/* The general counters of @type that an event with @config may use. */
static inline u64 pmubox_allowed_counters(const struct pmubox_type *type, u64 config)
{
	const struct pmubox_constraint *rule;

	for (rule = type->constraints; rule && rule->counters; rule++) {
		if ((config & rule->mask) >= rule->first && (config & rule->mask) <= rule->last)
			return rule->counters & pmubox_general_counters(type);
	}
	return type->unconstrained ?: pmubox_general_counters(type);
}

#endif
