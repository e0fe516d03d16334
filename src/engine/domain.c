// SPDX-License-Identifier: GPL-2.0
#include <linux/cpu.h>
#include <linux/export.h>
#include <linux/slab.h>
#include <linux/smp.h>

#include "compat/cpu.h"
#include "engine/domain.h"

DEFINE_PER_CPU(bool, pmubox_inside);
DEFINE_PER_CPU(struct pmubox_domain *, pmubox_cpu_die);
LIST_HEAD(pmubox_domains);

static struct {
	struct pmubox_domain **domains;
	unsigned int count;
	/* The kernel's ids of caches and fabrics have gaps. We number them as they are met. */
	u32 *keys;
	unsigned int num_keys;
} scopes[PMUBOX_NUM_SCOPES];

unsigned int pmubox_num_dies(void)
{
	return topology_max_packages() * topology_max_dies_per_package();
}
EXPORT_SYMBOL_GPL(pmubox_num_dies);

unsigned int pmubox_num_domains(enum pmubox_scope scope)
{
	return scope < PMUBOX_NUM_SCOPES ? scopes[scope].count : 0;
}
EXPORT_SYMBOL_GPL(pmubox_num_domains);

struct pmubox_domain *pmubox_domain(enum pmubox_scope scope, unsigned int id)
{
	return scopes[scope].domains[id];
}

static u32 key_of(enum pmubox_scope scope, unsigned int cpu)
{
	return scope == PMUBOX_SCOPE_L3 ? pmubox_l3_id(cpu) : pmubox_fabric_id(cpu);
}

static int find_by_key(enum pmubox_scope scope, unsigned int cpu)
{
	/* Pairs with add_key(). */
	unsigned int id = smp_load_acquire(&scopes[scope].num_keys);
	u32 key = key_of(scope, cpu);

	while (id--) {
		if (scopes[scope].keys[id] == key)
			return id;
	}
	return -ENODEV;
}

static void add_key(enum pmubox_scope scope, unsigned int cpu)
{
	unsigned int id = scopes[scope].num_keys;

	if (find_by_key(scope, cpu) >= 0)
		return;
	scopes[scope].keys[id] = key_of(scope, cpu);
	/* Pairs with find_by_key(). */
	smp_store_release(&scopes[scope].num_keys, id + 1);
}

/* Until a CPU has run, its usual ids are those of the boot CPU. */
static int find_id(enum pmubox_scope scope, unsigned int cpu)
{
	if (scope == PMUBOX_SCOPE_DIE)
		return cpu_online(cpu) ? topology_logical_die_id(cpu) :
					 pmubox_die_of_present_cpu(cpu);
	if (!pmubox_cpu_has_run(cpu))
		return -ENODEV;
	if (scope == PMUBOX_SCOPE_PACKAGE)
		return topology_logical_package_id(cpu);
	return scope == PMUBOX_SCOPE_NODE ? cpu_to_node(cpu) : find_by_key(scope, cpu);
}

struct pmubox_domain *pmubox_find_domain(enum pmubox_scope scope, unsigned int cpu)
{
	unsigned int id = find_id(scope, cpu);

	return id < scopes[scope].count ? scopes[scope].domains[id] : NULL;
}

void pmubox_domains_add_cpu(unsigned int cpu)
{
	add_key(PMUBOX_SCOPE_L3, cpu);
	add_key(PMUBOX_SCOPE_FABRIC, cpu);
	WRITE_ONCE(per_cpu(pmubox_cpu_die, cpu), pmubox_find_domain(PMUBOX_SCOPE_DIE, cpu));
}

bool pmubox_domain_is_local(const struct pmubox_domain *domain)
{
	return pmubox_cpu_domain(domain->scope, smp_processor_id()) == domain;
}

void pmubox_domain_call(struct pmubox_domain *domain, void (*work)(void *), void *arg)
{
	int cpu = get_cpu();

	smp_call_function_single(domain->cpu == PMUBOX_NO_CPU ? cpu : domain->cpu,
				 work, arg, true);
	put_cpu();
}

/*
 * During a hand-over two CPUs may do this at once. Each looks again afterwards, so
 * the last to touch the timer leaves it right. A timer that is running on another
 * CPU cannot be cancelled, but will find nothing to do.
 */
void pmubox_domain_set_timer(struct pmubox_domain *domain)
{
	u64 due;

	do {
		due = READ_ONCE(domain->poll_at);
		if (due == PMUBOX_NEVER)
			hrtimer_try_to_cancel(&domain->timer);
		else
			hrtimer_start(&domain->timer, max_t(s64, due - local_clock(), 0),
				      PMUBOX_POLL_MODE);
		/* Our change of the timer comes before the second look. */
		smp_mb();
	} while (due != READ_ONCE(domain->poll_at));
}

/* One allocation each keeps the domains off each other's cache lines. */
static int create_scope(enum pmubox_scope scope, unsigned int count)
{
	struct pmubox_domain *domain;
	unsigned int id;

	scopes[scope].domains = kcalloc(count, sizeof(*scopes->domains), GFP_KERNEL);
	if (!scopes[scope].domains)
		return -ENOMEM;
	scopes[scope].count = count;

	for (id = 0; id < count; id++) {
		domain = kzalloc(sizeof(*domain), GFP_KERNEL);
		if (!domain)
			return -ENOMEM;
		raw_spin_lock_init(&domain->lock);
		domain->scope = scope;
		domain->id = id;
		domain->is_package = scope == PMUBOX_SCOPE_PACKAGE ||
			(scope == PMUBOX_SCOPE_DIE && topology_max_dies_per_package() == 1);
		snprintf(domain->name, sizeof(domain->name), "%s %u",
			 pmubox_scope_name(scope), id);
		domain->cpu = PMUBOX_NO_CPU;
		domain->former_cpu = PMUBOX_NO_CPU;
		domain->poll_at = PMUBOX_NEVER;
		INIT_LIST_HEAD(&domain->events);
		INIT_LIST_HEAD(&domain->busy);
		INIT_LIST_HEAD(&domain->globals);
		INIT_LIST_HEAD(&domain->freezes);
		list_add_tail(&domain->node, &pmubox_domains);
		scopes[scope].domains[id] = domain;
	}
	return 0;
}

/* Each CPU that has never run may bring a domain of its own. */
static int create_keyed_scope(enum pmubox_scope scope)
{
	unsigned int cpu, unknown = 0;

	scopes[scope].keys = kcalloc(nr_cpu_ids, sizeof(*scopes->keys), GFP_KERNEL);
	if (!scopes[scope].keys)
		return -ENOMEM;
	cpus_read_lock();
	for_each_present_cpu(cpu) {
		if (pmubox_cpu_has_run(cpu))
			add_key(scope, cpu);
		else
			unknown++;
	}
	cpus_read_unlock();
	return create_scope(scope, scopes[scope].num_keys + unknown);
}

int pmubox_domains_init(void)
{
	int err;

	memset(scopes, 0, sizeof(scopes));
	err = create_scope(PMUBOX_SCOPE_DIE, pmubox_num_dies()) ?:
	      create_scope(PMUBOX_SCOPE_PACKAGE, topology_max_packages()) ?:
	      create_scope(PMUBOX_SCOPE_NODE, nr_node_ids) ?:
	      create_keyed_scope(PMUBOX_SCOPE_L3) ?:
	      create_keyed_scope(PMUBOX_SCOPE_FABRIC);
	if (err)
		pmubox_domains_exit();
	return err;
}

void pmubox_domains_exit(void)
{
	struct pmubox_domain *domain, *next;
	unsigned int scope;

	list_for_each_entry_safe(domain, next, &pmubox_domains, node) {
		list_del(&domain->node);
		kfree(domain);
	}
	for (scope = 0; scope < PMUBOX_NUM_SCOPES; scope++) {
		kfree(scopes[scope].domains);
		kfree(scopes[scope].keys);
	}
}
