/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CORE_ENCODE_H
#define PMUBOX_CORE_ENCODE_H

#include "core/hardware.h"

struct perf_event_attr;

/* What an event asks for. From long_period on, these are its format fields. */
struct core_request {
	u64 select;		/* less int and enable */
	u64 counters;		/* those that it may run on */
	bool pair;		/* it needs the next counter too */
	bool exclude_guest;
	struct core_period_rule period_rule;
	u32 long_period;
	u32 random_mask;
	u32 random_seed;
	u16 record;
	u16 reset;
	u16 switch_after;
	u8 set;
	bool notify;
};

/*
 * A pure function, which checks all that does not depend on the event's group.
 * Returns 0, or -EINVAL or -EOPNOTSUPP with the cause and remedy in @why.
 */
int core_encode(const struct core_hardware *hw,
		const struct perf_event_attr *attr,
		struct core_request *request, struct pmubox_reason *why);

#endif
