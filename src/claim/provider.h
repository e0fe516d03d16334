/* SPDX-License-Identifier: GPL-2.0 */
/* A claim, and how the uncore and the core PMU offer their counters to one. */
#ifndef PMUBOX_CLAIM_PROVIDER_H
#define PMUBOX_CLAIM_PROVIDER_H

#include <linux/cpumask.h>
#include <linux/list.h>

#include "claim/resources.h"
#include "lib/reason.h"

#define PMUBOX_CLAIMED_BY	"is claimed by \"%s\"; see 'pmubox claims'"

/**
 * struct pmubox_claim - counters that are set aside; constant while it lasts
 * @node: in the list of claims
 * @id: rises along that list
 * @needs: its resources
 * @cpus: its CPUs, which may go offline or be so already
 * @all_cpus: it named none
 * @counters: its counters on each of them
 * @tag: its name, for the log line of an event that it keeps off
 * @pmu_name: the PMU that it named
 * @owner: the name of its module or process
 * @file: the one that holds it; NULL for a module's claim
 * @pid: its process, or NULL likewise
 * @buffers: its event buffers, or NULL
 * @provider: the driver of that PMU
 * @private: the provider's
 */
struct pmubox_claim {
	struct list_head node;
	u64 id;
	struct pmubox_needs needs;
	cpumask_var_t cpus;
	bool all_cpus;
	u64 counters;
	char tag[PMUBOX_TAG_SIZE];
	char pmu_name[PMUBOX_NAME_SIZE];
	char owner[PMUBOX_NAME_SIZE];
	const struct file *file;
	struct pid *pid;
	struct pmubox_buffer __percpu *buffers;
	const struct pmubox_provider *provider;
	void *private;
};

/**
 * struct pmubox_provider - a driver of PMUs whose counters can be claimed
 * @name: what its PMUs' names start with; NULL for the uncore, which has all others
 * @owner: its module, which each claim pins; NULL for pmubox.ko itself
 * @claim: calls pmubox_choose_counters() and sets those aside, all or nothing.
 *	Returns as pmubox_claim_counters() does, with the cause in @why
 * @release: stops the counters and takes them back. When it returns, no call
 *	of pmubox_claim_overflowed() for them is running or will follow
 *
 * Both are called one at a time, may sleep, and may take the CPU hotplug lock.
 */
struct pmubox_provider {
	const char *name;
	struct module *owner;
	int (*claim)(struct pmubox_claim *claim, struct pmubox_reason *why);
	void (*release)(struct pmubox_claim *claim);
};

/* Other owners may poll the overflow status, which is then theirs to clear. */
static inline bool pmubox_has_handler(const struct pmubox_claim *claim)
{
	return claim->needs.overflow || claim->needs.drain;
}

/* Picks the claim's counters from those of its PMU, @existing. */
static inline int pmubox_choose_counters(struct pmubox_claim *claim, u64 existing,
					 struct pmubox_reason *why)
{
	u64 missing = claim->needs.counters & ~existing;

	if (!existing)
		return pmubox_because(why, -EOPNOTSUPP,
				      "free-running counters have no control, and need no claim");
	if (missing)
		return pmubox_because(why, -ERANGE,
				      "there is no counter %u; the mask of counters is %#llx",
				      (u32)__ffs64(missing), existing);
	claim->counters = claim->needs.counters ?: existing;
	return 0;
}

#endif
