/* SPDX-License-Identifier: GPL-2.0 */
#ifndef EVENTS_SHIM_PERF_H
#define EVENTS_SHIM_PERF_H

#include <linux/perf_event.h>
#include <stdbool.h>

static inline __u64 pmubox_later_configs(const struct perf_event_attr *attr)
{
	return 0;
}

static inline bool pmubox_wants_sigtrap(const struct perf_event_attr *attr)
{
	return attr->sigtrap;
}

#endif
