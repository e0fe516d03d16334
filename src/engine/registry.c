// SPDX-License-Identifier: GPL-2.0
#define pr_fmt(fmt) "pmubox: " fmt

#include <linux/cpu.h>
#include <linux/pci.h>

#include "engine/event.h"
#include "engine/global.h"
#include "engine/probe.h"
#include "engine/registry.h"
#include "engine/sync.h"

/* See registry.h for what it guards. */
DEFINE_MUTEX(pmubox_banks_lock);
LIST_HEAD(pmubox_banks);

static void log_death(const struct pmubox_box *box)
{
	pr_warn("%s, %s: skipped, since %s\n", box->name, box->domain->name,
		box->cause_of_death);
}

static void probe_here(void *arg)
{
	struct pmubox_box *box = arg;
	unsigned long flags = pmubox_domain_lock_irqsave(box->domain);

	pmubox_domain_tick(box->domain);
	WRITE_ONCE(box->state, pmubox_probe(box, &box->cause_of_death));
	pmubox_domain_unlock_irqrestore(box->domain, flags);
}

static void probe_box(struct pmubox_box *box)
{
	if (box->ops != &pmubox_msr_ops && (!pmubox_beside || box->domain->cpu == PMUBOX_NO_CPU))
		probe_here(box);
	else if (box->domain->cpu != PMUBOX_NO_CPU)
		pmubox_domain_call(box->domain, probe_here, box);
}

void pmubox_probe_domain(struct pmubox_domain *domain)
{
	struct pmubox_bank *bank;
	struct pmubox_box *box;

	lockdep_assert_held(&pmubox_banks_lock);
	list_for_each_entry(bank, &pmubox_banks, node) {
		pmubox_for_each_box(box, bank) {
			if (box->domain != domain || box->state != PMUBOX_UNPROBED)
				continue;
			probe_box(box);
			if (box->cause_of_death)
				log_death(box);
		}
	}
}

static void thaw_here(void *domain)
{
	pmubox_domain_lock(domain);
	pmubox_domain_tick(domain);
	if (pmubox_domain_is_local(domain))
		pmubox_thaw_domain(domain);
	pmubox_sync(domain);
	pmubox_domain_unlock(domain);
}

void pmubox_thaw_die(unsigned int die)
{
	struct pmubox_domain *domain = pmubox_domain(PMUBOX_SCOPE_DIE, die);

	cpus_read_lock();
	pmubox_domain_call(domain, thaw_here, domain);
	cpus_read_unlock();
}

void pmubox_registry_add(struct pmubox_bank *bank)
{
	struct pmubox_box *box;

	cpus_read_lock();
	mutex_lock(&pmubox_banks_lock);
	list_add_tail(&bank->node, &pmubox_banks);
	pmubox_for_each_box(box, bank) {
		if (box->attached)
			probe_box(box);
		if (box->cause_of_death)
			log_death(box);
	}
	mutex_unlock(&pmubox_banks_lock);
	cpus_read_unlock();
}

void pmubox_registry_remove(struct pmubox_bank *bank)
{
	mutex_lock(&pmubox_banks_lock);
	list_del_init(&bank->node);
	mutex_unlock(&pmubox_banks_lock);
}

/* The function still answers, so its events keep all that they counted. */
static void retire_here(void *arg)
{
	struct pmubox_box *box = arg;
	struct pmubox_domain *domain = box->domain;

	pmubox_domain_lock(domain);
	pmubox_domain_tick(domain);
	pmubox_settle_domain(domain);
	WRITE_ONCE(box->state, PMUBOX_BROKEN);
	WRITE_ONCE(box->bad_reads, box->bad_reads + 1);
	pmubox_box_mark_dirty(box, PMUBOX_CHANGED);
	pmubox_sync(domain);
	pmubox_domain_unlock(domain);
}

static int pci_event(struct notifier_block *block, unsigned long action,
		     void *dev)
{
	struct pmubox_bank *bank;
	struct pmubox_box *box;

	if (action != BUS_NOTIFY_DEL_DEVICE)
		return NOTIFY_DONE;

	cpus_read_lock();
	mutex_lock(&pmubox_banks_lock);
	list_for_each_entry(bank, &pmubox_banks, node) {
		pmubox_for_each_box(box, bank) {
			if (box->place.pdev != to_pci_dev(dev) || box->state != PMUBOX_LIVE)
				continue;
			pmubox_domain_call(box->domain, retire_here, box);
			box->cause_of_death = "its PCI function was removed";
			log_death(box);
		}
	}
	mutex_unlock(&pmubox_banks_lock);
	cpus_read_unlock();
	return NOTIFY_OK;
}

static struct notifier_block pci_notifier = { .notifier_call = pci_event };

int pmubox_registry_init(void)
{
	return bus_register_notifier(&pci_bus_type, &pci_notifier);
}

static void restore_globals_here(void *domain)
{
	pmubox_domain_lock(domain);
	pmubox_restore_idle_globals(domain);
	pmubox_domain_unlock(domain);
}

void pmubox_registry_exit(void)
{
	struct pmubox_domain *domain;

	bus_unregister_notifier(&pci_bus_type, &pci_notifier);
	/* Enable bits are still set if their last user left while the die was offline. */
	cpus_read_lock();
	pmubox_for_each_domain(domain) {
		if (!list_empty(&domain->globals))
			pmubox_domain_call(domain, restore_globals_here, domain);
	}
	cpus_read_unlock();
	pmubox_globals_exit();
}
