// SPDX-License-Identifier: GPL-2.0
/*
 * Core counters that a claim sets aside. Its owner programs their controls and
 * values; the global control, the status and the interrupt stay with us.
 *
 * A claim on every CPU is noted on all of them, and acts on those of its PMU's kind.
 */
#include <linux/cpu.h>
#include <linux/module.h>
#include <linux/smp.h>

#include "core/claim.h"
#include "core/counter.h"
#include "core/overflow.h"
#include "core/owner.h"
#include "core/place.h"
#include "core/registers.h"

/* Lets the claimed counters run and interrupt as soon as their owner says. */
void core_open_claimed(struct core_cpu *cpu)
{
	core_guard_global_control(cpu, CORE_GUARD_CLAIMS, cpu->claimed);
	if (cpu->claimed)
		core_enable_globally(cpu, cpu->claimed);
	if (cpu->listening)
		core_unmask_interrupt();
}

static void record_claim(struct core_cpu *cpu, struct pmubox_claim *claim)
{
	u64 rest;

	for (rest = claim->counters; rest; rest &= rest - 1)
		*core_claim_of(cpu, rest) = claim;
	cpu->claimed |= claim->counters;
	if (pmubox_has_handler(claim))
		cpu->listening |= claim->counters;
}

static void forget_claim(struct core_cpu *cpu, const struct pmubox_claim *claim)
{
	cpu->claimed &= ~claim->counters;
	cpu->listening &= ~claim->counters;
}

/* Nobody is to be told of an overflow from before. */
static void wipe(struct core_cpu *cpu, u64 counters)
{
	core_clear_controls(cpu->hw, counters);
	core_clear_status(cpu, counters);
}

/* Leaves the counters unclaimed if the running events need them. */
static void claim_here(void *info)
{
	struct pmubox_claim *claim = info;
	struct core_cpu *cpu = core_enter(claim->private);

	if (core_fits(cpu, NULL, cpu->claimed | claim->counters)) {
		record_claim(cpu, claim);
		core_place(cpu);
		core_run_all(cpu);
		wipe(cpu, claim->counters);
		cpu->armed &= ~claim->counters;
		core_open_claimed(cpu);
	}
	core_leave(cpu);
}

static void release_here(void *info)
{
	struct pmubox_claim *claim = info;
	struct core_cpu *cpu = core_enter(claim->private);

	wipe(cpu, claim->counters);
	forget_claim(cpu, claim);
	core_guard_global_control(cpu, CORE_GUARD_CLAIMS, cpu->claimed);
	core_leave(cpu);
}

/* On any other CPU the PMU has no events, and its claims are ours under the hotplug lock. */
static bool is_at_work(const struct core_pmu *pmu, unsigned int id)
{
	return cpumask_test_cpu(id, &pmu->online);
}

static bool claim_on(unsigned int id, struct pmubox_claim *claim)
{
	struct core_pmu *pmu = claim->private;
	struct core_cpu *cpu = per_cpu_ptr(pmu->cpu, id);

	if (is_at_work(pmu, id))
		smp_call_function_single(id, claim_here, claim, true);
	else
		record_claim(cpu, claim);
	return cpu->claimed & claim->counters;
}

static void release_below(unsigned int end, struct pmubox_claim *claim)
{
	struct core_pmu *pmu = claim->private;
	unsigned int id;

	for_each_cpu(id, claim->cpus) {
		if (id >= end)
			break;
		if (is_at_work(pmu, id))
			smp_call_function_single(id, release_here, claim, true);
		else
			forget_claim(per_cpu_ptr(pmu->cpu, id), claim);
	}
}

/* Claims come one at a time, and nothing else changes the claimed counters. */
static int check_cpus(const struct pmubox_claim *claim, struct pmubox_reason *why)
{
	struct core_pmu *pmu = claim->private;
	unsigned int id;

	for_each_cpu(id, claim->cpus) {
		struct core_cpu *cpu = per_cpu_ptr(pmu->cpu, id);
		u64 both = cpu->claimed & claim->counters;

		if (READ_ONCE(per_cpu(core_own_pmu, id)) != pmu) {
			if (claim->all_cpus)
				continue;
			return pmubox_because(why, -ENODEV,
					      "CPU %u is another kind of core; see this PMU's cpulist",
					      id);
		}
		if (both)
			return pmubox_because(why, -EBUSY,
					      "counter %u of CPU %u " PMUBOX_CLAIMED_BY,
					      (u32)__ffs64(both), id,
					      (*core_claim_of(cpu, both))->tag);
	}
	return 0;
}

static struct core_pmu *find_pmu(const char *name)
{
	enum core_kind kind;

	for (kind = 0; kind < CORE_KINDS; kind++) {
		struct core_pmu *pmu = core_pmu_of_kind(kind);

		/* Pairs with core_pmu_register(). */
		if (pmu && smp_load_acquire(&pmu->registered) && !strcmp(pmu->name, name))
			return pmu;
	}
	return NULL;
}

static int core_claim(struct pmubox_claim *claim, struct pmubox_reason *why)
{
	struct core_pmu *pmu = find_pmu(claim->pmu_name);
	unsigned int id;
	int error;

	if (!pmu)
		return pmubox_because(why, -ENOENT, "this CPU has no such kind of core");
	claim->private = pmu;

	error = pmubox_choose_counters(claim, pmu->hw.counters, why) ?:
		check_cpus(claim, why);
	if (error)
		return error;
	error = core_hold_counters(&pmu->hw);
	if (error)
		return pmubox_because(why, error, CORE_BUSY_TEXT);

	cpus_read_lock();
	for_each_cpu(id, claim->cpus) {
		if (claim_on(id, claim))
			continue;
		release_below(id, claim);
		error = pmubox_because(why, -EBUSY,
				       "perf events on CPU %u need these counters; claim fewer, or stop the events",
				       id);
		break;
	}
	cpus_read_unlock();

	if (error)
		core_drop_counters(&pmu->hw);
	return error;
}

static void core_release(struct pmubox_claim *claim)
{
	struct core_pmu *pmu = claim->private;

	cpus_read_lock();
	release_below(nr_cpu_ids, claim);
	cpus_read_unlock();
	core_drop_counters(&pmu->hw);
}

const struct pmubox_provider core_provider = {
	.name = CORE_PREFIX,
	.owner = THIS_MODULE,
	.claim = core_claim,
	.release = core_release,
};

/* On that CPU. A release cannot reach it offline, so its counters are stopped first. */
void core_claims_follow_cpu(const struct core_pmu *pmu, bool online)
{
	struct core_cpu *cpu;
	unsigned long flags;

	local_irq_save(flags);
	cpu = core_enter(pmu);
	if (online) {
		core_open_claimed(cpu);
	} else if (cpu->claimed) {
		wipe(cpu, cpu->claimed);
		core_guard_global_control(cpu, CORE_GUARD_CLAIMS, false);
	}
	core_leave(cpu);
	local_irq_restore(flags);
}
