// SPDX-License-Identifier: GPL-2.0
/* The PMUs of a bank: one for each box id, and one for their sum. */
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/slab.h>

#include "engine/beside.h"
#include "engine/registry.h"
#include "lib/reason.h"
#include "perf/callbacks.h"
#include "perf/hotplug.h"
#include "perf/publish.h"
#include "perf/sysfs.h"

static struct pmubox_pmu *find_pmu(const struct list_head *pmus,
				   const char *name)
{
	struct pmubox_pmu *pmu;

	list_for_each_entry(pmu, pmus, node) {
		if (!strcmp(pmu->name, name) || !strcmp(pmu->perf_name, name))
			return pmu;
	}
	return NULL;
}

static struct pmubox_pmu *find_published(const char *name)
{
	struct pmubox_bank *bank;
	struct pmubox_pmu *pmu;

	lockdep_assert_held(&pmubox_banks_lock);
	list_for_each_entry(bank, &pmubox_banks, node) {
		pmu = find_pmu(&bank->pmus, name);
		if (pmu)
			return pmu;
	}
	return NULL;
}

struct pmubox_pmu *pmubox_pmu_get(const char *name)
{
	struct pmubox_pmu *pmu;

	mutex_lock(&pmubox_banks_lock);
	pmu = find_published(name);
	if (pmu && !try_module_get(pmu->bank->owner)) {
		pmu = NULL;
	} else if (pmu && !pmubox_bank_get(pmu->bank)) {
		module_put(pmu->bank->owner);
		pmu = NULL;
	}
	mutex_unlock(&pmubox_banks_lock);
	return pmu;
}

void pmubox_pmu_put(struct pmubox_pmu *pmu)
{
	struct module *owner = pmu->bank->owner;

	atomic_dec_return_release(&pmu->bank->users);
	module_put(owner);
}

static struct pmubox_pmu *new_pmu(struct pmubox_bank *bank, const char *name,
				  struct list_head *pmus)
{
	unsigned int domains = pmubox_num_domains(bank->type->scope);
	struct pmubox_pmu *pmu;

	pmu = kzalloc(struct_size(pmu, parts, domains), GFP_KERNEL);
	if (!pmu)
		return NULL;
	pmu->num_parts = domains;
	pmu->bank = bank;
	strscpy(pmu->name, name, sizeof(pmu->name));
	pmu->pmu.module = bank->owner;
	pmu->pmu.task_ctx_nr = perf_invalid_context;
	pmu->pmu.capabilities = PERF_PMU_CAP_NO_INTERRUPT;
	pmubox_set_callbacks(&pmu->pmu);
	list_add_tail(&pmu->node, pmus);
	return pmu;
}

/*
 * The in-tree driver may number a unit's boxes in another way, so a tool must get all
 * of them from it or all from us. It may also have any unnamed unit, as an alias.
 */
static bool must_stand_in(const struct pmubox_type *type)
{
	return pmubox_beside && (type->unnamed || pmubox_neighbour_has_unit(type->name));
}

static void choose_name(struct pmubox_pmu *pmu, bool stands_in)
{
	pmu->stands_in = stands_in && !pmu->is_socket;
	snprintf(pmu->perf_name, sizeof(pmu->perf_name), "%s%s", pmu->stands_in ? "box" : "",
		 pmu->name + (pmu->stands_in ? strlen("uncore") : 0));
}

/* The bank's boxes are sorted by domain, so those of a span are adjacent. */
static void add_box(struct pmubox_pmu *pmu, struct pmubox_box **box)
{
	struct pmubox_span *span = &pmu->parts[(*box)->domain->id].span;

	if (!span->count++)
		span->boxes = box;
}

/*
 * Tools divide by the number of PMUs, so a dead box gets none. One that is in
 * an offline domain gets the benefit of the doubt, unless its twins are dead.
 */
static bool is_worth_publishing(const struct pmubox_pmu *pmu)
{
	unsigned int id, i, states = 0;

	for (id = 0; id < pmu->num_parts; id++) {
		const struct pmubox_span *span = &pmu->parts[id].span;

		for (i = 0; i < span->count; i++)
			states |= BIT(READ_ONCE(span->boxes[i]->state));
	}
	return (states & BIT(PMUBOX_LIVE)) || states == BIT(PMUBOX_UNPROBED);
}

static int make_pmus(struct pmubox_bank *bank, struct list_head *pmus)
{
	const struct pmubox_type *type = bank->type;
	struct pmubox_pmu *pmu, *next;
	bool stands_in = must_stand_in(type);
	char name[PMUBOX_PMU_NAME_SIZE];
	unsigned int i;

	for (i = 0; i < bank->num_boxes; i++) {
		pmu = find_pmu(pmus, bank->boxes[i]->name) ?:
		      new_pmu(bank, bank->boxes[i]->name, pmus);
		if (!pmu)
			return -ENOMEM;
		add_box(pmu, &bank->boxes[i]);
	}

	if (!list_is_singular(pmus) || type->socket_events) {
		snprintf(name, sizeof(name), "socket_%s",
			 type->socket_name ?: type->name);
		pmu = new_pmu(bank, name, pmus);
		if (!pmu)
			return -ENOMEM;
		pmu->is_socket = true;
		for (i = 0; i < bank->num_boxes; i++)
			add_box(pmu, &bank->boxes[i]);
	}

	list_for_each_entry_safe(pmu, next, pmus, node) {
		choose_name(pmu, stands_in);
		if (!is_worth_publishing(pmu)) {
			list_del(&pmu->node);
			kfree(pmu);
		}
	}
	return 0;
}

/*
 * Unregistering waits for opens of any PMU, and those may wait for the hotplug
 * lock. So neither that nor pmubox_banks_lock may be held here.
 */
static void destroy_pmus(struct list_head *pmus)
{
	struct pmubox_pmu *pmu, *next;

	list_for_each_entry_safe_reverse(pmu, next, pmus, node) {
		if (pmu->registered)
			pmubox_pmu_unregister(&pmu->pin);
		pmubox_sysfs_destroy(pmu);
		kfree(pmu);
	}
}

/*
 * sysfs would answer a name that is taken with a kernel warning. With uncore=0
 * it may be the in-tree driver's. PMUs lie beside the platform bus, in
 * /sys/devices.
 */
static int check_name(const struct pmubox_pmu *pmu, struct pmubox_reason *why)
{
	struct kernfs_node *taken;

	taken = sysfs_get_dirent(platform_bus.kobj.parent->sd, pmu->perf_name);
	sysfs_put(taken);
	if (taken)
		return pmubox_because(why, -EEXIST, "name: there is a PMU %s already",
				      pmu->perf_name);
	return 0;
}

static int register_pmus(struct list_head *pmus, struct pmubox_reason *why)
{
	struct pmubox_pmu *pmu, *first;
	int err;

	if (list_empty(pmus))
		return pmubox_because(why, -ENODEV, "none of the boxes answers");

	first = list_first_entry(pmus, struct pmubox_pmu, node);
	list_for_each_entry(pmu, pmus, node) {
		err = check_name(pmu, why);
		if (err)
			return err;

		pmu->pin.cpus = &pmubox_owners_so_far;
		err = pmubox_sysfs_create(pmu, pmu == first || pmu->is_socket ?
					       NULL : first) ?:
		      pmubox_pmu_register(&pmu->pmu, pmu->perf_name, &pmu->pin);
		if (err)
			return pmubox_because(why, err, "%s could not be registered: %pe",
					      pmu->name, ERR_PTR(err));
		pmu->registered = true;
	}
	return 0;
}

int pmubox_publish(struct pmubox_bank *bank, struct pmubox_reason *why)
{
	LIST_HEAD(pmus);
	int err;

	if (make_pmus(bank, &pmus))
		err = pmubox_because(why, -ENOMEM, "out of memory");
	else
		err = register_pmus(&pmus, why);
	if (err) {
		destroy_pmus(&pmus);
		return err;
	}

	mutex_lock(&pmubox_banks_lock);
	list_splice(&pmus, &bank->pmus);
	atomic_set(&bank->users, 0);
	mutex_unlock(&pmubox_banks_lock);
	return 0;
}

int pmubox_withdraw(struct pmubox_bank *bank)
{
	struct pmubox_pmu *pmu;
	LIST_HEAD(pmus);

	/*
	 * An owner that is being unloaded has no events left, but the task that
	 * closed the last one may not have dropped its count yet.
	 */
	while (atomic_cmpxchg(&bank->users, 0, -1) > 0) {
		if (module_is_live(bank->owner))
			return -EBUSY;
		msleep(20);
	}
	list_for_each_entry(pmu, &bank->pmus, node) {
		if (module_is_live(bank->owner) && pmubox_pmu_has_sw_events(&pmu->pin)) {
			atomic_set(&bank->users, 0);
			return -EBUSY;
		}
	}

	mutex_lock(&pmubox_banks_lock);
	list_splice_init(&bank->pmus, &pmus);
	mutex_unlock(&pmubox_banks_lock);
	destroy_pmus(&pmus);
	return 0;
}
