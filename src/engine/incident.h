/* SPDX-License-Identifier: GPL-2.0 */
/* Things that happen to a box, which are counted in its statistics and logged. */
#ifndef PMUBOX_INCIDENT_H
#define PMUBOX_INCIDENT_H

#include "engine/state.h"

enum pmubox_incident {
	PMUBOX_CONTROL_CHANGED,
	PMUBOX_FILTER_CHANGED,
	PMUBOX_COUNTER_JUMPED,
	PMUBOX_BOX_FROZEN,
	PMUBOX_DIE_FROZEN,
	PMUBOX_BOX_CHANGED,
	PMUBOX_GLOBAL_CLEARED,
	PMUBOX_FOUND_TAKEN,
	PMUBOX_COUNTER_TAKEN,
	PMUBOX_FILTER_TAKEN,
	PMUBOX_BOX_THAWED,
	PMUBOX_LEFTOVER_CLEARED,
	PMUBOX_ODD_BITS,
	PMUBOX_BAD_READ,
	PMUBOX_BAD_WRITE,
	PMUBOX_LATE_POLL,
	PMUBOX_STARVED_BY_PINNED,
	PMUBOX_STARVED_BY_CLAIM,
	PMUBOX_STARVED_BY_TOOL,
};

void pmubox_report(struct pmubox_box *box, enum pmubox_incident incident);

#define PMUBOX_HOLDER_SIZE	48
/* Names a process that has a pinned event on the box. */
void pmubox_name_pinner(const struct pmubox_box *box, char name[PMUBOX_HOLDER_SIZE]);

#endif
