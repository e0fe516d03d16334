// SPDX-License-Identifier: GPL-2.0
/* Granting and releasing claims, and the list of them. */
#define pr_fmt(fmt) "pmubox: " fmt

#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/pid.h>
#include <linux/ratelimit.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "claim/claim.h"
#include "claim/overflow.h"
#include "claim/uncore.h"
#include "engine/log.h"

/* Guards the next three. The CPU hotplug lock nests inside it. */
static DEFINE_MUTEX(claims_lock);
static LIST_HEAD(claims);
static u64 last_id;
static const struct pmubox_provider *core;

void pmubox_set_core_provider(const struct pmubox_provider *provider)
{
	mutex_lock(&claims_lock);
	core = provider;
	mutex_unlock(&claims_lock);
}
EXPORT_SYMBOL_GPL(pmubox_set_core_provider);

static int take(struct pmubox_claim *claim, struct pmubox_reason *why)
{
	bool is_core = core && strstarts(claim->pmu_name, core->name);
	int err;

	lockdep_assert_held(&claims_lock);
	claim->provider = is_core ? core : &pmubox_uncore_provider;
	if (!try_module_get(claim->provider->owner))
		return pmubox_because(why, -ENOENT, "the PMU is being removed");

	err = claim->provider->claim(claim, why);
	if (err) {
		module_put(claim->provider->owner);
		return err;
	}
	claim->id = ++last_id;
	list_add_tail(&claim->node, &claims);
	return 0;
}

static int set_cpus(struct pmubox_claim *claim, const struct cpumask *cpus,
		    struct pmubox_reason *why)
{
	unsigned int cpu;

	claim->all_cpus = !cpus;
	cpumask_copy(claim->cpus, cpus ?: cpu_possible_mask);
	if (!cpus)
		return 0;

	if (cpumask_empty(claim->cpus))
		return pmubox_because(why, -EINVAL,
				      "the set of CPUs is empty; give none to claim on every CPU");
	/* The die of a CPU is not known until it has been online. */
	for_each_cpu(cpu, claim->cpus) {
		if (!cpu_online(cpu))
			return pmubox_because(why, -ENODEV, "CPU %u is not online",
					      cpu);
	}
	return 0;
}

static int fill_in(struct pmubox_claim *claim,
		   const struct pmubox_claim_request *request,
		   struct pmubox_reason *why)
{
	int err;

	pmubox_copy_name(claim->pmu_name, request->pmu ?: "", sizeof(claim->pmu_name));
	pmubox_copy_name(claim->owner, request->owner, sizeof(claim->owner));
	claim->file = request->file;
	if (claim->file)
		claim->pid = get_pid(task_tgid(current));

	err = pmubox_check_resources(request->resources, request->count,
				     &claim->needs, why);
	strscpy(claim->tag, !err && claim->needs.tag[0] ? claim->needs.tag : claim->owner,
		sizeof(claim->tag));
	err = err ?: set_cpus(claim, request->cpus, why);
	if (!err && pmubox_buffers_create(claim))
		return pmubox_because(why, -ENOMEM, "out of memory");
	return err;
}

static void destroy(struct pmubox_claim *claim)
{
	pmubox_buffers_destroy(claim);
	put_pid(claim->pid);
	free_cpumask_var(claim->cpus);
	kfree(claim);
}

struct pmubox_claim *pmubox_claim_create(const struct pmubox_claim_request *request,
					 struct pmubox_reason *why)
{
	static DEFINE_RATELIMIT_STATE(refusals, DEFAULT_RATELIMIT_INTERVAL, 50);
	struct pmubox_claim *claim;
	int err;

	claim = kzalloc(sizeof(*claim), GFP_KERNEL);
	if (!claim || !zalloc_cpumask_var(&claim->cpus, GFP_KERNEL)) {
		kfree(claim);
		return ERR_PTR(pmubox_because(why, -ENOMEM, "out of memory"));
	}

	mutex_lock(&claims_lock);
	err = fill_in(claim, request, why) ?: take(claim, why);
	mutex_unlock(&claims_lock);
	if (!err)
		return claim;

	if (__ratelimit(&refusals))
		pr_info("claim: %s: \"%s\" is refused: %s\n", claim->pmu_name,
			claim->tag, why->text);
	destroy(claim);
	return ERR_PTR(err);
}

int __pmubox_claim_counters(const char *pmu, const struct cpumask *cpus,
			    const struct pmubox_resource *resources,
			    unsigned int count, struct pmubox_claim **claim,
			    const char *owner)
{
	const struct pmubox_claim_request request = {
		.pmu = pmu,
		.cpus = cpus,
		.resources = resources,
		.count = count,
		.owner = owner,
	};
	struct pmubox_claim *granted;
	struct pmubox_reason why;

	granted = pmubox_claim_create(&request, &why);
	*claim = IS_ERR(granted) ? NULL : granted;
	return PTR_ERR_OR_ZERO(granted);
}
EXPORT_SYMBOL_GPL(__pmubox_claim_counters);

static void release(struct pmubox_claim *claim)
{
	lockdep_assert_held(&claims_lock);
	list_del(&claim->node);
	claim->provider->release(claim);
	module_put(claim->provider->owner);
	destroy(claim);
}

int pmubox_release_counters(struct pmubox_claim *claim)
{
	struct pmubox_claim *known;
	int err = -EINVAL;

	mutex_lock(&claims_lock);
	list_for_each_entry(known, &claims, node) {
		if (known == claim && !known->file) {
			release(claim);
			err = 0;
			break;
		}
	}
	mutex_unlock(&claims_lock);
	return err;
}
EXPORT_SYMBOL_GPL(pmubox_release_counters);

void pmubox_release_file(const struct file *file)
{
	struct pmubox_claim *claim, *next;

	mutex_lock(&claims_lock);
	list_for_each_entry_safe(claim, next, &claims, node) {
		if (claim->file == file)
			release(claim);
	}
	mutex_unlock(&claims_lock);
}

static void describe(const struct pmubox_claim *claim,
		     struct pmubox_claim_info *info)
{
	info->id = claim->id;
	info->counters = claim->counters;
	info->flags = (claim->file ? 0 : PMUBOX_CLAIM_BY_MODULE) |
		      (claim->all_cpus ? PMUBOX_CLAIM_ALL_CPUS : 0);
	info->pid = pid_vnr(claim->pid);
	strscpy_pad(info->pmu, claim->pmu_name, sizeof(info->pmu));
	strscpy_pad(info->owner, claim->owner, sizeof(info->owner));
	strscpy_pad(info->tag, claim->tag, sizeof(info->tag));
}

bool pmubox_next_claim(struct pmubox_claim_info *info, struct cpumask *cpus)
{
	const struct pmubox_claim *claim;
	bool found = false;

	mutex_lock(&claims_lock);
	list_for_each_entry(claim, &claims, node) {
		found = claim->id > info->id;
		if (found) {
			describe(claim, info);
			cpumask_copy(cpus, claim->cpus);
			break;
		}
	}
	mutex_unlock(&claims_lock);
	return found;
}
