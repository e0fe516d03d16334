// SPDX-License-Identifier: GPL-2.0
/*
 * A PMU for each kind of core. Only a core itself can say which kind it is, so
 * one that has never been online may yet bring a new PMU.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/cpu.h>
#include <linux/cpuhotplug.h>
#include <linux/mutex.h>
#include <linux/slab.h>
#include <linux/smp.h>
#include <linux/workqueue.h>

#include "core/claim.h"
#include "core/identify.h"
#include "core/kinds.h"
#include "core/owner.h"
#include "core/pmu.h"

static const char *const names[CORE_KINDS] = {
	[CORE_MAIN] = CORE_PREFIX "core",
	[CORE_ATOM] = CORE_PREFIX "atom",
	[CORE_LOW_POWER] = CORE_PREFIX "lowpower",
};

static int hotplug_state;

struct question {
	struct core_hardware *hw;
	struct pmubox_reason why;
	int error;
};

static void ask_here(void *info)
{
	struct question *question = info;

	question->error = core_identify(question->hw, &question->why);
}

static int add_kind(struct core_pmu *pmu)
{
	unsigned int id;

	pmu->cpu = alloc_percpu(struct core_cpu);
	if (!pmu->cpu)
		return -ENOMEM;
	pmu->name = names[pmu->hw.kind];

	for_each_possible_cpu(id) {
		struct core_cpu *cpu = per_cpu_ptr(pmu->cpu, id);

		cpu->pmu = pmu;
		cpu->hw = &pmu->hw;
		INIT_LIST_HEAD(&cpu->events);
		INIT_LIST_HEAD(&cpu->leaving);
	}
	/* Pairs with core_pmu_of_kind(). */
	smp_store_release(&core_pmus[pmu->hw.kind], pmu);
	return 0;
}

/* The PMU for the kind of core that @id is, or ERR_PTR(). */
static struct core_pmu *find_kind(unsigned int id)
{
	struct core_pmu *pmu = kzalloc(sizeof(*pmu), GFP_KERNEL);
	struct question question = { .error = -ENXIO };
	enum core_kind kind;

	if (!pmu)
		return ERR_PTR(-ENOMEM);

	question.hw = &pmu->hw;
	smp_call_function_single(id, ask_here, &question, true);
	if (question.error) {
		pr_err("%s\n", question.why.text);
		kfree(pmu);
		return ERR_PTR(question.error);
	}

	kind = pmu->hw.kind;
	if (core_pmus[kind] || add_kind(pmu))
		kfree(pmu);
	return core_pmus[kind] ?: ERR_PTR(-ENOMEM);
}

/* For an online CPU, under the hotplug lock. */
static int meet(unsigned int id)
{
	struct core_pmu *pmu = per_cpu(core_own_pmu, id);
	unsigned int alike;

	if (!pmu) {
		pmu = find_kind(id);
		if (IS_ERR(pmu))
			return PTR_ERR(pmu);
		for_each_cpu(alike, core_is_hybrid() ? cpumask_of(id) : cpu_possible_mask)
			WRITE_ONCE(per_cpu(core_own_pmu, alike), pmu);
	}
	cpumask_set_cpu(id, &pmu->online);
	return 0;
}

static int publish(struct core_pmu *pmu)
{
	const struct core_hardware *hw = &pmu->hw;
	struct pmubox_reason why;
	int error;

	error = core_check_reservation(hw, &why);
	if (error) {
		pr_err("%s\n", why.text);
		return error;
	}
	error = core_pmu_register(pmu);
	if (error)
		return error;

	pr_info("%s cores, PMU version %u: %s has %lu general and %lu fixed counters\n",
		hw->model->name ?: "unknown", hw->version, pmu->name,
		hweight_long(hw->counters & CORE_GENERAL_MASK),
		hweight_long(hw->counters >> CORE_FIXED));
	if (!hw->model->name)
		pr_warn("this core's event constraints are unknown; give counter_mask where its event list has one\n");
	return 0;
}

/* Not under the hotplug lock, which perf takes in a PMU's sysfs files. */
static int publish_new_kinds(void)
{
	static DEFINE_MUTEX(lock);
	enum core_kind kind;
	int error = 0;

	mutex_lock(&lock);
	for (kind = 0; !error && kind < CORE_KINDS; kind++) {
		struct core_pmu *pmu = core_pmu_of_kind(kind);

		if (pmu && !pmu->registered)
			error = publish(pmu);
	}
	mutex_unlock(&lock);
	return error;
}

static void publish_late(struct work_struct *work)
{
	int error = publish_new_kinds();

	if (error)
		pr_err("no PMU for the kind of core that has come online: error %d\n", error);
}

static DECLARE_WORK(late_kind, publish_late);

/* A CPU that we cannot serve comes online all the same. */
static int cpu_arrives(unsigned int id)
{
	struct core_pmu *pmu;

	if (meet(id)) {
		pr_err("nothing will be counted on CPU %u\n", id);
		return 0;
	}
	pmu = per_cpu(core_own_pmu, id);
	core_claims_follow_cpu(pmu, true);
	if (!READ_ONCE(pmu->registered))
		schedule_work(&late_kind);
	return 0;
}

static int cpu_leaves(unsigned int id)
{
	struct core_pmu *pmu = per_cpu(core_own_pmu, id);

	if (pmu) {
		core_claims_follow_cpu(pmu, false);
		cpumask_clear_cpu(id, &pmu->online);
	}
	return 0;
}

static int __init watch_cpus(void)
{
	unsigned int id;
	int error = 0;

	cpus_read_lock();
	for_each_online_cpu(id)
		error = error ?: meet(id);
	hotplug_state = error ?:
		cpuhp_setup_state_nocalls_cpuslocked(CPUHP_AP_ONLINE_DYN,
						     "perf/x86/pmubox_core:online",
						     cpu_arrives, cpu_leaves);
	cpus_read_unlock();
	return min(hotplug_state, 0);
}

int __init core_kinds_init(void)
{
	int error = watch_cpus() ?: publish_new_kinds();

	if (error)
		core_kinds_exit();
	return error;
}

void core_kinds_exit(void)
{
	enum core_kind kind;

	if (hotplug_state > 0)
		cpuhp_remove_state_nocalls(hotplug_state);
	cancel_work_sync(&late_kind);

	for (kind = 0; kind < CORE_KINDS; kind++) {
		struct core_pmu *pmu = core_pmus[kind];

		if (!pmu)
			continue;
		if (pmu->registered)
			core_pmu_unregister(pmu);
		free_percpu(pmu->cpu);
		kfree(pmu);
	}
}
