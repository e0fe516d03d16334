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
#include "core/registers.h"
#include "lib/reason.h"

static DEFINE_MUTEX(owner_lock);
/* Events and claims, of every kind of core. */
static unsigned long holders;

/* Returns 0 or -EBUSY. */
int core_hold_counters(const struct core_hardware *hw)
{
	int error = 0;

	mutex_lock(&owner_lock);
	if (holders || reserve_evntsel_nmi(hw->reservation))
		holders++;
	else
		error = -EBUSY;
	mutex_unlock(&owner_lock);
	return error;
}

static bool is_armed(int cpu, void *unused)
{
	struct core_pmu *pmu = READ_ONCE(per_cpu(core_own_pmu, cpu));

	return pmu && READ_ONCE(per_cpu_ptr(pmu->cpu, cpu)->armed);
}

/*
 * An interrupt that has not come by now never will; later ones are not ours. Its
 * status would pass for an overflow of the built-in driver's.
 */
static void disarm(void *unused)
{
	struct core_pmu *pmu = this_cpu_read(core_own_pmu);
	struct core_cpu *cpu = this_cpu_ptr(pmu->cpu);

	core_clear_status(cpu, READ_ONCE(cpu->armed));
	WRITE_ONCE(cpu->armed, 0);
}

void core_drop_counters(const struct core_hardware *hw)
{
	mutex_lock(&owner_lock);
	if (!--holders) {
		on_each_cpu_cond(is_armed, disarm, NULL, true);
		release_evntsel_nmi(hw->reservation);
	}
	mutex_unlock(&owner_lock);
}

/*
 * Tries whether the reservation keeps the built-in driver out. A pinned, exclusive
 * event of its PMU would not: an older pinned one throws it off when it is enabled,
 * and the driver zeroes idle counters for any task that maps an event.
 */
int core_check_reservation(const struct core_hardware *hw, struct pmubox_reason *why)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_RAW,
		.size = sizeof(attr),
		.config = CORE_CODE(0xc0, 0x00),
		.disabled = 1,
		.exclude_guest = 1,
	};
	struct perf_event *event;

	/* If it is taken, the built-in driver has shown that it reserves. */
	if (!hw->reservation_in_doubt || core_hold_counters(hw))
		return 0;
	event = perf_event_create_kernel_counter(&attr, -1, current, NULL, NULL);
	core_drop_counters(hw);

	if (!IS_ERR(event)) {
		perf_event_release_kernel(event);
		return pmubox_because(why, -ENODEV,
				      "PMU version %u is not supported on this kernel: its built-in driver reserves no counter, so it cannot be kept off them",
				      hw->version);
	}
	/* With -ENOENT, there is no built-in driver. */
	if (PTR_ERR(event) == -EBUSY || PTR_ERR(event) == -ENOENT)
		return 0;
	return pmubox_because(why, PTR_ERR(event),
			      "cannot tell whether the built-in driver can be kept off the counters: error %ld",
			      PTR_ERR(event));
}

/*
 * Even with no event, the built-in driver clears the global control while perf
 * works on a context that it is part of, and afterwards sets the bits that it
 * knows. That would look like another tool's write, wipe out the trace of a real
 * one, and stop any other counter. So it is stopped while a CPU has events or claims.
 */
void core_guard_global_control(struct core_cpu *cpu, enum core_guard reason, bool wanted)
{
	cpu->guards = wanted ? cpu->guards | reason : cpu->guards & ~reason;

	if (cpu->guards && !cpu->built_in) {
		cpu->built_in = pmubox_built_in_pmu(&cpu->pmu->perf);
		if (cpu->built_in)
			pmubox_hold_enabled(cpu->built_in);
	} else if (!cpu->guards && cpu->built_in) {
		pmubox_release_enabled(cpu->built_in);
		cpu->built_in = NULL;
	}
}
