/* SPDX-License-Identifier: GPL-2.0 */
/* Giving an event its vcounters, and taking them back. Both may sleep, and touch no register. */
#ifndef PMUBOX_JOIN_H
#define PMUBOX_JOIN_H

#include "engine/state.h"

/* Some boxes of one type, in one domain. */
struct pmubox_span {
	struct pmubox_box **boxes;
	unsigned int count;
};

/*
 * For an event that is zeroed, but for what its owner sets. Returns -ENODEV if the span
 * has a broken box, or is a total of none. A single box that is disabled counts 0.
 */
int pmubox_event_open(struct pmubox_event *event, const struct pmubox_span *span,
		      const struct pmubox_encoding *encoding, struct pmubox_reason *why);
/* Also if it was not opened, or that failed. From here on, the event may be freed. */
void pmubox_event_close(struct pmubox_event *event);

#endif
