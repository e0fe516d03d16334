/* SPDX-License-Identifier: GPL-2.0 */
/* Setting a box's counters aside for a claim. The caller holds the CPU hotplug lock. */
#ifndef PMUBOX_RESERVE_H
#define PMUBOX_RESERVE_H

#include "engine/incident.h"

/* A claim's tag, or else the process that has pinned events. */
struct pmubox_holder {
	bool is_claim;
	char name[PMUBOX_HOLDER_SIZE];
};

/*
 * Before this returns, events have moved aside, or gone on standby if they are
 * flexible and fit nowhere else. It gives -EBUSY if @holder is in the way.
 */
int pmubox_reserve(struct pmubox_reservation *reservation, struct pmubox_holder *holder);
/* With @used, stops the counters, which their owner may have left running. */
void pmubox_unreserve(struct pmubox_reservation *reservation, bool used);

#endif
