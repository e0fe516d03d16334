/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The run-time state of the core PMUs.
 *
 * Only a CPU itself touches its counters, its struct core_cpu and the events on
 * it, with interrupts off, so there is no lock. That leaves the NMI: work is
 * done between core_enter() and core_leave(), and an overflow in there waits
 * for core_leave().
 */
#ifndef PMUBOX_CORE_STATE_H
#define PMUBOX_CORE_STATE_H

#include <linux/irq_work.h>
#include <linux/module.h>
#include <linux/percpu.h>
#include <linux/perf_event.h>
#include <linux/sched/clock.h>

#include "claim/provider.h"
#include "compat/pmu.h"
#include "compat/times.h"
#include "core/encode.h"

/* What the name of each PMU starts with. */
#define CORE_PREFIX	"pmubox_"

enum core_incident {
	CORE_STARVED,
	CORE_THROTTLED,
	CORE_CONFLICT,
	CORE_INCIDENTS
};

/**
 * struct core_pmu - the PMU of one kind of core
 * @perf: perf's part
 * @name: the name that it has there
 * @hw: what it is like
 * @cpu: its state on every CPU, also on those of another kind
 * @online: the CPUs of its kind that are online
 * @registered: perf knows it
 * @pin: keeps the module loaded for its contexts
 * @formats: its format/ directory
 * @events: its events/ directory
 * @groups: all of its sysfs groups
 * @incidents: the numbers in its stats/ directory
 */
struct core_pmu {
	struct pmu perf;
	const char *name;
	struct core_hardware hw;
	struct core_cpu __percpu *cpu;
	struct cpumask online;
	bool registered;
	struct pmubox_pin pin;
	struct attribute_group *formats;
	struct attribute_group *events;
	const struct attribute_group *groups[5];
	atomic_long_t incidents[CORE_INCIDENTS];
};

/**
 * struct core_turns - the turns that a group's sets take
 * @now: the set that has the counters
 * @since: when its active time was last brought up to date; 0 while the group
 *	does not count
 * @of: the statistics of each set
 */
struct core_turns {
	u8 now;
	u64 since;
	struct pmubox_core_set of[PMUBOX_CORE_MAX_SETS];
};

/**
 * struct core_loss - time that is yet to come off an event's running time
 * @ns: how much
 * @times: that event's times, when we last held the lock of its context
 */
struct core_loss {
	u64 ns;
	struct pmubox_times times;
};

/**
 * struct core_event - our part of a perf event
 * @event: perf's part
 * @hw: that of its PMU
 * @request: what it asks for
 * @node: in &core_cpu.events, from add to del, unless it is @absent
 * @leaving: in &core_cpu.leaving, or empty
 * @at_home: in the list of events that are bound to a CPU of their own kind, or empty
 * @opener: the process that opened it
 * @absent: perf has added it on a core of another kind
 * @timeless: none of the time since then is to be running time
 * @member: its place in its group
 * @counter: where it sits, or %PMUBOX_NO_COUNTER
 * @running: that counter is enabled
 * @checked: its control has just been checked, and its step is yet to be taken
 * @intact: the control was as we left it, at the last check
 * @doubted: the counter may have been in other hands since we loaded it
 * @control_of: the counter that @control is from, or %PMUBOX_NO_COUNTER
 * @select: what we wrote to it
 * @control: what the control reads as after we have written it; for a pair, both
 * @step: what the counter has added, while @checked
 * @since: when the counter was last loaded or read
 * @loss: its own lost time
 * @leader_loss: that of its leader, if that is a software event
 * @starved: a claim has kept it off since it last ran
 * @waiting: another set of its group has the turn
 * @paused: an overflow has stopped it, and perf is about to disable it
 * @wake: the reader is to be woken when perf has done so
 * @overflowed: its period has run out, and that is yet to be acted on
 * @restart: its recorded value and its period are to start again
 * @stretch: doublings of its period, to limit the interrupt rate
 * @until_switch: overflows left in this turn of its set
 * @draws: random numbers used so far
 * @count: perf's count, as we left it
 * @base: that count when the recorded value was 0
 * @turns: used in a group's leader
 */
struct core_event {
	struct perf_event *event;
	const struct core_hardware *hw;
	struct core_request request;
	struct list_head node;
	struct list_head leaving;
	struct list_head at_home;
	pid_t opener;
	bool absent;
	bool timeless;
	u16 member;
	s8 counter;
	bool running;
	bool checked;
	bool intact;
	bool doubted;
	s8 control_of;
	u64 select;
	u64 control[2];
	u64 step;
	u64 since;
	struct core_loss loss;
	struct core_loss leader_loss;
	bool starved;
	bool waiting;
	bool paused;
	bool wake;
	bool overflowed;
	bool restart;
	u8 stretch;
	u16 until_switch;
	u32 draws;
	u64 count;
	u64 base;
	struct core_turns turns;
};

/**
 * struct core_cpu - one PMU on one CPU
 * @pmu: that PMU
 * @hw: its hardware
 * @events: those that perf has added, in that order
 * @leaving: those that it has just deleted, and that have lost time
 * @adoption: looks after the members of a leader that has left
 * @guards: why we want @built_in; see &enum core_guard
 * @built_in: the built-in PMU, while we keep it from writing the global control
 * @open: counters whose bit in the global control we have seen set
 * @barred: counters whose bit there we have cleared, because a guest runs
 * @host_only: &core_hardware.host_only if SVM was on when we last looked, else 0
 * @claimed: counters that events stay off
 * @listening: those of them whose overflows go to their owner
 * @claims: the claim on each claimed counter, general ones first
 * @armed: counters of events whose interrupt may yet arrive
 * @inside: between core_enter() and core_leave()
 * @deferred: an overflow interrupt came meanwhile
 * @late_until: until this time, an NMI with no overflow is taken for a late one
 * @debt: nanoseconds by which interrupts are ahead of their allowance
 * @debt_time: when that was so
 */
struct core_cpu {
	struct core_pmu *pmu;
	const struct core_hardware *hw;
	struct list_head events;
	struct list_head leaving;
	struct irq_work adoption;
	unsigned int guards;
	struct pmu *built_in;
	u64 open;
	u64 barred;
	u64 host_only;
	u64 claimed;
	u64 listening;
	struct pmubox_claim *claims[CORE_MAX_COUNTERS];
	u64 armed;
	bool inside;
	bool deferred;
	u64 late_until;
	u64 debt;
	u64 debt_time;
};

/* NULL until a CPU of that kind has been online. It then stays. */
extern struct core_pmu *core_pmus[CORE_KINDS];
/* The PMU of a CPU's own kind, or NULL while that is not known. */
DECLARE_PER_CPU(struct core_pmu *, core_own_pmu);

static inline struct core_pmu *core_pmu_of_kind(enum core_kind kind)
{
	/* Pairs with add_kind(). */
	return smp_load_acquire(&core_pmus[kind]);
}

static inline struct core_pmu *to_core_pmu(struct pmu *pmu)
{
	return container_of(pmu, struct core_pmu, perf);
}

/* NULL for an event of another driver. */
static inline struct core_event *core_of(const struct perf_event *event)
{
	return event->pmu->module == THIS_MODULE ? event->pmu_private : NULL;
}

/* The counters that @ev takes up. It must have one. */
static inline u64 core_counters_of(const struct core_event *ev)
{
	return (ev->request.pair ? 3ULL : 1ULL) << ev->counter;
}

/* The built-in driver allows an NMI as long to arrive. */
#define CORE_LATE_NMI_NS	(100 * NSEC_PER_MSEC)

static inline void core_expect_late_nmi(struct core_cpu *cpu)
{
	if (cpu->hw->late_nmis)
		WRITE_ONCE(cpu->late_until, local_clock() + CORE_LATE_NMI_NS);
}

/* Never kept: a member becomes its own leader when the leader is closed. */
static inline struct perf_event *core_leader(const struct core_event *ev)
{
	return READ_ONCE(ev->event->group_leader);
}

static inline bool core_same_group(const struct core_event *a,
				   const struct core_event *b)
{
	return core_leader(a) == core_leader(b);
}

/* The leader, or if that is a software event, the first of its members on @cpu. */
static inline bool core_heads_group(struct core_cpu *cpu, const struct core_event *ev)
{
	struct core_event *first;

	if (core_of(core_leader(ev)))
		return core_leader(ev) == ev->event;
	list_for_each_entry(first, &cpu->events, node)
		if (core_same_group(first, ev))
			return first == ev;
	return false;
}

/* Where the claim on the lowest of @counters is kept. */
static inline struct pmubox_claim **core_claim_of(struct core_cpu *cpu, u64 counters)
{
	unsigned int counter = __ffs64(counters);

	if (counter >= CORE_FIXED)
		counter -= CORE_FIXED - CORE_MAX_GENERAL;
	return &cpu->claims[counter];
}

#endif
