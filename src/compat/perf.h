/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_COMPAT_PERF_H
#define PMUBOX_COMPAT_PERF_H

#include <linux/perf_event.h>

/* The bits set in the config words after config2, which no PMU of ours has. */
static inline u64 pmubox_later_configs(const struct perf_event_attr *attr)
{
	u64 bits = 0;

#ifdef PMUBOX_HAVE_CONFIG3
	bits |= attr->config3;
#endif
#ifdef PMUBOX_HAVE_CONFIG4
	bits |= attr->config4;
#endif
	return bits;
}

static inline bool pmubox_wants_sigtrap(const struct perf_event_attr *attr)
{
#ifdef PMUBOX_HAVE_SIGTRAP
	return attr->sigtrap;
#else
	return false;
#endif
}

/* Needs what for_each_sibling_event() needs. */
#define pmubox_for_each_sibling_newest_first(sibling, leader) \
	list_for_each_entry_reverse(sibling, &(leader)->sibling_list, sibling_list)

#define PMUBOX_LEADER_ENDED \
	"the group's leader ended when its CPU or task went away; open the whole group again"

/*
 * perf dissolves the groups of a CPU that goes offline, yet lets a new event
 * join such a leader. It then frees the leader without telling the member.
 */
static inline bool pmubox_leader_ended(const struct perf_event *event)
{
	const struct perf_event *leader = event->group_leader;

	return leader != event &&
	       !(READ_ONCE(leader->attach_state) & PERF_ATTACH_GROUP);
}

#endif
