/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CORE_REGISTERS_H
#define PMUBOX_CORE_REGISTERS_H

#include "core/state.h"

u64 core_answering_counters(const struct core_hardware *hw);

u64 core_counter_mask(const struct core_hardware *hw, unsigned int counter);
bool core_is_below_zero(const struct core_hardware *hw, unsigned int counter, u64 value);
u64 core_read_counter(const struct core_hardware *hw, unsigned int counter);
void core_write_counter(const struct core_hardware *hw, unsigned int counter, u64 value);

u64 core_read_control(const struct core_hardware *hw, unsigned int counter);
void core_write_control(const struct core_hardware *hw, unsigned int counter, u64 select);
void core_clear_controls(const struct core_hardware *hw, u64 counters);

void core_enable_globally(struct core_cpu *cpu, u64 counters);
void core_bar_counters(struct core_cpu *cpu, u64 counters);
u64 core_lift_bar(struct core_cpu *cpu);
u64 core_read_host_only(const struct core_hardware *hw);
u64 core_closed_counters(const struct core_cpu *cpu);

u64 core_overflow_status(const struct core_cpu *cpu, u64 counters);
u64 core_take_status(const struct core_cpu *cpu, u64 counters);
void core_clear_status(const struct core_cpu *cpu, u64 counters);
void core_unmask_interrupt(void);

#endif
