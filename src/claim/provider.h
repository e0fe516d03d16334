/* SPDX-License-Identifier: GPL-2.0 */
/* How pmubox_core.ko offers its counters to claims. */
#ifndef PMUBOX_PROVIDER_H
#define PMUBOX_PROVIDER_H

#include <linux/cpumask.h>
#include <linux/list.h>
#include <pmubox/claim.h>
#include <pmubox/type.h>

struct pt_regs;

/**
 * struct pmubox_grant - what a claim holds; constant while it lasts
 * @cpus: its CPUs, which may go offline or be so already
 * @counters: its counters on each of them; not 0
 * @has_handler: it has an overflow handler or an event buffer. Other owners
 *	may poll the overflow status, which is then theirs to clear
 * @tag: its name, for the log line of an event that it keeps off
 */
struct pmubox_grant {
	cpumask_var_t cpus;
	u64 counters;
	bool has_handler;
	char tag[PMUBOX_TAG_SIZE];
};

/**
 * struct pmubox_provider - a PMU with counters on each CPU
 * @name: the PMU's name
 * @owner: its module, which each claim pins
 * @counters: those that can be claimed
 * @claim: sets the counters aside, all or nothing; no other claim has any of
 *	them. Returns 0, or -EBUSY or -ENOMEM with the cause in @why
 * @release: stops the counters and takes them back. When it returns, no call
 *	of pmubox_grant_overflowed() for them is running or will follow
 *
 * Both are called one at a time, may sleep, and may take the CPU hotplug lock.
 */
struct pmubox_provider {
	const char *name;
	struct module *owner;
	u64 counters;
	int (*claim)(struct pmubox_grant *grant, struct pmubox_reason *why);
	void (*release)(struct pmubox_grant *grant);
};

/* There is one provider. It sets itself last at load, and NULL first at exit. */
void pmubox_set_provider(const struct pmubox_provider *provider);

/*
 * Fills the event buffer and runs the handlers, if the claim has any, for those
 * of @overflowed that are its own. Call it on the counters' CPU, in NMI or with
 * interrupts off, and never from an NMI that has interrupted it.
 */
void pmubox_grant_overflowed(struct pmubox_grant *grant, u64 overflowed,
			     struct pt_regs *regs);

#endif
