// SPDX-License-Identifier: GPL-2.0
/*
 * The struct pmu callbacks. Counters are programmed at once, with no
 * transaction: on 6.1, perf sends those to the built-in PMU instead of us.
 */
#include <linux/capability.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "compat/perf.h"
#include "compat/pmu.h"
#include "compat/sampling.h"
#include "core/absent.h"
#include "core/counter.h"
#include "core/loss.h"
#include "core/overflow.h"
#include "core/owner.h"
#include "core/period.h"
#include "core/place.h"
#include "core/pmu.h"
#include "core/sets.h"
#include "core/stats.h"
#include "lib/schedule.h"
#include "perf/attrs.h"
#include "perf/refusal.h"

#define HALTED	(PERF_HES_STOPPED | PERF_HES_UPTODATE)

/* Numbers follow the order of opening, and stay when a member is closed. */
static u16 next_member(struct perf_event *leader)
{
	unsigned int member = leader->nr_siblings + 1;
	struct perf_event *sibling;

	for_each_sibling_event(sibling, leader)
		if (core_of(sibling) && core_of(sibling)->member >= member)
			member = core_of(sibling)->member + 1;
	return min_t(unsigned int, member, U16_MAX);
}

static int check_member(struct core_event *ev, struct perf_event *member)
{
	if (member->pmu != ev->event->pmu && !is_software_event(member))
		return pmubox_refuse(ev->event, -EINVAL,
				     "the group has an event of %s; only software events can share it",
				     member->pmu->name);
	return 0;
}

/* perf holds the lock of the leader's context. */
static int join_group(struct core_event *ev)
{
	const struct core_request *request = &ev->request;
	struct perf_event *leader = core_leader(ev);
	struct perf_event *event = ev->event;
	struct perf_event *sibling;
	int error;

	if (pmubox_leader_ended(event))
		return pmubox_refuse(event, -ENODEV, PMUBOX_LEADER_ENDED);
	if (request->notify)
		return pmubox_refuse(event, -EINVAL,
				     "notify pauses the whole group; put it on the leader");
	if ((request->set || request->switch_after) && !core_of(leader))
		return pmubox_refuse(event, -EINVAL,
				     "set and switch_after need an event of this PMU as the group's leader");

	error = check_member(ev, leader);
	for_each_sibling_event(sibling, leader)
		error = error ?: check_member(ev, sibling);
	if (error)
		return error;

	if (!core_group_valid(ev))
		return pmubox_refuse(event, -EINVAL,
				     "the group does not fit on the counters; split it, or use set and switch_after");
	ev->member = next_member(leader);
	return 0;
}

static int prepare(struct core_event *ev)
{
	struct perf_event *event = ev->event;
	struct pmubox_reason why;
	int error;

	/* A fork must not fail, and the parent has passed every check. */
	if (event->parent) {
		ev->request = core_of(event->parent)->request;
		ev->member = core_of(event->parent)->member;
		return core_hold_counters(ev->hw);
	}

	error = core_encode(ev->hw, &event->attr, &ev->request, &why);
	if (error)
		return pmubox_refuse(event, error, "%s", why.text);

	if (core_leader(ev) != event) {
		error = join_group(ev);
		if (error)
			return error;
	}

	error = core_hold_counters(ev->hw);
	return error ? pmubox_refuse(event, error, CORE_BUSY_TEXT) : 0;
}

/* For kernels whose tasks keep a pointer to our PMU, even if the open fails. */
static void pin_module(void)
{
	static atomic_t pinned;

	if (atomic_xchg(&pinned, 1))
		return;
	__module_get(THIS_MODULE);
	pr_info(KBUILD_MODNAME ": after a per-task event, this kernel cannot unload the module\n");
}

static void core_event_destroy(struct perf_event *event)
{
	struct core_pmu *pmu = to_core_pmu(event->pmu);

	core_absent_destroy(event->pmu_private);
	kfree(event->pmu_private);
	event->pmu_private = NULL;
	core_drop_counters(&pmu->hw);
	pmubox_pin_close(&pmu->pin, event);
}

static int core_event_init(struct perf_event *event)
{
	struct core_pmu *pmu = to_core_pmu(event->pmu);
	struct core_event *ev;
	int error;

	if (event->attr.type != pmu->perf.type)
		return -ENOENT;
	/* The load may still fail, and take this PMU with it. */
	if (READ_ONCE(THIS_MODULE->state) != MODULE_STATE_LIVE)
		return -ENODEV;

	/* One event shuts everyone else out. A child is opened by its fork. */
	if (!event->parent && !perfmon_capable())
		return pmubox_refuse(event, -EACCES,
				     "an event takes the counters from all other users, so it needs CAP_PERFMON");

	if (PMUBOX_TASKS_KEEP_PMU && event->attach_state & PERF_ATTACH_TASK)
		pin_module();

	ev = kzalloc(sizeof(*ev), GFP_KERNEL);
	if (!ev)
		return -ENOMEM;
	ev->event = event;
	ev->hw = &pmu->hw;
	ev->counter = PMUBOX_NO_COUNTER;
	ev->control_of = PMUBOX_NO_COUNTER;
	INIT_LIST_HEAD(&ev->node);
	INIT_LIST_HEAD(&ev->leaving);

	error = prepare(ev);
	if (error) {
		kfree(ev);
		return error;
	}

	core_absent_init(ev);
	core_sets_init(ev);
	if (is_sampling_event(event))
		core_begin_period(ev, event->hw.sample_period);

	if (ev->request.notify)
		pmubox_wake_at_each_sample(event);

	event->pmu_private = ev;
	event->destroy = core_event_destroy;
	pmubox_pin_open(&pmu->pin);
	return 0;
}

/* Decided for a whole group at once, so that one that fails counts nothing. */
static bool admit(struct core_cpu *cpu, struct core_event *ev)
{
	struct perf_event *leader = core_leader(ev);

	if (leader != ev->event && core_of(leader))
		return true;
	if (core_fits(cpu, leader, cpu->claimed)) {
		ev->starved = false;
		return true;
	}
	if (!ev->starved && cpu->claimed && core_fits(cpu, leader, 0)) {
		u64 taken = cpu->claimed & ev->request.counters;

		ev->starved = true;
		core_note_starved(cpu->pmu, (*core_claim_of(cpu, taken ?: cpu->claimed))->tag);
	}
	return false;
}

static int core_event_add(struct perf_event *event, int flags)
{
	struct core_pmu *pmu = to_core_pmu(event->pmu);
	struct core_event *ev = core_of(event);
	struct core_cpu *cpu = core_enter(pmu);

	ev->absent = this_cpu_read(core_own_pmu) != pmu;
	if (ev->absent) {
		core_absent_add(ev);
		core_leave(cpu);
		return 0;
	}
	if (!admit(cpu, ev)) {
		core_leave(cpu);
		return -EAGAIN;
	}

	event->hw.state = flags & PERF_EF_START ? 0 : HALTED;
	ev->paused = false;
	core_guard_global_control(cpu, CORE_GUARD_EVENTS, true);
	list_add_tail(&ev->node, &cpu->events);
	core_settle_loss(ev);
	core_sets_add(ev);

	/* A group starts as one, so that no overflow meets half of it. */
	if (core_group_complete(core_leader(ev))) {
		core_place(cpu);
		core_run_all(cpu);
	}
	core_leave(cpu);
	return 0;
}

/*
 * When a leader is closed, perf makes each member a group of its own, and does
 * not tell us. One that was waiting for its set's turn, or was paused with its
 * leader, would stand still while perf has it running.
 */
static void adopt(struct irq_work *work)
{
	struct core_cpu *cpu = core_enter(container_of(work, struct core_cpu, adoption)->pmu);
	bool room = core_fits(cpu, NULL, cpu->claimed);
	struct core_event *ev;

	list_for_each_entry(ev, &cpu->events, node) {
		if (core_leader(ev) != ev->event)
			continue;
		if (!ev->wake)
			ev->paused = false;
		/* A true leader waits only while another set has the turn. */
		if (!ev->waiting || ev->turns.now != ev->request.set)
			continue;
		if (room)
			ev->waiting = false;
		else
			pmubox_disable_later(ev->event);
	}
	core_place(cpu);
	core_run_all(cpu);
	core_leave(cpu);
}

/*
 * @leader has left @cpu. Whether its members follow is known only when perf is
 * done, and lets interrupts in again.
 */
static void watch_members(struct core_cpu *cpu, struct core_event *leader)
{
	struct core_event *ev;

	list_for_each_entry(ev, &cpu->events, node) {
		if (core_same_group(ev, leader) && (ev->waiting || ev->paused))
			irq_work_queue(&cpu->adoption);
	}
}

static void del_present(struct core_cpu *cpu, struct core_event *ev)
{
	struct perf_event *event = ev->event;

	core_halt(cpu, ev);
	event->hw.state = HALTED;
	ev->counter = PMUBOX_NO_COUNTER;
	list_del_init(&ev->node);
	core_guard_global_control(cpu, CORE_GUARD_EVENTS, !list_empty(&cpu->events));
	perf_event_update_userpage(event);

	if (ev->wake) {
		ev->wake = false;
		pmubox_wake_reader(event);
	}

	core_sets_del(cpu, ev);
	if (core_leader(ev) == event)
		watch_members(cpu, ev);
	core_run_all(cpu);
}

static void core_event_del(struct perf_event *event, int unused)
{
	struct core_event *ev = core_of(event);
	struct core_cpu *cpu;
	unsigned long flags;

	/* On PREEMPT_RT, 6.1 disables a paused event with interrupts on. */
	local_irq_save(flags);
	cpu = core_enter(to_core_pmu(event->pmu));
	if (!ev->absent)
		del_present(cpu, ev);
	core_report_loss_later(cpu, ev);
	core_leave(cpu);
	local_irq_restore(flags);
}

static void core_event_start(struct perf_event *event, int flags)
{
	struct core_cpu *cpu = core_enter(to_core_pmu(event->pmu));

	event->hw.state = 0;
	core_run_all(cpu);
	core_leave(cpu);
}

/*
 * Unlike the others, stop and read can come from inside: from our own samples,
 * or from a tracepoint or NMI that throttles a group or runs a BPF program.
 */
static void core_event_stop(struct perf_event *event, int flags)
{
	struct core_cpu *cpu = core_enter(to_core_pmu(event->pmu));

	event->hw.state = HALTED;
	if (!cpu)
		return;
	core_halt(cpu, core_of(event));
	core_leave(cpu);
}

static void core_event_read(struct perf_event *event)
{
	struct core_cpu *cpu = core_enter(to_core_pmu(event->pmu));

	if (!cpu)
		return;
	core_update(cpu, core_of(event));
	core_report_loss_at_read(core_of(event));
	core_leave(cpu);
}

/* perf takes pmu_enable only together with this. */
static void core_pmu_disable(struct pmu *pmu)
{
}

static void core_pmu_enable(struct pmu *pmu)
{
	core_report_leavers(this_cpu_ptr(to_core_pmu(pmu)->cpu));
}

/*
 * Not "cpus", as the built-in PMUs have it. The perf tool takes a PMU with that file
 * for one of the CPU's own, and "perf stat -e cycles" would show each count twice.
 */
static ssize_t cpulist_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct core_pmu *pmu = to_core_pmu(dev_get_drvdata(dev));

	return sysfs_emit(buf, "%*pbl\n", cpumask_pr_args(&pmu->online));
}
static DEVICE_ATTR_RO(cpulist);

static struct attribute *own_attrs[] = {
	&dev_attr_cpulist.attr,
	NULL
};

static const struct attribute_group own_group = {
	.attrs = own_attrs,
};

static void free_groups(struct core_pmu *pmu)
{
	pmubox_free_group(pmu->events);
	pmubox_free_group(pmu->formats);
}

int core_pmu_register(struct core_pmu *pmu)
{
	int cpu, error = -ENOMEM;

	for_each_possible_cpu(cpu)
		pmubox_init_hard_irq_work(&per_cpu_ptr(pmu->cpu, cpu)->adoption, adopt);

	pmu->formats = pmubox_format_group(pmu->hw.type.formats);
	pmu->events = pmubox_events_group(pmu->hw.type.events);
	pmu->groups[0] = pmu->formats;
	pmu->groups[1] = pmu->events;
	pmu->groups[2] = &core_stats_group;
	pmu->groups[3] = &own_group;
	pmu->perf = (struct pmu) {
		.module = THIS_MODULE,
		.attr_groups = pmu->groups,
		.task_ctx_nr = perf_hw_context,
		.capabilities = PMUBOX_CORE_PMU_CAPS,
		.pmu_disable = core_pmu_disable,
		.pmu_enable = core_pmu_enable,
		.event_init = core_event_init,
		.add = core_event_add,
		.del = core_event_del,
		.start = core_event_start,
		.stop = core_event_stop,
		.read = core_event_read,
	};

	if (pmu->formats && pmu->events)
		error = pmubox_pmu_register(&pmu->perf, pmu->name, &pmu->pin);
	if (error) {
		free_groups(pmu);
		return error;
	}
	/* A claim needs perf's part too. */
	smp_store_release(&pmu->registered, true);
	return 0;
}

void core_pmu_unregister(struct core_pmu *pmu)
{
	int cpu;

	pmubox_pmu_unregister(&pmu->pin);
	free_groups(pmu);
	for_each_possible_cpu(cpu)
		irq_work_sync(&per_cpu_ptr(pmu->cpu, cpu)->adoption);
}
