/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CORE_OWNER_H
#define PMUBOX_CORE_OWNER_H

#include "core/state.h"

#define CORE_BUSY_TEXT \
	"the built-in cpu PMU holds the counters; close its events and set kernel.nmi_watchdog=0"

enum core_guard {
	CORE_GUARD_EVENTS = BIT(0),
	CORE_GUARD_CLAIMS = BIT(1),
};

int core_hold_counters(const struct core_hardware *hw);
void core_drop_counters(const struct core_hardware *hw);
int core_check_reservation(const struct core_hardware *hw, struct pmubox_reason *why);
void core_guard_global_control(struct core_cpu *cpu, enum core_guard reason, bool wanted);

#endif
