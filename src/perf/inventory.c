// SPDX-License-Identifier: GPL-2.0
/*
 * The lists of domains and boxes in /sys/module/pmubox. The files are binary,
 * since their text may be longer than a page.
 */
#include <linux/cpu.h>
#include <linux/fs.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "compat/cpu.h"
#include "engine/registry.h"
#include "perf/hotplug.h"
#include "perf/inventory.h"

static const char *const state_names[] = {
	[PMUBOX_UNPROBED] = "unprobed",
	[PMUBOX_LIVE] = "live",
	[PMUBOX_DISABLED] = "disabled",
	[PMUBOX_BROKEN] = "broken",
};

/* The kernel does not publish the logical numbers that our other files use. */
static void print_domains(struct pmubox_text *text, struct cpumask *online)
{
	const struct pmubox_domain *domain;
	unsigned int cpu;
	int socket;

	pmubox_for_each_domain(domain) {
		socket = -1;
		cpumask_clear(online);
		for_each_present_cpu(cpu) {
			if (!pmubox_cpu_has_run(cpu) ||
			    pmubox_cpu_domain(domain->scope, cpu) != domain)
				continue;
			if (socket < 0)
				socket = topology_physical_package_id(cpu);
			if (cpu_online(cpu))
				cpumask_set_cpu(cpu, online);
		}
		if (socket >= 0)
			pmubox_put(text, "scope=%s domain=%u socket=%d cpus=%*pbl\n",
				   pmubox_scope_name(domain->scope), domain->id, socket,
				   cpumask_pr_args(online));
	}
}

static void print_boxes(struct pmubox_text *text, struct cpumask *scratch)
{
	const struct pmubox_bank *bank;
	const struct pmubox_box *box;

	list_for_each_entry(bank, &pmubox_banks, node) {
		pmubox_for_each_box(box, bank)
			pmubox_put(text, "pmu=%s scope=%s domain=%u state=%s\n", box->name,
				   pmubox_scope_name(box->domain->scope), box->domain->id,
				   state_names[box->state]);
	}
}

static void print_dead_boxes(struct pmubox_text *text, struct cpumask *scratch)
{
	const struct pmubox_bank *bank;
	const struct pmubox_box *box;

	list_for_each_entry(bank, &pmubox_banks, node) {
		pmubox_for_each_box(box, bank) {
			if (box->cause_of_death)
				pmubox_put(text, "%s %s: %s\n", box->name, box->domain->name,
					   box->cause_of_death);
		}
	}
}

static void print_departures(struct pmubox_text *text, struct cpumask *scratch)
{
	pmubox_put(text, "%lu\n", pmubox_departures());
}

static void print_mode(struct pmubox_text *text, struct cpumask *scratch)
{
	pmubox_put(text, "%s\n", pmubox_beside ? "beside" : "alone");
}

/* The text is printed twice: first to measure it. */
ssize_t pmubox_list_read(struct file *file, struct kobject *kobj,
			 PMUBOX_BIN_READ_CONST struct bin_attribute *attr, char *buffer,
			 loff_t offset, size_t count)
{
	const struct pmubox_list_file *list = container_of(attr, struct pmubox_list_file, attr);
	struct pmubox_text text = {};
	ssize_t length = -ENOMEM;
	cpumask_var_t scratch;

	if (!alloc_cpumask_var(&scratch, GFP_KERNEL))
		return -ENOMEM;
	cpus_read_lock();
	mutex_lock(&pmubox_banks_lock);
	list->print(&text, scratch);
	text = (struct pmubox_text) { .size = text.length + 1 };
	text.buffer = kvmalloc(text.size, GFP_KERNEL);
	if (text.buffer) {
		list->print(&text, scratch);
		length = memory_read_from_buffer(buffer, count, &offset, text.buffer,
						 text.size - 1);
	}
	mutex_unlock(&pmubox_banks_lock);
	cpus_read_unlock();
	kvfree(text.buffer);
	free_cpumask_var(scratch);
	return length;
}

static struct pmubox_list_file files[] = {
	PMUBOX_LIST_FILE(domains),
	PMUBOX_LIST_FILE(boxes),
	PMUBOX_LIST_FILE(dead_boxes),
	PMUBOX_LIST_FILE(departures),
	PMUBOX_LIST_FILE(mode),
};

static struct bin_attribute *attrs[] = {
	&files[0].attr, &files[1].attr, &files[2].attr, &files[3].attr, &files[4].attr, NULL
};

/* The cast suits the kernels whose list is const, and the others. */
static const struct attribute_group group = { .bin_attrs = (void *)attrs };

int pmubox_inventory_init(void)
{
	return sysfs_create_group(&THIS_MODULE->mkobj.kobj, &group);
}

void pmubox_inventory_exit(void)
{
	sysfs_remove_group(&THIS_MODULE->mkobj.kobj, &group);
}
