// SPDX-License-Identifier: GPL-2.0
/* The overflow interrupt, and keeping it away from half-changed state. */
#include <linux/sched/clock.h>
#include <asm/nmi.h>

#include "claim/overflow.h"
#include "core/counter.h"
#include "core/overflow.h"
#include "core/period.h"
#include "core/registers.h"
#include "core/sample.h"

static void tell_claims(struct core_cpu *cpu, u64 overflowed, struct pt_regs *regs)
{
	while (overflowed) {
		struct pmubox_claim *claim = *core_claim_of(cpu, overflowed);

		pmubox_claim_overflowed(claim, overflowed, regs);
		overflowed &= ~claim->counters;
	}
}

/*
 * All events stand still meanwhile, so that they do not count this work. Their
 * counters say which have overflowed, since the built-in driver clears every
 * status bit when it handles an NMI. Returns the number of overflows.
 */
static int handle_overflows(struct core_cpu *cpu, struct pt_regs *regs)
{
	u64 start = local_clock();
	u64 overflowed;

	overflowed = core_halt_for_interrupt(cpu);
	overflowed |= cpu->armed;
	cpu->armed = 0;

	/* Claimed counters run on, and raised no interrupt while it was masked. */
	if (cpu->listening) {
		core_unmask_interrupt();
		overflowed |= core_take_status(cpu, cpu->listening);
	}

	core_take_samples(cpu, regs, start);
	if (overflowed & ~cpu->claimed)
		core_charge_interrupt(cpu, start, local_clock());
	tell_claims(cpu, overflowed & cpu->listening, regs);

	/*
	 * Haswell raises stray NMIs if it is unmasked before the counters are
	 * loaded. core_run_all() unmasks after that, if it starts any.
	 */
	core_run_all(cpu);
	if (!cpu->armed)
		core_unmask_interrupt();
	return hweight64(overflowed);
}

/* Returns NULL if an NMI or a tracepoint has come from in there. */
struct core_cpu *core_enter(const struct core_pmu *pmu)
{
	struct core_cpu *cpu = this_cpu_ptr(pmu->cpu);

	if (READ_ONCE(cpu->inside))
		return NULL;
	WRITE_ONCE(cpu->inside, true);
	barrier();
	return cpu;
}

static noinline void handle_deferred(struct core_cpu *cpu)
{
	struct pt_regs regs = {};

	/* The interrupt's own registers are gone, but it was near here. */
	perf_fetch_caller_regs(&regs);
	handle_overflows(cpu, &regs);
}

void core_leave(struct core_cpu *cpu)
{
	/* This ends, because the periods grow as long as it goes on. */
	for (;;) {
		barrier();
		WRITE_ONCE(cpu->inside, false);
		if (!READ_ONCE(cpu->deferred))
			return;
		core_enter(cpu->pmu);
		WRITE_ONCE(cpu->deferred, false);
		handle_deferred(cpu);
	}
}

/* Returns the number of overflows. */
static int take_interrupt(struct core_cpu *cpu, struct pt_regs *regs)
{
	u64 ours = cpu->armed | cpu->listening;
	int handled;

	if (!ours)
		return 0;

	/* The status stays set, and the interrupt may stay masked, until core_leave(). */
	if (!core_enter(cpu->pmu)) {
		handled = hweight64(core_overflow_status(cpu, ours));
		if (handled)
			WRITE_ONCE(cpu->deferred, true);
		return handled;
	}

	WRITE_ONCE(cpu->deferred, false);
	handled = handle_overflows(cpu, regs);
	core_leave(cpu);
	return handled;
}

static int core_nmi(unsigned int type, struct pt_regs *regs)
{
	struct core_pmu *pmu = this_cpu_read(core_own_pmu);
	struct core_cpu *cpu;
	int handled;

	if (!pmu)
		return NMI_DONE;

	cpu = this_cpu_ptr(pmu->cpu);
	handled = take_interrupt(cpu, regs);
	if (!handled)
		return local_clock() < READ_ONCE(cpu->late_until) ? NMI_HANDLED : NMI_DONE;
	core_expect_late_nmi(cpu);
	return handled;
}

int core_overflow_init(void)
{
	/* While Intel PT runs, the built-in handler would take our status. */
	return register_nmi_handler(NMI_LOCAL, core_nmi, NMI_FLAG_FIRST,
				    KBUILD_MODNAME);
}

void core_overflow_exit(void)
{
	unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
}
