/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CORE_OVERFLOW_H
#define PMUBOX_CORE_OVERFLOW_H

#include "core/state.h"

struct core_cpu *core_enter(const struct core_pmu *pmu);
void core_leave(struct core_cpu *cpu);
int core_overflow_init(void);
void core_overflow_exit(void);

#endif
