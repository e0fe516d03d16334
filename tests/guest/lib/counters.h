/* SPDX-License-Identifier: GPL-2.0 */
/* Questions about the counters of one box. */
#ifndef COUNTERS_H
#define COUNTERS_H

#include "boxes.h"

/* In a mask of counters: one on which the event does not count. */
#define DEAF_COUNTER (1ULL << 63)

/* Finds a working box that has a named PMU.  @unit is the model's name. */
bool first_box(const char *unit, struct lab_box_info *info);
/* Fails unless @amount injected into the box shows on its PMU and socket. */
void assert_box_counts(const struct lab_box_info *info, uint64_t amount);
/* Every counter that the driver is willing to put the event on, or 0. */
uint64_t reachable_counters(const struct lab_box_info *info, uint64_t config);

#endif
