/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CORE_COUNTER_H
#define PMUBOX_CORE_COUNTER_H

#include "core/state.h"

void core_update(struct core_cpu *cpu, struct core_event *ev);
u64 core_recorded_value(struct core_event *ev);
void core_halt(struct core_cpu *cpu, struct core_event *ev);
void core_halt_all(struct core_cpu *cpu);
u64 core_halt_for_interrupt(struct core_cpu *cpu);
void core_run_all(struct core_cpu *cpu);

#endif
