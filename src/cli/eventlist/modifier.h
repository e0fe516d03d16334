/* SPDX-License-Identifier: GPL-2.0 */
/* What may follow an event's name in Intel's metrics, as in NAME:c1:one_unit. */
#ifndef PMUBOX_CLI_EVENTLIST_MODIFIER_H
#define PMUBOX_CLI_EVENTLIST_MODIFIER_H

#include "cli/eventlist/event.h"

/*
 * Returns NULL, or words to be freed that follow the event's name and say why
 * it cannot be counted. @one_box may be NULL, which refuses :one_unit.
 */
char *apply_modifiers(struct intel_event *event, const char *modifiers, bool *one_box);

#endif
