/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A run-time type on "spr,small", for tests that need the core PMU as well.  The
 * discovery tables are made to give the HBM boxes a type that has no name.
 */
#ifndef GUEST_SPARE_H
#define GUEST_SPARE_H

#include "types.h"

#define SPARE_DIR TYPES_DIR "/spare"
#define SPARE_PMU "uncore_spare"
/* What the same boxes are while the type is not enabled. */
#define UNNAMED_PMU "uncore_type_40"
#define SPARE_EVENT 0x150

/* Group fixtures: reload the driver, with pmubox_core and pmubox_runtime. */
int spare_begin(void **state);
int spare_end(void **state);

/* The type's text, for its file "descriptor". */
extern const char *spare_descriptor;

/* Makes the directory, with the descriptor in it. */
void spare_create(void);
/* Returns 0 or -errno. */
int spare_enable(bool on);
/* An event on box 0 of @unit, on socket 1, counts exactly. */
void assert_pmu_counts(const char *pmu, const char *unit);

#endif
