/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Who gives way. These only decide: they mark the vcounters that must leave, by
 * setting their ousted_at to the domain's present time.
 */
#ifndef PMUBOX_TURNS_H
#define PMUBOX_TURNS_H

#include "engine/state.h"

/*
 * For an event that was refused, and the members of its @group, linked by next_peer.
 * True if the group fits once those that are marked have left.
 */
bool pmubox_take_turn(struct pmubox_event *event, const struct pmubox_event *group);
/* The same for a claim. */
bool pmubox_vacate_for_claim(struct pmubox_box *box, u64 counters);

/* Whether the other kind of PMU has flexible events where @event was refused. */
bool pmubox_has_rivals(const struct pmubox_event *event);
/* Whether it is their turn, and they leave the group no room however its own PMU rotates. */
bool pmubox_is_shut_out(const struct pmubox_event *event, const struct pmubox_event *group);
/* Whether an event that perf has yet to try might fit there. */
bool pmubox_others_may_fit(const struct pmubox_event *event);
/* Tells the user if no turn would help. */
void pmubox_check_starvation(struct pmubox_event *event, const struct pmubox_event *group);

#endif
