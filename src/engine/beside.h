/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Counting beside the in-tree driver, our *neighbour*. It checks no register, so it
 * always wins: we take no counter from anyone, and give way when it takes ours. Its
 * CPU owns each domain, so that the two never touch a box at once.
 */
#ifndef PMUBOX_BESIDE_H
#define PMUBOX_BESIDE_H

#include "compat/neighbour.h"
#include "engine/domain.h"

/* Set before any domain has an owner. */
extern bool pmubox_beside;

/*
 * Whether the neighbour has an event with those low bits on a counter of that index,
 * in any box of the domain. No register would show that it has taken a counter from
 * us for the same event, yet our stop would end its count.
 */
bool pmubox_neighbour_may_have(struct pmubox_domain *domain, int index, u32 event);

#endif
