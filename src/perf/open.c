// SPDX-License-Identifier: GPL-2.0
/* Opening and closing an uncore event. Neither touches a register. */
#include <linux/anon_inodes.h>
#include <linux/file.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "compat/perf.h"
#include "lib/reason.h"
#include "perf/contend.h"
#include "perf/hotplug.h"
#include "perf/open.h"
#include "perf/recent.h"
#include "perf/refusal.h"
#include "perf/stray.h"

static int check_attr(const struct perf_event *event, struct pmubox_reason *why)
{
	const struct perf_event_attr *attr = &event->attr;

	if (attr->sample_period)
		return pmubox_because(why, -EOPNOTSUPP,
				      "uncore counters cannot sample; use perf stat, or a group such as {cpu-clock,EVENT}:S");
	if (event->cpu < 0 || (event->attach_state & PERF_ATTACH_TASK))
		return pmubox_because(why, -EINVAL,
				      "uncore counters cannot follow a task; count system-wide, with -a");
	/* perf sets exclude_guest without being asked. */
	if (attr->exclude_user || attr->exclude_kernel || attr->exclude_hv ||
	    attr->exclude_idle || attr->exclude_host)
		return pmubox_because(why, -EINVAL,
				      "uncore counters cannot tell user, kernel, guest and idle apart; leave out modifiers such as :u");
	if (pmubox_later_configs(attr))
		return pmubox_because(why, -EINVAL,
				      "this unit has no bits after config2; use the fields in format/");
	return 0;
}

#define DISAGREE "the events of this group disagree on a filter, or are too many; split the group"

static int add_member(struct pmubox_trial *trial, const struct perf_event *event,
		      struct perf_event *member, struct pmubox_reason *why)
{
	if (member->pmu != event->pmu) {
		if (is_software_event(member))
			return 0;
		return pmubox_because(why, -EINVAL,
				      "a group cannot also hold events of %s; make one group for each PMU",
				      member->pmu->name ?: "another PMU");
	}

	if (!pmubox_is_at_home(to_perf_state(member), member->cpu))
		return pmubox_because(why, -ENODEV, PMUBOX_LEADER_ENDED);
	if (!pmubox_trial_add_event(trial, &to_perf_state(member)->event))
		return pmubox_because(why, -EINVAL, DISAGREE);
	return 0;
}

static bool is_equal(const struct perf_event *event, const struct perf_event *member)
{
	return member->pmu == event->pmu && member->attr.config == event->attr.config &&
	       member->attr.config1 == event->attr.config1 &&
	       member->attr.config2 == event->attr.config2 &&
	       pmubox_is_at_home(to_perf_state(member), member->cpu);
}

/* A group has few different events, so from its end this takes linear time in all. */
static bool has_equal_sibling(const struct perf_event *event)
{
	const struct perf_event *member;

	pmubox_for_each_sibling_newest_first(member, event->group_leader) {
		if (is_equal(event, member))
			return true;
	}
	return false;
}

/* All boxes of a PMU are alike, so one trial stands for them all. */
static noinline int try_group(struct perf_event *event, const struct pmubox_encoding *encoding,
			      struct pmubox_reason *why)
{
	struct perf_event *leader = event->group_leader, *member;
	struct pmubox_trial trial __uninitialized;
	unsigned int i;
	int err = 0;

	trial.count = 0;
	for (i = 0; i < encoding->count; i++) {
		if (!pmubox_trial_add(&trial, &encoding->requests[i]))
			return pmubox_because(why, -EINVAL, DISAGREE);
	}
	if (leader != event) {
		err = add_member(&trial, event, leader, why);
		for_each_sibling_event(member, leader)
			err = err ?: add_member(&trial, event, member, why);
	}
	if (!err && !pmubox_trial_fits(&trial, U64_MAX))
		return pmubox_because(why, -EINVAL,
				      "this group can never fit on the counters that its events may use; split the group");
	return err;
}

static int check_group(struct perf_event *event, const struct pmubox_encoding *encoding,
		       struct pmubox_reason *why)
{
	if (event->group_leader == event)
		return encoding->count == 1 ? 0 : try_group(event, encoding, why);
	if (pmubox_leader_ended(event))
		return pmubox_because(why, -ENODEV, PMUBOX_LEADER_ENDED);
	return has_equal_sibling(event) ? 0 : try_group(event, encoding, why);
}

/*
 * On many PCI and MMIO units the in-tree driver writes only the low half of a control.
 * When it took our counter, its event would get our upper half.
 */
static int check_upper_half(const struct pmubox_bank *bank, const struct pmubox_encoding *encoding,
			    struct pmubox_reason *why)
{
	unsigned int i;

	if (likely(!pmubox_beside) || bank->owner != THIS_MODULE ||
	    bank->type->ops == &pmubox_msr_ops)
		return 0;
	for (i = 0; i < encoding->count; i++) {
		if (upper_32_bits(encoding->requests[i].control))
			return pmubox_because(why, -EOPNOTSUPP,
					      "beside the in-tree driver, this unit takes no config bits above 31; use that driver's PMU, or see 'pmubox doctor'");
	}
	return 0;
}

static int bank_ref_release(struct inode *inode, struct file *file)
{
	struct pmubox_bank *bank = file->private_data;

	atomic_dec(&bank->users);
	return 0;
}

static const struct file_operations bank_ref_fops = {
	.owner = THIS_MODULE,
	.release = bank_ref_release,
};

/*
 * perf still uses the PMU after our destroy callback. It pins the module until
 * then, which is enough for most banks, but not for those that can be removed.
 * Their use count drops when a file is released, which fput() puts off until
 * the closing task is done.
 */
static int hold_bank(struct pmubox_perf_event *state, struct pmubox_bank *bank,
		     struct pmubox_reason *why)
{
	struct file *file;

	if (!pmubox_bank_get(bank))
		return pmubox_because(why, -ENODEV, "the PMU is being added or removed; try again");
	if (bank->owner == THIS_MODULE && !bank->type->unnamed)
		return 0;

	file = anon_inode_getfile("[pmubox]", &bank_ref_fops, bank, O_RDONLY);
	if (IS_ERR(file)) {
		atomic_dec(&bank->users);
		return pmubox_because(why, PTR_ERR(file), "out of memory or files");
	}
	state->bank_ref = file;
	return 0;
}

static __always_inline void drop_state(struct pmubox_perf_event *state, struct pmubox_bank *bank)
{
	struct file *bank_ref = state->bank_ref;

	pmubox_event_close(&state->event);
	if (bank_ref)
		fput(bank_ref);
	else
		atomic_dec(&bank->users);
}

static void event_destroy(struct perf_event *event)
{
	struct pmubox_perf_event *state = to_perf_state(event);
	struct pmubox_pmu *pmu = to_pmubox_pmu(event->pmu);

	pmubox_wait_for_move(state);
	atomic_dec(&state->part->events);
	pmubox_pin_close(&pmu->pin, event);
	drop_state(state, pmu->bank);
}

/* Any CPU of a domain stands for it: PCM and LIKWID ignore cpumask. */
static int open_in_domain(struct perf_event *event, struct pmubox_perf_event *state,
			  const struct pmubox_encoding *encoding, struct pmubox_reason *why)
{
	struct pmubox_pmu *pmu = to_pmubox_pmu(event->pmu);
	enum pmubox_scope scope = pmu->bank->type->scope;
	struct pmubox_domain *domain = pmubox_cpu_domain(scope, event->cpu);
	struct pmubox_pmu_part *part;
	int err, owner;

	if (!domain || !pmu->parts[domain->id].span.count)
		return pmubox_because(why, -ENODEV,
				      "the %s of CPU %d has no such box; use the CPUs in cpumask",
				      pmubox_scope_name(scope), event->cpu);

	part = &pmu->parts[domain->id];
	atomic_inc(&part->events);
	/* Pairs with set_owner(): it sees this event, or we see its choice. */
	smp_mb__after_atomic();
	owner = READ_ONCE(domain->cpu);

	if (owner == PMUBOX_NO_CPU)
		err = pmubox_because(why, -ENODEV, "%s is offline; use the CPUs in cpumask",
				     domain->name);
	else if (pmubox_has_software_leader(event) && event->group_leader->cpu != owner)
		err = pmubox_because(why, -EINVAL,
				     "a group that a software event leads must be opened on CPU %d",
				     owner);
	else
		err = pmubox_event_open(&state->event, &part->span, encoding, why);
	if (err) {
		atomic_dec(&part->events);
		return err;
	}

	state->part = part;
	event->cpu = owner;
	event->hw.last_cpu = owner;
	if (domain->is_package && !pmubox_beside)
		event->event_caps |= PERF_EV_CAP_READ_ACTIVE_PKG;
	return 0;
}

static struct pmubox_perf_event *new_state(struct perf_event *event)
{
	struct pmubox_pmu *pmu = to_pmubox_pmu(event->pmu);
	struct pmubox_perf_event *state;

	/* A constant size spares the allocator its search. */
	if (unlikely(pmubox_has_software_leader(event)))
		state = kzalloc(struct_size(state, leader, 1), GFP_KERNEL);
	else
		state = kzalloc(sizeof(*state), GFP_KERNEL);
	if (!state)
		return NULL;
	state->perf = event;
	state->event.ops = &pmubox_perf_event_ops;
	state->event.kind = pmu->is_socket ? PMUBOX_BY_SOCKET : PMUBOX_BY_BOX;
	state->event.leads = event->group_leader == event;
	state->event.starvations = &pmu->starvations;
	if (unlikely(event->attr.pinned)) {
		state->event.pid = task_tgid_nr(current);
		pmubox_copy_name(state->event.comm, current->comm, sizeof(state->event.comm));
	}
	return state;
}

static inline_unless_kasan int open_event(struct perf_event *event, struct pmubox_reason *why)
{
	struct pmubox_pmu *pmu = to_pmubox_pmu(event->pmu);
	struct pmubox_encoding encoding __uninitialized;
	struct pmubox_perf_event *state;
	int err;

	err = pmubox_encode_attr(pmu->bank, &event->attr, &encoding, why) ?:
	      check_upper_half(pmu->bank, &encoding, why) ?:
	      check_group(event, &encoding, why);
	if (err)
		return err;

	state = new_state(event);
	if (!state)
		return pmubox_because(why, -ENOMEM, "out of memory");
	err = hold_bank(state, pmu->bank, why);
	if (err) {
		kfree(state);
		return err;
	}
	err = open_in_domain(event, state, &encoding, why);
	if (err) {
		drop_state(state, pmu->bank);
		return err;
	}

	event->pmu_private = state;
	event->destroy = event_destroy;
	pmubox_pin_open(&pmu->pin);
	return 0;
}

int pmubox_perf_event_init(struct perf_event *event)
{
	struct pmubox_reason why __uninitialized;
	int err;

	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (pmubox_migration_init_marker(&to_pmubox_pmu(event->pmu)->migration, event))
		return 0;

	err = check_attr(event, &why) ?: open_event(event, &why);
	return err ? pmubox_refuse(event, err, "%s", why.text) : 0;
}
