/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CORE_ABSENT_H
#define PMUBOX_CORE_ABSENT_H

#include "core/state.h"

/* These two are for every event. */
void core_absent_init(struct core_event *ev);
void core_absent_destroy(struct core_event *ev);

void core_absent_add(struct core_event *ev);

#endif
