// SPDX-License-Identifier: GPL-2.0
/*
 * Learning what KVM does. It calls the built-in driver by name when it turns SVM on
 * or off, and at each entry with VMX. A module has only tracepoints for that.
 *
 * The probes stay while the module is loaded. Adding one takes the hotplug lock,
 * which is out of order under the lock of the group that a first event may join.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/smp.h>
#include <linux/suspend.h>
#include <asm/msr-index.h>
#include <asm/msr-trace.h>

#include "compat/sampling.h"
#include "compat/tracepoint.h"
#include "core/counter.h"
#include "core/guests.h"
#include "core/hypervisor.h"
#include "core/overflow.h"

/* Calls @act for this CPU, if it has events or has left counters barred. */
static void tell(void (*act)(struct core_cpu *cpu))
{
	struct core_pmu *pmu;
	struct core_cpu *cpu;
	unsigned long flags;

	local_irq_save(flags);
	pmu = this_cpu_read(core_own_pmu);
	cpu = pmu ? this_cpu_ptr(pmu->cpu) : NULL;
	if (cpu && (!list_empty(&cpu->events) || cpu->barred) && core_enter(pmu)) {
		act(cpu);
		core_leave(cpu);
	}
	local_irq_restore(flags);
}

static void restart(struct core_cpu *cpu)
{
	core_halt_all(cpu);
	core_run_all(cpu);
}

static void follow_svm(struct core_cpu *cpu)
{
	if (core_note_svm(cpu))
		restart(cpu);
}

/* A crash turns SVM off too, and must not run into our state on its way to the dump. */
static void msr_written(void *unused, unsigned int msr, u64 value, int failed)
{
	if (unlikely(msr == MSR_EFER) && !in_nmi() && !oops_in_progress)
		tell(follow_svm);
}

static bool watching_efer;

static void watch_efer(void)
{
	watching_efer = watching_efer || !register_trace_write_msr(msr_written, NULL);
	if (!watching_efer)
		pr_warn("cannot watch SVM, so exclude_guest loses counts when KVM starts or stops\n");
}

static void unwatch_efer(void)
{
	if (watching_efer)
		unregister_trace_write_msr(msr_written, NULL);
	watching_efer = false;
}

bool core_hypervisor_allows_sleep(void)
{
	return !watching_efer;
}

static void end_step(struct core_cpu *cpu)
{
	if (core_host_counters(cpu))
		restart(cpu);
}

static void end_step_here(void *unused)
{
	tell(end_step);
}

/*
 * On its way back from sleep, the kernel writes EFER before it has per-CPU data again,
 * and would crash in the tracepoint. KVM turns SVM off and on in that time, so it gets
 * a step of its own, which is all that is lost.
 */
static int power_changes(struct notifier_block *block, unsigned long action, void *unused)
{
	switch (action) {
	case PM_SUSPEND_PREPARE:
	case PM_HIBERNATION_PREPARE:
	case PM_RESTORE_PREPARE:
		unwatch_efer();
		break;
	default:
		watch_efer();
	}
	on_each_cpu(end_step_here, NULL, true);
	return NOTIFY_DONE;
}

static struct notifier_block power_notifier = { .notifier_call = power_changes };

#if PMUBOX_CAN_PROBE_KVM

static void kvm_enters(void *unused)
{
	tell(core_guest_starts);
}

static void kvm_exits(void *unused)
{
	tell(core_guest_stops);
}

/* Ours are the nearest to the guest, since another probe may read a counter. */
static struct probe {
	const char *name;
	void (*call)(void *unused);
	int priority;
	struct tracepoint *point;
} probes[] = {
	{ "kvm_entry", kvm_enters, INT_MIN },
	{ "kvm_exit", kvm_exits, INT_MAX },
};

static void attach(struct tracepoint *point, void *unused)
{
	struct probe *probe;

	for (probe = probes; probe < probes + ARRAY_SIZE(probes); probe++) {
		if (probe->point || strcmp(point->name, probe->name))
			continue;
		if (tracepoint_probe_register_prio(point, probe->call, NULL, probe->priority))
			pr_warn("cannot watch %s, so exclude_guest will not work\n", probe->name);
		else
			probe->point = point;
	}
}

static void detach(struct tracepoint *point, void *unused)
{
	struct probe *probe;

	for (probe = probes; probe < probes + ARRAY_SIZE(probes); probe++) {
		if (probe->point != point)
			continue;
		tracepoint_probe_unregister(point, probe->call, NULL);
		probe->point = NULL;
	}
}

/* It also hears of each module that is loaded when it is registered or unregistered. */
static int module_changes(struct notifier_block *block, unsigned long state, void *data)
{
	const struct module *module = ((struct tp_module *)data)->mod;
	unsigned int i;

	for (i = 0; i < module->num_tracepoints; i++) {
		struct tracepoint *point = tracepoint_ptr_deref(&module->tracepoints_ptrs[i]);

		if (state == MODULE_STATE_COMING)
			attach(point, NULL);
		else if (state == MODULE_STATE_GOING)
			detach(point, NULL);
	}
	return NOTIFY_DONE;
}

static struct notifier_block module_notifier = { .notifier_call = module_changes };

static void watch_kvm(void)
{
	for_each_kernel_tracepoint(attach, NULL);
	register_tracepoint_module_notifier(&module_notifier);
}

static void unwatch_kvm(void)
{
	unregister_tracepoint_module_notifier(&module_notifier);
	for_each_kernel_tracepoint(detach, NULL);
}

#else

static void watch_kvm(void)
{
	pr_warn("this kernel does not let a module watch KVM, so exclude_guest is ignored\n");
}

static void unwatch_kvm(void)
{
}

#endif

/* All kinds of core are alike in this. */
static bool has_host_only_bit(void)
{
	enum core_kind kind = 0;

	while (!core_pmu_of_kind(kind))
		kind++;
	return core_pmu_of_kind(kind)->hw.host_only;
}

/* Both of these need the PMU of at least one kind. */
void core_hypervisor_init(void)
{
	if (has_host_only_bit()) {
		watch_efer();
		register_pm_notifier(&power_notifier);
	} else {
		watch_kvm();
	}
}

void core_hypervisor_exit(void)
{
	if (has_host_only_bit()) {
		unregister_pm_notifier(&power_notifier);
		unwatch_efer();
	} else {
		unwatch_kvm();
	}
	tracepoint_synchronize_unregister();
}
