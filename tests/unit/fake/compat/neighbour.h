/* SPDX-License-Identifier: GPL-2.0 */
/* What perf would know of an in-tree driver: see fake/neighbour.h. */
#ifndef FAKE_COMPAT_NEIGHBOUR_H
#define FAKE_COMPAT_NEIGHBOUR_H

#define PMUBOX_FIXED_INDEX (-1)
#define PMUBOX_ANY_EVENT U32_MAX

bool pmubox_neighbour_counts(unsigned int cpu, int index, u32 event);
bool pmubox_neighbour_is_changing(void);

#endif
