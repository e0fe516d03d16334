/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CONTEND_H
#define PMUBOX_CONTEND_H

#include "perf/pmu.h"

extern const struct pmubox_event_ops pmubox_perf_event_ops;

/* In add, for an event that did not fit. True if it is worth adding again. */
bool pmubox_contend(struct pmubox_perf_event *state);

#endif
