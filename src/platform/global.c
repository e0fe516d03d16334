// SPDX-License-Identifier: GPL-2.0
/*
 * On some CPUs counters stand still until the global control of their table
 * has been written, even though it already reads 0.  A die forgets that write
 * when it loses power, so it is repeated when the die returns.
 */
#define pr_fmt(fmt) "pmubox: " fmt

#include <linux/cpuhotplug.h>
#include <linux/io.h>
#include <linux/topology.h>

#include "compat/msr.h"
#include "compat/syscore.h"
#include "platform/survey.h"

/* Set while the callbacks below are registered. */
static struct pmubox_survey *watched;
static int hotplug_state;

static bool must_clear_msr(const struct pmubox_table *table)
{
	return table->domain->clear_global &&
	       table->global.access == PMUBOX_LISTED_MSR &&
	       !pmubox_address_fault(PMUBOX_LISTED_MSR, table->global.address);
}

static void start_die_of(unsigned int cpu)
{
	struct pmubox_table *table;

	list_for_each_entry(table, &watched->tables, link) {
		if (table->die != topology_logical_die_id(cpu))
			continue;
		if (table->global_ctl)
			writel(0, table->global_ctl);
		else if (must_clear_msr(table) &&
			 wrmsrq_safe(table->global.address, 0))
			pr_warn("die %u: global control MSR %#llx faults; some units may not count\n",
				table->die, table->global.address);
	}
}

/*
 * Runs on @cpu: at load for each online CPU, later for each that arrives.  A
 * die's lowest CPU stands for it, which covers a die that has just returned.
 */
static int cpu_arrives(unsigned int cpu)
{
	if (cpu == cpumask_first_and(topology_die_cpumask(cpu), cpu_online_mask))
		start_die_of(cpu);
	return 0;
}

/* The other dies return through CPU hotplug. */
static void resume_boot_die(PMUBOX_SYSCORE_ARGS)
{
	start_die_of(smp_processor_id());
}

PMUBOX_DEFINE_SYSCORE(resume_hook, .resume = resume_boot_die);

static int prepare(struct pmubox_table *table)
{
	const struct pmubox_global_entry *global = &table->global;
	const char *fault = pmubox_address_fault(global->access,
						 global->address);

	if (!fault && global->access == PMUBOX_LISTED_PCI)
		fault = "it is in PCI configuration space";
	if (!fault && global->access == PMUBOX_LISTED_MMIO)
		fault = pmubox_listed_mmio_fault(global->address, sizeof(u32));
	if (fault) {
		pr_warn("die %u: global control left alone: %s; some units may not count\n",
			table->die, fault);
		return 0;
	}
	if (global->access == PMUBOX_LISTED_MSR)
		return 0;

	table->global_ctl = ioremap(global->address, sizeof(u32));
	return table->global_ctl ? 0 : -ENOMEM;
}

/* The caller calls pmubox_global_exit(), also after a failure. */
int pmubox_global_init(struct pmubox_survey *survey)
{
	struct pmubox_table *table;
	bool needed = false;
	int err;

	list_for_each_entry(table, &survey->tables, link) {
		if (!table->domain->clear_global)
			continue;
		needed = true;
		err = prepare(table);
		if (err)
			return err;
	}
	if (!needed)
		return 0;

	watched = survey;
	hotplug_state = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN,
					  "pmubox/global:online", cpu_arrives,
					  NULL);
	if (hotplug_state < 0)
		return hotplug_state;
	register_syscore(&resume_hook);
	return 0;
}

void pmubox_global_exit(struct pmubox_survey *survey)
{
	struct pmubox_table *table;

	if (hotplug_state > 0) {
		unregister_syscore(&resume_hook);
		cpuhp_remove_state_nocalls(hotplug_state);
	}
	list_for_each_entry(table, &survey->tables, link) {
		if (table->global_ctl)
			iounmap(table->global_ctl);
	}
}
