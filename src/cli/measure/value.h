/* SPDX-License-Identifier: GPL-2.0 */
/* A gauge's value, for people. */
#ifndef PMUBOX_CLI_MEASURE_VALUE_H
#define PMUBOX_CLI_MEASURE_VALUE_H

#include "cli/measure/gauge.h"

/* Such as "12.34 GB/s*", "112 ns " or "-- ". A star marks an estimate. */
struct rate_text format_value(const struct gauge *gauge);
/* Whether it is of a rare metric that nobody named, and has nothing to tell. */
bool is_dull(const struct gauge *gauge);

#endif
