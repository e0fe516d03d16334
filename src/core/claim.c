// SPDX-License-Identifier: GPL-2.0
/*
 * Core counters that a claim sets aside. Its owner programs their controls and
 * values; the global control, the status and the interrupt stay with us.
 */
#include <linux/cpu.h>
#include <linux/cpuhotplug.h>
#include <linux/module.h>
#include <linux/smp.h>

#include "core/claim.h"
#include "core/counter.h"
#include "core/overflow.h"
#include "core/owner.h"
#include "core/place.h"

static int hotplug_state;

/* Lets the claimed counters run and interrupt as soon as their owner says. */
void core_open_claimed(struct core_cpu *cpu)
{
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
static void wipe(u64 counters)
{
	core_clear_controls(counters);
	core_take_status(counters);
}

/* Leaves the counters unclaimed if the running events need them. */
static void claim_here(void *info)
{
	struct core_cpu *cpu = core_enter();
	struct pmubox_claim *claim = info;

	if (core_fits(cpu, NULL, cpu->claimed | claim->counters)) {
		record_claim(cpu, claim);
		core_place(cpu);
		core_run_all(cpu);
		wipe(claim->counters);
		cpu->armed &= ~claim->counters;
		core_open_claimed(cpu);
	}
	core_leave(cpu);
}

static void release_here(void *info)
{
	struct core_cpu *cpu = core_enter();
	struct pmubox_claim *claim = info;

	wipe(claim->counters);
	forget_claim(cpu, claim);
	core_leave(cpu);
}

/* An offline CPU has no events, and its state is ours under the hotplug lock. */
static bool claim_on(unsigned int id, struct pmubox_claim *claim)
{
	struct core_cpu *cpu = per_cpu_ptr(&core_cpus, id);

	if (cpu_online(id))
		smp_call_function_single(id, claim_here, claim, true);
	else
		record_claim(cpu, claim);
	return cpu->claimed & claim->counters;
}

static void release_below(unsigned int end, struct pmubox_claim *claim)
{
	unsigned int id;

	for_each_cpu(id, claim->cpus) {
		if (id >= end)
			break;
		if (cpu_online(id))
			smp_call_function_single(id, release_here, claim, true);
		else
			forget_claim(per_cpu_ptr(&core_cpus, id), claim);
	}
}

/* Claims come one at a time, and nothing else changes the claimed counters. */
static int check_unclaimed(const struct pmubox_claim *claim, struct pmubox_reason *why)
{
	unsigned int id;

	for_each_cpu(id, claim->cpus) {
		struct core_cpu *cpu = per_cpu_ptr(&core_cpus, id);
		u64 both = cpu->claimed & claim->counters;

		if (both)
			return pmubox_because(why, -EBUSY,
					      "counter %u of CPU %u " PMUBOX_CLAIMED_BY,
					      (u32)__ffs64(both), id,
					      (*core_claim_of(cpu, both))->tag);
	}
	return 0;
}

static int core_claim(struct pmubox_claim *claim, struct pmubox_reason *why)
{
	unsigned int id;
	int error;

	error = pmubox_choose_counters(claim, core_hw.counters, why) ?:
		check_unclaimed(claim, why);
	if (error)
		return error;
	error = core_hold_counters();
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
		core_drop_counters();
	return error;
}

static void core_release(struct pmubox_claim *claim)
{
	cpus_read_lock();
	release_below(nr_cpu_ids, claim);
	cpus_read_unlock();
	core_drop_counters();
}

const struct pmubox_provider core_provider = {
	.name = CORE_NAME,
	.owner = THIS_MODULE,
	.claim = core_claim,
	.release = core_release,
};

/* A release cannot reach an offline CPU, so its counters are stopped first. */
static int change_cpu(bool online)
{
	struct core_cpu *cpu;
	unsigned long flags;

	local_irq_save(flags);
	cpu = core_enter();
	if (online)
		core_open_claimed(cpu);
	else if (cpu->claimed)
		wipe(cpu->claimed);
	core_leave(cpu);
	local_irq_restore(flags);
	return 0;
}

static int cpu_arrives(unsigned int id)
{
	return change_cpu(true);
}

static int cpu_leaves(unsigned int id)
{
	return change_cpu(false);
}

int __init core_claims_init(void)
{
	hotplug_state = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN,
						  "perf/x86/pmubox_core:online",
						  cpu_arrives, cpu_leaves);
	return min(hotplug_state, 0);
}

void core_claims_exit(void)
{
	cpuhp_remove_state_nocalls(hotplug_state);
}
