/* SPDX-License-Identifier: GPL-2.0 */
/* Whether a file of events or metrics is for this CPU. */
#ifndef PMUBOX_CLI_EVENTLIST_ORIGIN_H
#define PMUBOX_CLI_EVENTLIST_ORIGIN_H

#include "cli/eventlist/event.h"

/*
 * Exits if the file at @path is for another CPU, and this machine has PMUs that
 * would count its events all the same. @root is the file's content, and @events
 * are what it gave. A @mapped file is one that Intel's map gave for this CPU.
 */
void check_origin(const char *path, const json_t *root, const struct intel_event *events,
		  size_t count, bool mapped);

#endif
