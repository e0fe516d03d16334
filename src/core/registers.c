// SPDX-License-Identifier: GPL-2.0
/* The MSRs of this CPU's counters, by the counter's number. */
#include <linux/smp.h>
#include <asm/apic.h>
#include <asm/msr-index.h>

#include "core/registers.h"
#include "lib/ops.h"
#include "lib/width.h"

/* One counter's field of IA32_FIXED_CTR_CTRL. */
#define FIXED_OS		BIT(0)
#define FIXED_USR		BIT(1)
#define FIXED_ANY		BIT(2)
#define FIXED_INT		BIT(3)
#define FIXED_FIELD_BITS	4

static const struct pmubox_window msrs;

/* The counters have answered at load, so there is no failure to pass on. */
static u64 read_register(const struct core_hardware *hw, u32 msr)
{
	u64 value = hw->type.ops->read(&msrs, msr, true);

	return value == U64_MAX ? 0 : value;
}

static bool answers(const struct core_hardware *hw, u32 msr)
{
	u64 value;

	return !pmubox_read_or_fail(hw->type.ops, &msrs, msr, true, &value);
}

static void write_register(const struct core_hardware *hw, u32 msr, u64 value)
{
	hw->type.ops->write(&msrs, msr, true, value);
}

static bool is_fixed(unsigned int counter)
{
	return counter >= CORE_FIXED;
}

static u32 counter_msr(const struct core_hardware *hw, unsigned int counter)
{
	if (is_fixed(counter))
		return hw->type.fixed_ctr + (counter - CORE_FIXED) * hw->type.ctr_step;
	return hw->type.perf_ctr + counter * hw->type.ctr_step;
}

static u32 control_msr(const struct core_hardware *hw, unsigned int counter)
{
	if (is_fixed(counter))
		return hw->type.fixed_ctl;
	return hw->type.event_ctl + counter * hw->type.ctr_step;
}

/* Those of @hw's counters whose registers can be read. */
u64 core_answering_counters(const struct core_hardware *hw)
{
	u64 rest, answering = 0;

	for (rest = hw->counters; rest; rest &= rest - 1) {
		unsigned int counter = __ffs64(rest);

		if (answers(hw, control_msr(hw, counter)) && answers(hw, counter_msr(hw, counter)))
			answering |= BIT_ULL(counter);
	}
	return answering;
}

u64 core_counter_mask(const struct core_hardware *hw, unsigned int counter)
{
	return pmubox_mask(is_fixed(counter) ? hw->type.fixed_ctr_bits :
					       hw->type.perf_ctr_bits);
}

bool core_is_below_zero(const struct core_hardware *hw, unsigned int counter, u64 value)
{
	return value > core_counter_mask(hw, counter) >> 1;
}

/* The first counter of a pair may show the second one above its own bits. */
u64 core_read_counter(const struct core_hardware *hw, unsigned int counter)
{
	return read_register(hw, counter_msr(hw, counter)) & core_counter_mask(hw, counter);
}

void core_write_counter(const struct core_hardware *hw, unsigned int counter, u64 value)
{
	write_register(hw, counter_msr(hw, counter), value);
}

/* What @select comes to in IA32_FIXED_CTR_CTRL, for a fixed @counter. */
static u64 fixed_field(unsigned int counter, u64 select)
{
	u64 field = (select & CORE_SELECT_OS ? FIXED_OS : 0) |
		    (select & CORE_SELECT_USR ? FIXED_USR : 0) |
		    (select & PMUBOX_CORE_ANY ? FIXED_ANY : 0) |
		    (select & CORE_SELECT_INT ? FIXED_INT : 0);

	return field << (counter - CORE_FIXED) * FIXED_FIELD_BITS;
}

u64 core_read_control(const struct core_hardware *hw, unsigned int counter)
{
	u64 control = read_register(hw, control_msr(hw, counter));

	return is_fixed(counter) ? control & fixed_field(counter, U64_MAX) : control;
}

void core_write_control(const struct core_hardware *hw, unsigned int counter, u64 select)
{
	u32 msr = control_msr(hw, counter);

	/* The other fields may belong to a claim. */
	if (is_fixed(counter))
		select = (read_register(hw, msr) & ~fixed_field(counter, U64_MAX)) |
			 fixed_field(counter, select);
	write_register(hw, msr, select);
}

/* Other tools take a counter to be in use unless its whole select is 0. */
void core_clear_controls(const struct core_hardware *hw, u64 counters)
{
	for (; counters; counters &= counters - 1)
		core_write_control(hw, __ffs64(counters), 0);
}

void core_enable_globally(struct core_cpu *cpu, u64 counters)
{
	const struct core_hardware *hw = cpu->hw;
	u64 enabled;

	if (!hw->type.global_ctl)
		return;

	enabled = read_register(hw, hw->type.global_ctl);
	if (counters & ~enabled) {
		write_register(hw, hw->type.global_ctl, enabled | counters);
		/* A bit that does not read back says nothing when it is clear. */
		enabled = read_register(hw, hw->type.global_ctl);
	}
	cpu->open = (cpu->open & ~counters) | (enabled & counters);
	cpu->barred &= ~counters;
}

/* Stops @counters until core_lift_bar(). One that another tool has stopped is left to it. */
void core_bar_counters(struct core_cpu *cpu, u64 counters)
{
	const struct core_hardware *hw = cpu->hw;
	u64 enabled;

	if (!counters)
		return;
	enabled = read_register(hw, hw->type.global_ctl);
	write_register(hw, hw->type.global_ctl, enabled & ~counters);
	cpu->barred |= enabled & counters;
}

/* Returns the counters that were not stopped. */
u64 core_lift_bar(struct core_cpu *cpu)
{
	const struct core_hardware *hw = cpu->hw;
	u64 enabled = read_register(hw, hw->type.global_ctl);

	write_register(hw, hw->type.global_ctl, enabled | cpu->barred);
	cpu->barred = 0;
	return enabled;
}

/* What a select needs just now, in order to leave guests out. */
u64 core_read_host_only(const struct core_hardware *hw)
{
	return hw->host_only && read_register(hw, MSR_EFER) & EFER_SVME ? hw->host_only : 0;
}

/* The counters that the global control has been made to stop. */
u64 core_closed_counters(const struct core_cpu *cpu)
{
	if (!cpu->open)
		return 0;
	return cpu->open & ~cpu->barred & ~read_register(cpu->hw, cpu->hw->type.global_ctl);
}

/*
 * With no status register, a counter that can interrupt has overflowed if it is
 * past zero. One of ours may have been stopped since; a claim's must be running.
 */
static u64 counters_past_zero(const struct core_cpu *cpu, u64 counters)
{
	const struct core_hardware *hw = cpu->hw;
	u64 past = 0;

	for (; counters; counters &= counters - 1) {
		unsigned int counter = __ffs64(counters);

		if (core_is_below_zero(hw, counter, core_read_counter(hw, counter)))
			continue;
		if (!(cpu->claimed & BIT_ULL(counter)) ||
		    (core_read_control(hw, counter) & hw->type.enable) == hw->type.enable)
			past |= BIT_ULL(counter);
	}
	return past;
}

u64 core_overflow_status(const struct core_cpu *cpu, u64 counters)
{
	if (!cpu->hw->status)
		return counters_past_zero(cpu, counters);
	return read_register(cpu->hw, cpu->hw->status) & counters;
}

/* Clears the status of @counters, where that can be done, and returns what it was. */
u64 core_take_status(const struct core_cpu *cpu, u64 counters)
{
	u64 status = core_overflow_status(cpu, counters);

	if (status && cpu->hw->status)
		write_register(cpu->hw, cpu->hw->status_clear, status);
	return status;
}

void core_clear_status(const struct core_cpu *cpu, u64 counters)
{
	if (cpu->hw->status)
		core_take_status(cpu, counters);
}

/* Intel's APIC masks the entry at each delivery. apic_write() is not exported. */
void core_unmask_interrupt(void)
{
	apic->write(APIC_LVTPC, APIC_DM_NMI);
}
