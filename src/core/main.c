// SPDX-License-Identifier: GPL-2.0
/* pmubox_core.ko: set-up and unwinding. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>
#include <asm/cpufeature.h>

#include "claim/claim.h"
#include "compat/syscore.h"
#include "core/claim.h"
#include "core/counter.h"
#include "core/hypervisor.h"
#include "core/kinds.h"
#include "core/overflow.h"
#include "lib/version.h"

/* Only the boot CPU is left by now, and it loses its registers. */
static int core_suspend(PMUBOX_SYSCORE_ARGS)
{
	struct core_pmu *pmu = this_cpu_read(core_own_pmu);
	struct core_cpu *cpu;

	if (!core_hypervisor_allows_sleep()) {
		pr_err("the machine would not wake; unload this module first\n");
		return -EBUSY;
	}
	if (!pmu)
		return 0;
	cpu = core_enter(pmu);
	core_halt_all(cpu);
	cpu->armed = 0;
	cpu->deferred = false;
	core_leave(cpu);
	return 0;
}

static void core_resume(PMUBOX_SYSCORE_ARGS)
{
	struct core_pmu *pmu = this_cpu_read(core_own_pmu);
	struct core_cpu *cpu;

	if (!pmu)
		return;
	cpu = core_enter(pmu);
	core_open_claimed(cpu);
	core_run_all(cpu);
	core_leave(cpu);
}

PMUBOX_DEFINE_SYSCORE(core_syscore, .suspend = core_suspend,
		      .resume = core_resume);

static int __init core_init(void)
{
	int error;

	if (!boot_cpu_has(X86_FEATURE_APIC)) {
		pr_err("overflow interrupts need the local APIC; boot without nolapic\n");
		return -ENODEV;
	}

	/* It passes the PMU's MSRs and interrupts through an interface of its own. */
	if (boot_cpu_has(X86_FEATURE_XENPV)) {
		pr_err("a paravirtual Xen domain is not supported\n");
		return -ENODEV;
	}

	error = core_kinds_init();
	if (error)
		return error;
	error = core_overflow_init();
	if (error) {
		core_kinds_exit();
		return error;
	}
	register_syscore(&core_syscore);
	core_hypervisor_init();

	/* Nothing may fail after this, since claims can be made at once. */
	pmubox_set_core_provider(&core_provider);
	return 0;
}
module_init(core_init);

static void __exit core_exit(void)
{
	pmubox_set_core_provider(NULL);
	core_hypervisor_exit();
	unregister_syscore(&core_syscore);
	core_overflow_exit();
	core_kinds_exit();
}
module_exit(core_exit);

MODULE_DESCRIPTION("Intel and AMD core PMUs with perfmon2's sampling features");
MODULE_VERSION(PMUBOX_VERSION);
MODULE_LICENSE("GPL");
