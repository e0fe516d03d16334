/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The engine's run-time state, from the hardware up:
 *
 *   counter   one hardware counter
 *   vcounter  the 64-bit total of one request on one box. Equal requests share it,
 *             and it keeps its total as it moves between counters
 *   box       one unit in one domain
 *   event     a sum of vcounters, which perf sees
 *
 * Everything here is guarded by the domain's lock, unless it says otherwise.
 */
#ifndef PMUBOX_STATE_H
#define PMUBOX_STATE_H

#include <linux/sched.h>

#include "engine/domain.h"
#include "engine/log.h"
#include "lib/layout.h"
#include "lib/ops.h"
#include "lib/request.h"

/* For how long a look at a box serves perf's rotations, and events that wait. */
#define PMUBOX_TRUST_NS		(100 * NSEC_PER_MSEC)
/* Reads of one register before its answer is believed to be wrong. */
#define PMUBOX_READ_TRIES	3
/* "uncore_", a name, "_" and an id. */
#define PMUBOX_PMU_NAME_SIZE	(PMUBOX_MAX_NAME + 20)

/* counter.c says which may follow which. */
enum pmubox_counter_state {
	PMUBOX_FREE,		/* not ours; inspect and preset it first */
	PMUBOX_RUNNING,		/* carries a vcounter */
	PMUBOX_STOPPED,		/* clear, with a known value, during this sync */
	PMUBOX_FOREIGN,		/* enabled, and not by us */
	PMUBOX_STUCK,		/* its control does not answer, or is still ours */
	PMUBOX_CLAIMED,		/* held by a claim */
	PMUBOX_COUNTER_STATES
};

struct pmubox_counter {
	u64 raw;		/* as last read */
	u64 control;		/* ours, for as long as it may hold that... */
	u64 echo;		/* ...and what that, or a FOREIGN one, reads as */
	u64 stuck_bits;		/* those that stay when the control is cleared */
	u64 found;		/* before we took it, if it saturates */
	enum pmubox_counter_state state;

	/* These never change once the box is probed. */
	u32 step_floor;		/* a larger step is looked into */
	u64 mask;
	u64 wrap_ns;		/* the least time for a whole turn */
	u64 bit;		/* in masks of counters */
	u32 ctr;
	u32 ctl;
	bool has_ctl;
	bool wide_ctl;
	bool wide_echo;		/* the control is read in full */
	bool wide;
	bool packed;		/* its control is a field of a shared register */
	bool slow_write;	/* that, or it must be written twice */
	bool absent;		/* outside the box's window: never touched */
};

/* What a control reads back as, and on which counters that is known. */
struct pmubox_echo {
	u64 value;
	u64 counters;
};

enum pmubox_vcounter_state {
	PMUBOX_OFF,
	PMUBOX_COUNTING,
	PMUBOX_BLOCKED_BY_TOOL,		/* which has the counters, filter or freeze */
	PMUBOX_BLOCKED_BY_FAULT,	/* of a register */
	PMUBOX_BLOCKED_BY_SLEEP,	/* or by the box's removal */
	PMUBOX_BLOCKED_BY_HANDOVER,	/* until another CPU's transaction ends */
};

/* pmubox_vcounter.wanted is three numbers of events. Each event adds one of these. */
#define PMUBOX_BY_BOX		1ULL
#define PMUBOX_BY_SOCKET	BIT_ULL(21)
#define PMUBOX_BY_PINNED	BIT_ULL(42)	/* of either kind of PMU */
#define PMUBOX_MAX_SHARERS	(PMUBOX_BY_SOCKET - 1)

/* What the boxes of one type in one domain have in common. */
struct pmubox_box_set {
	u64 turn_of;		/* the kind of PMU that goes first... */
	u64 turn_ends;		/* ...and until when */
	unsigned int num_open;	/* boxes that have a vcounter */
};

/*
 * A vcounter is *wanted* from the time that perf adds one of its events, and
 * *active* once that is committed. An active one counts or is blocked.
 */
struct pmubox_vcounter {
	struct pmubox_box *box;
	struct pmubox_counter *counter;	/* NULL unless it is counting */
	u64 total;
	u64 sampled_at;
	u64 retry_at;		/* while it is blocked */
	/* Counts before this time are in doubt. PMUBOX_NEVER once it is blocked. */
	u64 valid_from;

	struct pmubox_echo echo;
	enum pmubox_vcounter_state state;
	bool filter_learned;
	bool ordinary;		/* any general counter will do, and no filter */
	bool embedded;		/* it is some event's @own */

	/* Numbers of events. */
	u64 wanted;
	unsigned int active;
	unsigned int evictors;	/* with leave to take from another tool */
	unsigned int refs;

	unsigned int wanted_index;
	u64 ousted_at;		/* when its events were last chosen to make room */
	struct pmubox_vcounter *next_active;
	struct hlist_node node;
	struct pmubox_request request;
};

enum pmubox_box_state {
	PMUBOX_UNPROBED,	/* its domain has not been online */
	PMUBOX_LIVE,
	PMUBOX_DISABLED,	/* no part of a total */
	PMUBOX_BROKEN,		/* belongs in a total, but cannot count */
};

/* Why a box needs a sync. */
#define PMUBOX_CHANGED		BIT(0)
#define PMUBOX_WAS_IDLE		BIT(1)	/* its first vcounter has become active */
#define PMUBOX_NEWCOMER		BIT(2)	/* so has an event that has not run yet */

struct pmubox_box {
	/* These never change. */
	const struct pmubox_type *type;
	const struct pmubox_ops *ops;
	struct pmubox_window window;
	struct pmubox_domain *domain;
	struct pmubox_global *global;	/* or NULL */
	struct pmubox_limiter *limiter;	/* shared by the type's boxes */
	struct pmubox_box_set *set;
	u64 general;		/* its general counters */
	unsigned int num_counters;

	enum pmubox_box_state state;
	/* The counters in each state. Only pmubox_counter_set_state() writes it. */
	u64 in_state[PMUBOX_COUNTER_STATES];
	u64 scanned_at;		/* when the FOREIGN and STUCK ones were inspected */
	u64 tried;		/* counters that were cleared to see what stays */
	u64 valid_from;		/* as a vcounter's, for all of them */
	u64 still;		/* counters seen to rest, since it was idle or in doubt */

	unsigned int num_wanted;
	unsigned int num_special;	/* wanted vcounters that are not ordinary */
	struct pmubox_vcounter **wanted;
	unsigned int num_active;
	struct pmubox_vcounter *active;	/* oldest first; also any that have just ceased to be */
	struct hlist_head vcounters;
	struct list_head reservations;
	u64 asked;		/* counters that its vcounters may use, or once could */
	struct pmubox_box_set own_set;	/* what @set points to, in its first box */

	u64 checked_at;		/* when the box control was last read */
	u64 control;		/* and what it held */
	u64 thawed_at;
	u64 freeze_stuck;	/* freeze bits that read as set after that */
	bool control_is_mute;	/* or it could not be read at all */
	bool frozen;

	u64 filter;
	u64 filter_fields;	/* the bits of @filter that are in use */
	u64 filter_odd;		/* and those that do not read as written */
	u64 filter2;		/* config2, while any field is in use... */
	u64 filter2_echo;	/* ...and what that reads as */
	bool foreign_filter;

	u64 tool_seen_at;	/* when a tool last changed anything */
	u64 cleared_at;		/* when we cleared what it had left; 0 once it is back */
	unsigned int comebacks;

	unsigned int dirty;
	u64 synced_at;		/* half way through, if the domain was timing */
	struct pmubox_box *next_dirty;
	struct list_head busy_node;
	u64 visited_at;		/* by the poll... */
	u64 polled_at;		/* ...and when that last read the box control */

	/* For sysfs, which takes no lock, and for the log. */
	u64 conflicts;
	u64 bad_reads;
	u64 odd_bits;		/* of config, as @filter_odd */

	/* Guarded by pmubox_banks_lock, if they change at all. */
	bool attached;
	u64 size;		/* from its base to its last register */
	const char *cause_of_death;
	struct pmubox_place place;
	char name[PMUBOX_PMU_NAME_SIZE];

	struct pmubox_counter counters[];
};

#define pmubox_for_each_active(vcounter, box) \
	for (struct pmubox_vcounter *at = (box)->active; ((vcounter) = at); at = at->next_active)

/* Counters that are set aside for a claim. */
struct pmubox_reservation {
	struct list_head node;
	struct pmubox_box *box;
	u64 counters;
	const char *tag;	/* shorter than PMUBOX_TAG_SIZE */
};

struct pmubox_event;

/**
 * struct pmubox_event_ops - what the engine asks of an event's owner
 * @stopped: the event was removed, and all is booked. Called under the lock
 * @is_here: whether it was added on this CPU, and so stays until interrupts are
 *	on again. Only such an event is put on standby. Called under the lock
 * @clock: local_clock() as of which the owner counts the add or removal under way
 * @reschedule: soon remove and add it again. Called without the lock
 * @free: it was closed, and no other event shares its @own any more
 */
struct pmubox_event_ops {
	void (*stopped)(struct pmubox_event *event);
	bool (*is_here)(const struct pmubox_event *event);
	u64 (*clock)(const struct pmubox_event *event);
	void (*reschedule)(struct pmubox_event *event);
	void (*free)(struct pmubox_event *event);
};

/*
 * An event that perf has added is *wanted*, or else on *standby*: it has no
 * counters, and all of its time is lost.
 */
struct pmubox_event {
	/* Set by the owner. */
	const struct pmubox_event_ops *ops;
	u64 kind;		/* PMUBOX_BY_BOX or PMUBOX_BY_SOCKET */
	atomic_long_t *starvations;
	pid_t pid;		/* with @comm, for messages */
	char comm[TASK_COMM_LEN];
	bool leads;		/* any group that it is in */

	/* The results, which only grow. */
	u64 count;
	u64 lost_ns;
	/* The owner clears these. */
	bool counted;		/* an interval was valid */
	u32 overrun_ns;		/* it counted for so long after its removal */

	/* These never change while it is open. */
	struct pmubox_domain *domain;
	struct pmubox_vcounter **vcounters;
	struct pmubox_vcounter *only;	/* what @vcounters points to, unless it needs more */
	unsigned int num_vcounters;
	bool nmi_safe;
	bool keeps_awake;
	u64 poll_period;

	bool edited;		/* it is on a CPU's list of edits */
	bool wanted;
	bool standby;
	bool stood_by;		/* until its removal is committed */
	bool active;
	bool has_run;
	bool may_evict;
	bool starved;
	u64 by;			/* while it is wanted: @kind, or PMUBOX_BY_PINNED */
	struct pmubox_vcounter *refused;	/* at its last add */
	struct pmubox_event *next_peer;	/* for a list that lasts one call */
	u64 sum;		/* of the vcounters, at @settled_at */
	u64 pending_sum;
	u64 settled_at;
	u64 standby_since;
	u64 group_settled_at;
	u64 valid_since;	/* no interval has been dropped since */
	u64 visited_at;		/* by the poll */
	struct list_head group;	/* a ring with no head */
	struct list_head node;	/* in the domain's list, while active */
	u32 lag;		/* from its add to its counters' start, if that is not booked */
	struct pmubox_event *next_edit;

	/* Its first vcounter, unless there was one to share. That saves an allocation. */
	struct pmubox_vcounter own;
};

#endif
