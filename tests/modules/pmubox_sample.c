// SPDX-License-Identifier: GPL-2.0
/*
 * A module that claims core counters, with every kind of resource. It samples
 * three user-mode events, on counters 0, 2 and 3.
 *
 * Write 1 to its parameter "active" to claim and 0 to release; "report" says
 * what the handlers have seen since the claim.
 */
#include <linux/cpu.h>
#include <linux/module.h>
#include <linux/smp.h>
#include <linux/sysfs.h>
#include <asm/perf_event.h>
#include <pmubox/claim.h>

#include "compat/msr.h"

#define COUNTERS	(BIT(0) | GENMASK(3, 2))
#define NUM_COUNTERS	4

static char *pmu = "pmubox_core";
module_param(pmu, charp, 0644);
MODULE_PARM_DESC(pmu, "The PMU to claim");

static int cpu = -1;
module_param(cpu, int, 0644);
MODULE_PARM_DESC(cpu, "The CPU to claim on, or -1 for all");

static ushort events[NUM_COUNTERS] = { 0x412e, 0, 0x4f2e, 0x00c5 };
module_param_array(events, ushort, NULL, 0644);
MODULE_PARM_DESC(events, "Unit mask and event code, by counter");

static uint period = 10;
module_param(period, uint, 0644);
MODULE_PARM_DESC(period, "Events from one overflow to the next");

static uint threshold = 4;
module_param(threshold, uint, 0644);
MODULE_PARM_DESC(threshold, "Entries in the event buffer");

static uint entry_size;
module_param(entry_size, uint, 0644);
MODULE_PARM_DESC(entry_size, "Bytes in each entry, or 0");

static uint extended;
module_param(extended, uint, 0644);
MODULE_PARM_DESC(extended, "An extended configuration register to ask for too");

/* Changed under the lock of the module's parameters. */
static struct pmubox_claim *claim;

static struct {
	atomic_t interrupts;
	atomic_t overflows[NUM_COUNTERS];
	atomic_t batches;
	atomic_t entries;
	atomic_t wrong;
	struct pmubox_buffer_entry last;
} seen;

static bool is_intel(void)
{
	return boot_cpu_data.x86_vendor == X86_VENDOR_INTEL;
}

/* Intel's registers take 32 bits, and extend the sign. AMD's take all 48. */
static void load_counter(unsigned int counter)
{
	if (is_intel())
		wrmsrq_safe(MSR_ARCH_PERFMON_PERFCTR0 + counter, (u32)-period);
	else
		wrmsrq_safe(MSR_F15H_PERF_CTR + 2 * counter, BIT_ULL(48) - period);
}

static u32 select_msr(unsigned int counter)
{
	return is_intel() ? MSR_ARCH_PERFMON_EVENTSEL0 + counter :
			    MSR_F15H_PERF_CTL + 2 * counter;
}

static void start_here(void *unused)
{
	const unsigned long counters = COUNTERS;
	unsigned int i;

	for_each_set_bit(i, &counters, NUM_COUNTERS) {
		load_counter(i);
		wrmsrq_safe(select_msr(i),
			    events[i] | ARCH_PERFMON_EVENTSEL_USR |
			    ARCH_PERFMON_EVENTSEL_INT |
			    ARCH_PERFMON_EVENTSEL_ENABLE);
	}
}

static void on_overflow(u64 overflowed, struct pmubox_claim *handle)
{
	const unsigned long counters = overflowed;
	unsigned int i;

	atomic_inc(&seen.interrupts);
	if (handle != READ_ONCE(claim) || (overflowed & ~COUNTERS))
		atomic_inc(&seen.wrong);
	for_each_set_bit(i, &counters, NUM_COUNTERS) {
		atomic_inc(&seen.overflows[i]);
		load_counter(i);
	}
}

static void on_buffer(void *entries, size_t size, unsigned int count,
		      struct pmubox_claim *handle)
{
	const size_t known = sizeof(seen.last);
	unsigned int i;

	atomic_inc(&seen.batches);
	atomic_add(count, &seen.entries);
	if (handle != READ_ONCE(claim) || size != (entry_size ?: known))
		atomic_inc(&seen.wrong);

	for (i = 0; i < count; i++) {
		struct pmubox_buffer_entry *entry = entries + i * size;

		if (memchr_inv(entry + 1, 0, size - known) ||
		    (i && entry->cpu == seen.last.cpu &&
		     entry->time < seen.last.time))
			atomic_inc(&seen.wrong);
		seen.last = *entry;
	}
	/* The entries are ours to work in. */
	memset(entries, 0xff, count * size);
}

static int start(void)
{
	const struct pmubox_resource resources[] = {
		{ .type = PMUBOX_RESOURCE_TAG, .tag = "sample" },
		{ .type = PMUBOX_RESOURCE_COUNTER, .counter = 0 },
		{ .type = PMUBOX_RESOURCE_RANGE, .range = { 2, 3 } },
		{ .type = PMUBOX_RESOURCE_OVERFLOW, .overflow = on_overflow },
		{ .type = PMUBOX_RESOURCE_BUFFER,
		  .buffer = { on_buffer, entry_size, threshold } },
		{ .type = PMUBOX_RESOURCE_EXTENDED, .extended = extended },
	};
	const struct cpumask *cpus;
	int err;

	if (cpu >= (int)nr_cpu_ids)
		return -EINVAL;
	cpus = cpu < 0 ? NULL : cpumask_of(cpu);

	memset(&seen, 0, sizeof(seen));
	err = pmubox_claim_counters(pmu, cpus, resources,
				    ARRAY_SIZE(resources) - !extended, &claim);
	if (err)
		return err;

	cpus_read_lock();
	on_each_cpu_mask(cpus ?: cpu_online_mask, start_here, NULL, true);
	cpus_read_unlock();
	return 0;
}

/* The release stops the counters. A handler that ran later would be "wrong". */
static int stop(void)
{
	int err = pmubox_release_counters(claim);

	WRITE_ONCE(claim, NULL);
	return err;
}

static int set_active(const char *text, const struct kernel_param *param)
{
	bool active;

	if (kstrtobool(text, &active))
		return -EINVAL;
	/* A load that fails, or an exit that has run, would leave the claim. */
	if (THIS_MODULE->state != MODULE_STATE_LIVE)
		return -EPERM;
	if (!active)
		return stop();
	return claim ? -EALREADY : start();
}

static int get_active(char *text, const struct kernel_param *param)
{
	return sysfs_emit(text, "%d\n", !!claim);
}

static const struct kernel_param_ops active_ops = {
	.set = set_active,
	.get = get_active,
};
module_param_cb(active, &active_ops, NULL, 0644);
MODULE_PARM_DESC(active, "Whether the counters are claimed and running");

static int get_report(char *text, const struct kernel_param *param)
{
	return sysfs_emit(text,
			  " interrupts=%d on0=%d on2=%d on3=%d batches=%d entries=%d wrong=%d cpu=%u counter=%u pid=%d tid=%d user=%d ip=%llu\n",
			  atomic_read(&seen.interrupts),
			  atomic_read(&seen.overflows[0]),
			  atomic_read(&seen.overflows[2]),
			  atomic_read(&seen.overflows[3]),
			  atomic_read(&seen.batches), atomic_read(&seen.entries),
			  atomic_read(&seen.wrong), seen.last.cpu,
			  seen.last.counter, seen.last.pid, seen.last.tid,
			  seen.last.user, seen.last.ip);
}

static int set_report(const char *text, const struct kernel_param *param)
{
	return -EPERM;
}

static const struct kernel_param_ops report_ops = {
	.set = set_report,
	.get = get_report,
};
module_param_cb(report, &report_ops, NULL, 0444);
MODULE_PARM_DESC(report, "What the handlers have seen, and the last entry");

static void __exit sample_exit(void)
{
	kernel_param_lock(THIS_MODULE);
	if (claim)
		stop();
	kernel_param_unlock(THIS_MODULE);
}
module_exit(sample_exit);

MODULE_DESCRIPTION("An example of claiming counters from pmubox");
MODULE_LICENSE("GPL");
