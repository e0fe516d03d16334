/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Global controls, which act on the boxes of several types. A *freeze* stops them
 * until it is released. A type's *global_ctl* is an MSR with enable bits that must be
 * set while any of them counts. Both belong to a die, and last until
 * pmubox_globals_exit().
 */
#ifndef PMUBOX_GLOBAL_H
#define PMUBOX_GLOBAL_H

#include "engine/domain.h"

/**
 * struct pmubox_freeze_reg - a global control that can freeze a domain
 * @address: an MSR number or a physical address
 * @freeze: its bits that show a freeze by differing from @release, if they can be read
 * @release: the value that ends one
 */
struct pmubox_freeze_reg {
	u64 address;
	u64 freeze;
	u64 release;
};

struct pmubox_global {
	struct list_head node;
	u32 msr;
	u64 ours;		/* the bits that we have set */
	u64 hidden;		/* those that read as clear when they are set */
};

/*
 * These two may sleep, and their callers take turns. NULL means no memory. Freezes
 * are added before any event is opened.
 */
int pmubox_add_freeze(struct pmubox_domain *domain, const struct pmubox_ops *ops,
		      const struct pmubox_freeze_reg *reg);
struct pmubox_global *pmubox_get_global(struct pmubox_domain *domain, u32 msr);
void pmubox_globals_exit(void);

/* The rest need the domain's lock, and one of its CPUs. */

/* Also true, once, after another domain of the die has ended a freeze. */
bool pmubox_shows_freeze(struct pmubox_domain *domain);
void pmubox_release_freezes(struct pmubox_domain *domain);

/*
 * Sets the @enable bits: if any reads as clear, or in any case with @force. Gives
 * those that had been @cleared, and returns 0 or -EIO.
 */
int pmubox_global_set(struct pmubox_global *global, u64 enable, bool force, u64 *cleared);
/* Clears the bits that we have set. */
void pmubox_global_restore(struct pmubox_global *global);

#endif
