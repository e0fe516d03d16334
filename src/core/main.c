// SPDX-License-Identifier: GPL-2.0
/* pmubox_core.ko: set-up and unwinding. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>
#include <asm/cpufeature.h>

#include "claim/claim.h"
#include "compat/cpu.h"
#include "compat/msr.h"
#include "compat/syscore.h"
#include "core/claim.h"
#include "core/counter.h"
#include "core/models.h"
#include "core/overflow.h"
#include "core/pmu.h"
#include "lib/version.h"

#define CPUID_PERFMON			0xa
/* In IA32_PERF_CAPABILITIES. */
#define CAPABILITY_FULL_WIDTH		BIT_ULL(13)

static void __init identify(struct core_identity *id)
{
	u64 capabilities;

	*id = (struct core_identity) {
		.model = core_find_model(boot_cpu_data.x86,
					 boot_cpu_data.x86_model),
		.hybrid = boot_cpu_has(X86_FEATURE_HYBRID_CPU),
		.force_abort = boot_cpu_has(X86_FEATURE_TSX_FORCE_ABORT) &&
			       !boot_cpu_has(X86_FEATURE_RTM_ALWAYS_ABORT),
	};

	if (boot_cpu_data.x86_vendor == X86_VENDOR_INTEL &&
	    boot_cpu_has(X86_FEATURE_ARCH_PERFMON))
		cpuid(CPUID_PERFMON, &id->eax, &id->ebx, &id->ecx, &id->edx);

	if (boot_cpu_has(X86_FEATURE_PDCM) &&
	    !rdmsrq_safe(MSR_IA32_PERF_CAPABILITIES, &capabilities))
		id->full_width = capabilities & CAPABILITY_FULL_WIDTH;
}

static int __init find_hardware(void)
{
	struct core_identity id;
	struct pmubox_reason why;
	int error;

	if (!boot_cpu_has(X86_FEATURE_APIC)) {
		pr_err("overflow interrupts need the local APIC; boot without nolapic\n");
		return -ENODEV;
	}

	identify(&id);
	error = core_describe(&core_hw, &id, &why);
	if (error) {
		pr_err("%s\n", why.text);
		return error;
	}

	pr_info("%s PMU, version %u: %lu general and %lu fixed counters\n",
		core_hw.model->name ?: "unknown", core_hw.version,
		hweight_long(core_hw.counters & CORE_GENERAL_MASK),
		hweight_long(core_hw.counters >> CORE_FIXED));
	if (!core_hw.model->name)
		pr_warn("this core's event constraints are unknown; give counter_mask where its event list has one\n");
	return 0;
}

/* Only the boot CPU is left by now, and it loses its registers. */
static int core_suspend(PMUBOX_SYSCORE_ARGS)
{
	struct core_cpu *cpu = core_enter();

	core_halt_all(cpu);
	cpu->armed = 0;
	cpu->deferred = false;
	core_leave(cpu);
	return 0;
}

static void core_resume(PMUBOX_SYSCORE_ARGS)
{
	struct core_cpu *cpu = core_enter();

	core_open_claimed(cpu);
	core_run_all(cpu);
	core_leave(cpu);
}

PMUBOX_DEFINE_SYSCORE(core_syscore, .suspend = core_suspend,
		      .resume = core_resume);

static int __init core_init(void)
{
	int cpu, error;

	error = find_hardware();
	if (error)
		return error;

	for_each_possible_cpu(cpu) {
		INIT_LIST_HEAD(&per_cpu(core_cpus, cpu).events);
		INIT_LIST_HEAD(&per_cpu(core_cpus, cpu).leaving);
	}

	error = core_overflow_init();
	if (error)
		return error;
	register_syscore(&core_syscore);

	error = core_claims_init();
	if (error)
		goto remove_handlers;

	/* Nothing may fail after this, since events can be opened at once. */
	error = core_pmu_register();
	if (error)
		goto remove_claims;
	pmubox_set_core_provider(&core_provider);
	return 0;

remove_claims:
	core_claims_exit();
remove_handlers:
	unregister_syscore(&core_syscore);
	core_overflow_exit();
	return error;
}
module_init(core_init);

static void __exit core_exit(void)
{
	pmubox_set_core_provider(NULL);
	core_pmu_unregister();
	core_claims_exit();
	unregister_syscore(&core_syscore);
	core_overflow_exit();
}
module_exit(core_exit);

MODULE_DESCRIPTION("Intel core PMU with perfmon2's sampling features");
MODULE_VERSION(PMUBOX_VERSION);
MODULE_LICENSE("GPL");
