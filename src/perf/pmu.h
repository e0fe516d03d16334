/* SPDX-License-Identifier: GPL-2.0 */
/* A PMU is a type and, in each domain, one of its boxes or all of them. */
#ifndef PMUBOX_PMU_H
#define PMUBOX_PMU_H

#include <linux/perf_event.h>

#include "compat/migrate.h"
#include "compat/pmu.h"
#include "compat/times.h"
#include "engine/bank.h"
#include "engine/event.h"
#include "engine/join.h"

/* For pace.c. Readers on other CPUs write it without a lock; a race changes a hint. */
struct pmubox_pace {
	u64 changed_at;		/* when multiplexing last began; 0 if it never has */
	u64 set_at;
	u64 read_at;
	u64 read_gap;
	u64 cost;		/* the longest that a rotation has taken to choose */
	unsigned int carry;
	bool shut_out;		/* an event was, in the rotation at set_at */
};

struct pmubox_pmu_part {
	struct pmubox_span span;	/* empty if the domain has no such box */
	atomic_t events;
	struct pmubox_pace pace;
};

struct pmubox_pmu {
	struct pmu pmu;
	struct pmubox_pin pin;
	struct pmubox_bank *bank;
	struct list_head node;
	bool is_socket;
	bool stands_in;			/* for an in-tree PMU that has its name */
	bool registered;
	atomic_long_t starvations;

	/* The task that is moving its events to another CPU, and those. */
	struct task_struct *mover;
	struct pmubox_perf_event *parked;
	struct pmubox_migration migration;
	bool has_strays;		/* may have; under pmubox_banks_lock */

	/* The first box PMU of a bank owns the groups that they all share. */
	bool owns_groups;
	struct attribute_group *formats;
	struct attribute_group *events;
	struct attribute_group *files;
	const struct attribute_group **groups;

	char name[PMUBOX_PMU_NAME_SIZE];
	char perf_name[PMUBOX_PMU_NAME_SIZE];	/* differs if it stands in */
	unsigned int num_parts;
	struct pmubox_pmu_part parts[];	/* by domain */
};

/* What perf has been given of an event's times. */
struct pmubox_shown {
	struct pmubox_times times;
	u64 lost_ns;
};

/* perf's hw.prev_count has the count that it was given, and hw.last_cpu is for stray.h. */
struct pmubox_perf_event {
	struct pmubox_event event;
	struct perf_event *perf;
	struct pmubox_pmu_part *part;
	struct file *bank_ref;
	struct pmubox_perf_event *next_parked;	/* belongs to the mover */
	struct pmubox_perf_event *next_stopped;
	bool parked;			/* until the mover is done with it */
	bool scheduled;			/* between perf's add and del */
	bool unparking;
	bool stray;
	bool stopped;			/* it is on a CPU's list of such strays */

	/* Guarded by the domain's lock. */
	bool sampled;			/* it has been read by a sample or by BPF */
	bool speaks_for_group;		/* it is the first of ours under a software leader */
	u64 peeked_at;
	struct pmubox_shown shown;
	struct pmubox_shown leader[];	/* one, if it was opened under a software leader */
};

/* There is one for each event on each box, and kmalloc()'s next size is twice this. */
static_assert(sizeof(struct pmubox_perf_event) <= 512);

static inline struct pmubox_pmu *to_pmubox_pmu(const struct pmu *pmu)
{
	return container_of(pmu, struct pmubox_pmu, pmu);
}

static inline bool pmubox_has_software_leader(const struct perf_event *event)
{
	return event->group_leader->pmu != event->pmu;
}

/* NULL for a migration's marker. */
static inline struct pmubox_perf_event *to_perf_state(const struct perf_event *event)
{
	return event->pmu_private;
}

static inline struct pmubox_domain *pmubox_pmu_domain(const struct pmubox_pmu *pmu,
						      unsigned int id)
{
	return pmubox_domain(pmu->bank->type->scope, id);
}

#endif
