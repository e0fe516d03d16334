/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An in-tree driver for the fake boxes of package 0. Like the real one it takes the
 * lowest counter that it does not use itself, and checks no register.
 */
#ifndef FAKE_NEIGHBOUR_H
#define FAKE_NEIGHBOUR_H

#include "fake/hardware.h"

struct their_event {
	bool active;
	u64 control;
	u64 filter;
	u64 last; /* what its counter last read as */
	u64 count;
	u64 expected;
};

/* Indexed by counter. */
extern struct their_event their_events[FAKE_KINDS][FAKE_BOXES][FAKE_GENERAL];

/* NULL if it has no room, or another of its events has a different filter. */
struct their_event *their_start(enum fake_kind kind, unsigned int id, u64 config, u64 filter);
/* Fails unless the event has counted all that happened. */
void their_stop(enum fake_kind kind, unsigned int id, unsigned int counter);
void their_elapse(unsigned int ms);
/* Freezes or thaws its boxes, as around a change. */
void their_change(bool begins);

#endif
