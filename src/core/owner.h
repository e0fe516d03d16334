/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CORE_OWNER_H
#define PMUBOX_CORE_OWNER_H

#include "core/state.h"

#define CORE_BUSY_TEXT \
	"the built-in cpu PMU holds the counters; close its events and set kernel.nmi_watchdog=0"

int core_hold_counters(void);
void core_drop_counters(void);
void core_find_built_in(void);
void core_guard_global_control(struct core_cpu *cpu);
void core_unguard_global_control(struct core_cpu *cpu);

#endif
