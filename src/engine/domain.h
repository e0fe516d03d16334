/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A domain is a die, a package, a NUMA node, or the CPUs of one L3 cache or data
 * fabric, as a type's scope says. Its boxes share its lock, its clock and its poll
 * timer.
 *
 * All work on boxes happens under that lock, and work on MSRs only on one of the
 * domain's CPUs.
 */
#ifndef PMUBOX_DOMAIN_H
#define PMUBOX_DOMAIN_H

#include <linux/hrtimer.h>
#include <linux/percpu.h>
#include <linux/pm_qos.h>
#include <linux/sched/clock.h>
#include <linux/spinlock.h>
#include <linux/workqueue.h>

#include "compat/helpers.h"
#include "lib/scope.h"

#define PMUBOX_NO_CPU	(-1)
#define PMUBOX_NEVER	U64_MAX
/* Hard, so that PREEMPT_RT cannot hold the poll back behind a busy task. */
#define PMUBOX_POLL_MODE HRTIMER_MODE_REL_PINNED_HARD

/* For beside.c. */
#define PMUBOX_ANSWERS	8

struct pmubox_answer {
	u64 given_at;
	int index;
	u32 event;
	bool yes;
};

struct pmubox_domain {
	raw_spinlock_t lock;
	int cpu;			/* the owner; changed by hotplug */
	bool asleep;
	bool rotating;			/* the last commit started an event */
	bool sharing;			/* this one hands on a socket event's vcounters */
	bool timing;			/* it has both kinds, so note when each box is synced */
	u64 now;			/* unique to each piece of work */
	u64 doubted_at;			/* when any count was last in doubt */
	u64 resumed_at;			/* when a blocked vcounter last started */
	struct list_head events;	/* those that are active */
	struct list_head busy;		/* boxes with active vcounters */
	struct pmubox_box *dirty;	/* boxes to sync before unlocking */
	unsigned int reservations;	/* in all of its boxes */

	struct list_head globals;
	struct list_head freezes;
	bool frozen;			/* by one of @freezes... */
	u64 checked_at;			/* ...when they were last read */
	u64 thawed_at;
	atomic_long_t thaws;		/* of a die: freezes that we have ended */
	long thaws_seen;

	u64 poll_at;			/* what @timer should be set to */
	u64 round_began;		/* 0 between two rounds of the poll */
	u64 next_round;
	struct hrtimer timer;
	struct work_struct homing;	/* brings a stray timer back */

	int former_cpu;			/* the owner before this one */
	struct pmubox_answer answers[PMUBOX_ANSWERS];

	/* Guarded by a mutex in awake.c. */
	struct dev_pm_qos_request awake;
	unsigned int awake_users;

	/* These never change. */
	enum pmubox_scope scope;
	unsigned int id;
	bool is_package;
	char name[20];			/* such as "die 1" */
	struct list_head node;
};

extern struct list_head pmubox_domains;

#define pmubox_for_each_domain(domain) \
	list_for_each_entry(domain, &pmubox_domains, node)

int pmubox_domains_init(void);
void pmubox_domains_exit(void);
/* For each CPU that comes online, one at a time. */
void pmubox_domains_add_cpu(unsigned int cpu);

struct pmubox_domain *pmubox_domain(enum pmubox_scope scope, unsigned int id);

/* A CPU's die, once it has been online. Most types have that scope. */
DECLARE_PER_CPU(struct pmubox_domain *, pmubox_cpu_die);
struct pmubox_domain *pmubox_find_domain(enum pmubox_scope scope, unsigned int cpu);

/* NULL if the CPU's domain is not known, or had no room at load. */
static inline struct pmubox_domain *pmubox_cpu_domain(enum pmubox_scope scope, unsigned int cpu)
{
	struct pmubox_domain *die = READ_ONCE(per_cpu(pmubox_cpu_die, cpu));

	return scope == PMUBOX_SCOPE_DIE && die ? die : pmubox_find_domain(scope, cpu);
}

/* Whether this CPU reaches the domain's MSRs. */
bool pmubox_domain_is_local(const struct pmubox_domain *domain);

/*
 * Calls @work on the owner with interrupts off, and so between transactions; or
 * here, if the domain is offline. The caller keeps CPUs from coming and going.
 */
void pmubox_domain_call(struct pmubox_domain *domain, void (*work)(void *), void *arg);

/*
 * Sets the timer to @domain->poll_at, after that was changed. The lock must not be
 * held: a BPF program on a timer's tracepoint takes it under the timers' own lock.
 */
void pmubox_domain_set_timer(struct pmubox_domain *domain);

/*
 * Set while this CPU holds or waits for a domain's lock. An MSR tracepoint or an
 * NMI can read an event from in there.
 */
DECLARE_PER_CPU(bool, pmubox_inside);

/* These three are for perf's callbacks, which have interrupts off. */
static __always_inline void pmubox_domain_lock(struct pmubox_domain *domain)
{
	lockdep_assert_irqs_disabled();
	__this_cpu_write(pmubox_inside, true);
	barrier();
	raw_spin_lock(&domain->lock);
}

/* For a read, which may come from anywhere, even from inside. */
static __always_inline bool pmubox_domain_trylock(struct pmubox_domain *domain)
{
	if (__this_cpu_read(pmubox_inside))
		return false;
	if (!in_nmi()) {
		pmubox_domain_lock(domain);
		return true;
	}
	if (!raw_spin_trylock(&domain->lock))
		return false;
	__this_cpu_write(pmubox_inside, true);
	return true;
}

static __always_inline void pmubox_domain_unlock(struct pmubox_domain *domain)
{
	lockdep_assert_once(!domain->dirty);
	raw_spin_unlock(&domain->lock);
	barrier();
	__this_cpu_write(pmubox_inside, false);
}

static __always_inline unsigned long pmubox_domain_lock_irqsave(struct pmubox_domain *domain)
{
	unsigned long flags;

	local_irq_save(flags);
	pmubox_domain_lock(domain);
	return flags;
}

static inline void pmubox_domain_unlock_irqrestore(struct pmubox_domain *domain,
						   unsigned long flags)
{
	pmubox_domain_unlock(domain);
	local_irq_restore(flags);
}

/* Starts a piece of work at @clock. The clocks of two CPUs may differ a little. */
static inline u64 pmubox_domain_tick_at(struct pmubox_domain *domain, u64 clock)
{
	lockdep_assert_held(&domain->lock);
	domain->now = max(clock, domain->now + 1);
	return domain->now;
}

static inline void pmubox_domain_tick(struct pmubox_domain *domain)
{
	pmubox_domain_tick_at(domain, local_clock());
}

/* Has a round of the poll begin within @period, and within a second. */
static inline void pmubox_domain_poll_within(struct pmubox_domain *domain, u64 period)
{
	u64 due = domain->now + min_t(u64, period, NSEC_PER_SEC);

	lockdep_assert_held(&domain->lock);
	domain->next_round = min(domain->next_round, due);
	if (due < domain->poll_at)
		WRITE_ONCE(domain->poll_at, due);
}

#endif
