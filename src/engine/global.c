// SPDX-License-Identifier: GPL-2.0
/*
 * Firmware and tools leave global controls frozen, and some units stand still until
 * theirs has been written. The bits need not be readable. So they are written without
 * asking, and afterwards compared with what they then read as.
 */
#include <linux/slab.h>

#include "engine/counter.h"
#include "engine/global.h"

struct freeze {
	struct list_head node;
	const struct pmubox_ops *ops;
	struct pmubox_window window;
	struct pmubox_freeze_reg reg;
	u64 visible;		/* freeze bits that showed none after the release */
};

static const struct pmubox_window all_msrs;

static u64 read_freeze_bits(const struct freeze *freeze)
{
	bool wide = freeze->ops == &pmubox_msr_ops;
	unsigned int tries;
	u64 value;

	for (tries = 0; tries < PMUBOX_READ_TRIES; tries++) {
		value = freeze->ops->read(&freeze->window, 0, wide);
		if (!pmubox_all_ones(value, wide))
			return (value ^ freeze->reg.release) & freeze->reg.freeze;
	}
	return freeze->reg.freeze;
}

/* A domain of another scope shares its die's freezes, and not that die's lock. */
static struct pmubox_domain *die_of(struct pmubox_domain *domain)
{
	lockdep_assert_held(&domain->lock);
	return domain->scope == PMUBOX_SCOPE_DIE ? domain :
	       pmubox_cpu_domain(PMUBOX_SCOPE_DIE, smp_processor_id()) ?: domain;
}

static bool is_frozen(const struct pmubox_domain *die)
{
	const struct freeze *freeze;

	list_for_each_entry(freeze, &die->freezes, node) {
		u64 visible = READ_ONCE(freeze->visible);

		if (visible && (read_freeze_bits(freeze) & visible))
			return true;
	}
	return false;
}

bool pmubox_shows_freeze(struct pmubox_domain *domain)
{
	const struct pmubox_domain *die = die_of(domain);
	long seen = domain->thaws_seen;
	bool frozen = is_frozen(die);

	domain->thaws_seen = atomic_long_read(&die->thaws);
	return frozen || seen != domain->thaws_seen;
}

void pmubox_release_freezes(struct pmubox_domain *domain)
{
	struct pmubox_domain *die = die_of(domain);
	struct freeze *freeze;

	if (is_frozen(die))
		atomic_long_inc(&die->thaws);
	domain->thaws_seen = atomic_long_read(&die->thaws);
	list_for_each_entry(freeze, &die->freezes, node) {
		freeze->ops->write(&freeze->window, 0, false, freeze->reg.release);
		WRITE_ONCE(freeze->visible, freeze->reg.freeze & ~read_freeze_bits(freeze));
	}
}

static u64 read_global(const struct pmubox_global *global)
{
	u64 value = pmubox_msr_ops.read(&all_msrs, global->msr, true);

	return value == U64_MAX ? 0 : value;
}

/* A clear enable bit serves no other tool, so setting it spoils nothing. */
int pmubox_global_set(struct pmubox_global *global, u64 enable, bool force, u64 *cleared)
{
	u64 value = read_global(global), missing = enable & ~value;

	*cleared = (enable | global->ours) & ~value & ~global->hidden;
	if (!missing && !force)
		return 0;
	if (pmubox_msr_ops.write(&all_msrs, global->msr, true, value | missing | global->ours))
		return -EIO;
	global->ours |= missing;
	if (force && missing)
		global->hidden = global->ours & ~read_global(global);
	return 0;
}

void pmubox_global_restore(struct pmubox_global *global)
{
	u64 value = pmubox_msr_ops.read(&all_msrs, global->msr, true);

	if (value != U64_MAX &&
	    !pmubox_msr_ops.write(&all_msrs, global->msr, true, value & ~global->ours))
		global->ours = 0;
}

static void add_to(struct pmubox_domain *domain, struct list_head *list,
		   struct list_head *node)
{
	unsigned long flags = pmubox_domain_lock_irqsave(domain);

	list_add_tail(node, list);
	pmubox_domain_unlock_irqrestore(domain, flags);
}

int pmubox_add_freeze(struct pmubox_domain *domain, const struct pmubox_ops *ops,
		      const struct pmubox_freeze_reg *reg)
{
	struct freeze *freeze = kzalloc(sizeof(*freeze), GFP_KERNEL);
	int err;

	if (!freeze)
		return -ENOMEM;
	freeze->ops = ops;
	freeze->reg = *reg;
	freeze->window.base = reg->address;
	err = ops->attach ? ops->attach(&freeze->window, ops->dword) : 0;
	if (err)
		kfree(freeze);
	else
		add_to(domain, &domain->freezes, &freeze->node);
	return err;
}

struct pmubox_global *pmubox_get_global(struct pmubox_domain *domain, u32 msr)
{
	struct pmubox_global *global;

	list_for_each_entry(global, &domain->globals, node) {
		if (global->msr == msr)
			return global;
	}
	global = kzalloc(sizeof(*global), GFP_KERNEL);
	if (global) {
		global->msr = msr;
		add_to(domain, &domain->globals, &global->node);
	}
	return global;
}

void pmubox_globals_exit(void)
{
	struct pmubox_global *global, *next_global;
	struct pmubox_domain *domain;
	struct freeze *freeze, *next;

	pmubox_for_each_domain(domain) {
		list_for_each_entry_safe(freeze, next, &domain->freezes, node) {
			if (freeze->ops->detach)
				freeze->ops->detach(&freeze->window);
			kfree(freeze);
		}
		list_for_each_entry_safe(global, next_global, &domain->globals, node)
			kfree(global);
		INIT_LIST_HEAD(&domain->freezes);
		INIT_LIST_HEAD(&domain->globals);
	}
}
