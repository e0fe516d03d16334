// SPDX-License-Identifier: GPL-2.0
/*
 * The counters have one owner at a time: this module or the built-in PMU.
 *
 * That one reserves every select while it has any event, so holding the first
 * keeps it out. A counter's reservation would not: it reserves none when it
 * uses full-width writes.
 */
#include <linux/mutex.h>
#include <linux/smp.h>
#include <asm/nmi.h>

#include "compat/sampling.h"
#include "core/owner.h"

static DEFINE_MUTEX(owner_lock);
/* Events and claims. */
static unsigned long holders;
static struct pmu *built_in;

/* Returns 0 or -EBUSY. */
int core_hold_counters(void)
{
	int error = 0;

	mutex_lock(&owner_lock);
	if (holders || reserve_evntsel_nmi(core_hw.type.event_ctl))
		holders++;
	else
		error = -EBUSY;
	mutex_unlock(&owner_lock);
	return error;
}

static bool is_armed(int cpu, void *unused)
{
	return READ_ONCE(per_cpu(core_cpus, cpu).armed);
}

/* An interrupt that has not come by now never will; later ones are not ours. */
static void disarm(void *unused)
{
	this_cpu_write(core_cpus.armed, 0);
}

void core_drop_counters(void)
{
	mutex_lock(&owner_lock);
	if (!--holders) {
		on_each_cpu_cond(is_armed, disarm, NULL, true);
		release_evntsel_nmi(core_hw.type.event_ctl);
	}
	mutex_unlock(&owner_lock);
}

/* Once our PMU is registered. */
void __init core_find_built_in(void)
{
	WRITE_ONCE(built_in, pmubox_built_in_pmu(&core_pmu));
}

/*
 * Even with no event, the built-in driver clears the global control while perf
 * works on a context that it is part of, and sets it afterwards. That would look
 * like another tool's write, and wipe out the trace of a real one. So it is
 * stopped from the first event on a CPU to the last.
 */
void core_guard_global_control(struct core_cpu *cpu)
{
	cpu->built_in = READ_ONCE(built_in);
	if (cpu->built_in)
		pmubox_hold_enabled(cpu->built_in);
}

void core_unguard_global_control(struct core_cpu *cpu)
{
	if (cpu->built_in)
		pmubox_release_enabled(cpu->built_in);
	cpu->built_in = NULL;
}
