// SPDX-License-Identifier: GPL-2.0
/*
 * The registers of this CPU's counters.
 *
 * A counter is loaded below zero by what is left of its period, and interrupts
 * when it gets there. One that only counts does the same with the longest
 * period, so that no wrap goes unseen. Counters are stopped one by one: the
 * built-in driver writes the global control even when it has no event.
 *
 * A step counts only if nothing shows that another tool has been at the counter.
 * Otherwise the whole group drops its steps, and the time that they took.
 */
#include <linux/sched/clock.h>
#include <asm/apic.h>

#include "compat/msr.h"
#include "core/counter.h"
#include "core/loss.h"
#include "core/period.h"
#include "core/stats.h"
#include "lib/ops.h"
#include "lib/schedule.h"
#include "lib/width.h"

/* One counter's field of IA32_FIXED_CTR_CTRL. */
#define FIXED_OS		BIT(0)
#define FIXED_USR		BIT(1)
#define FIXED_ANY		BIT(2)
#define FIXED_INT		BIT(3)
#define FIXED_FIELD_BITS	4

/* The built-in NMI handler has long finished so long after ours. */
#define HANDLERS_NS		NSEC_PER_MSEC

/**
 * struct look - what is the same for all the steps that are taken together
 * @now: the time
 * @closed: counters that the global control has been made to stop
 * @interrupt: this is the handler of the overflow interrupt
 * @status: the status that the handler has taken
 */
struct look {
	u64 now;
	u64 closed;
	bool interrupt;
	u64 status;
};

static const struct pmubox_window msrs;

/* CPUID has said that these MSRs exist, so there is no failure to pass on. */
static u64 read_register(u32 msr)
{
	u64 value = 0;

	core_hw.type.ops->read(&msrs, msr, true, &value);
	return value;
}

static void write_register(u32 msr, u64 value)
{
	core_hw.type.ops->write(&msrs, msr, true, value);
}

u64 core_overflow_status(u64 counters)
{
	return read_register(MSR_CORE_PERF_GLOBAL_STATUS) & counters;
}

/* Clears the status of @counters, and returns what it was. */
u64 core_take_status(u64 counters)
{
	u64 status = core_overflow_status(counters);

	if (status)
		write_register(MSR_CORE_PERF_GLOBAL_OVF_CTRL, status);
	return status;
}

/* The APIC masks the entry at each delivery. apic_write() is not exported. */
void core_unmask_interrupt(void)
{
	apic->write(APIC_LVTPC, APIC_DM_NMI);
}

void core_enable_globally(struct core_cpu *cpu, u64 counters)
{
	u64 enabled = read_register(core_hw.type.global_ctl);

	if (counters & ~enabled) {
		write_register(core_hw.type.global_ctl, enabled | counters);
		/* A bit that does not read back says nothing when it is clear. */
		enabled = read_register(core_hw.type.global_ctl);
	}
	cpu->open = (cpu->open & ~counters) | (enabled & counters);
}

static bool is_fixed(unsigned int counter)
{
	return counter >= CORE_FIXED;
}

static u32 counter_msr(unsigned int counter)
{
	return is_fixed(counter) ? core_hw.type.fixed_ctr + counter - CORE_FIXED :
				   core_hw.type.perf_ctr + counter;
}

static u64 counter_mask(unsigned int counter)
{
	return pmubox_mask(is_fixed(counter) ? core_hw.type.fixed_ctr_bits :
					       core_hw.type.perf_ctr_bits);
}

/*
 * Short enough to leave the top bit set until the counter overflows. Without
 * full-width writes, Linux trusts no more bits of a fixed counter either.
 */
static u64 longest_period(unsigned int counter)
{
	return (counter_mask(counter) & pmubox_mask(core_hw.write_bits)) >> 1;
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

static void write_control(unsigned int counter, u64 select)
{
	u64 others;

	if (!is_fixed(counter)) {
		write_register(core_hw.type.event_ctl + counter, select);
		return;
	}

	/* The other fields may belong to a claim. */
	others = read_register(core_hw.type.fixed_ctl) &
		 ~fixed_field(counter, U64_MAX);
	write_register(core_hw.type.fixed_ctl,
		       others | fixed_field(counter, select));
}

static u64 read_control(unsigned int counter)
{
	if (is_fixed(counter))
		return read_register(core_hw.type.fixed_ctl) &
		       fixed_field(counter, U64_MAX);
	return read_register(core_hw.type.event_ctl + counter);
}

static void switch_on(struct core_event *ev)
{
	ev->running = true;
	ev->doubted = false;
	write_control(ev->counter, ev->request.select | core_hw.type.enable);

	/* Not every core keeps every bit as it was written. */
	if (ev->control_of != ev->counter) {
		ev->control_of = ev->counter;
		ev->control = read_control(ev->counter);
	}
}

/* Other tools take a counter to be in use unless its whole select is 0. */
void core_clear_controls(u64 counters)
{
	for (; counters; counters &= counters - 1)
		write_control(__ffs64(counters), 0);
}

static void add_to_count(struct core_event *ev, u64 step)
{
	/* PERF_EVENT_IOC_RESET zeroes the count without telling the driver. */
	u64 count = local64_add_return(step, &ev->event->count);

	if (count != ev->count + step)
		ev->base = 0;
	ev->count = count;
}

static bool is_below_zero(unsigned int counter, u64 value)
{
	return value > counter_mask(counter) >> 1;
}

/* The count since the last reset= or PERF_EVENT_IOC_RESET. */
u64 core_recorded_value(struct core_event *ev)
{
	add_to_count(ev, 0);
	return ev->count - ev->base;
}

static s64 events_to_interrupt(struct core_event *ev)
{
	struct hw_perf_event *hw = &ev->event->hw;

	if (!is_sampling_event(ev->event))
		return S64_MAX;
	/* It left the CPU before its interrupt came: have another soon. */
	if (ev->overflowed)
		return 1;
	/* perf asks for a new period in this way. */
	if (local64_read(&hw->period_left) <= 0)
		core_begin_period(ev, hw->sample_period);
	return local64_read(&hw->period_left);
}

/*
 * The nearest to events_to_interrupt() that the core can take. If that is more,
 * the excess goes to the next period, as skid does.
 */
static u64 events_to_load(struct core_event *ev)
{
	const struct core_period_rule *rule = &ev->request.period_rule;
	u64 events = max_t(u64, events_to_interrupt(ev), rule->least);
	u64 low = pmubox_mask(rule->zero_bits);

	return min(events + low, longest_period(ev->counter)) & ~low;
}

static void load(struct core_event *ev, u64 now)
{
	u64 value = -events_to_load(ev) & counter_mask(ev->counter);

	local64_set(&ev->event->hw.prev_count, value);
	write_register(counter_msr(ev->counter), value);
	ev->since = now;
}

/*
 * While Intel PT runs, the built-in NMI handler follows ours and clears the whole
 * status: that of an overflow which we have deferred, or which comes just after
 * we have started the counters again.
 */
static bool status_may_be_gone(struct core_cpu *cpu, const struct core_event *ev,
			       const struct look *look)
{
	if (!look->interrupt)
		return READ_ONCE(cpu->deferred);
	return !(look->status & cpu->armed) &&
	       (!in_nmi() || look->now - ev->since < HANDLERS_NS);
}

/* A counter never goes back, and passes zero only with its status set. */
static bool was_written(struct core_cpu *cpu, const struct core_event *ev,
			const struct look *look, u64 before, u64 after)
{
	u64 mask = counter_mask(ev->counter);
	u64 bit = BIT_ULL(ev->counter);

	if (is_below_zero(ev->counter, before) == is_below_zero(ev->counter, after))
		return after < before;
	if (is_below_zero(ev->counter, after))
		return true;
	if (look->interrupt ? look->status & bit : core_overflow_status(bit))
		return false;
	return pmubox_step(before, after, mask) > pmubox_step_floor(mask) ||
	       !status_may_be_gone(cpu, ev, look);
}

static void check_control(struct core_event *ev)
{
	ev->intact = read_control(ev->counter) == ev->control;
	ev->checked = true;
}

static bool is_counting(const struct core_event *ev, const struct look *look)
{
	return ev->intact && !(look->closed & BIT_ULL(ev->counter));
}

/* Once doubted, always: a tool may put the registers back when it is done. */
static void read_step(struct core_cpu *cpu, struct core_event *ev,
		      const struct look *look)
{
	struct hw_perf_event *hw = &ev->event->hw;
	u64 before = local64_read(&hw->prev_count);
	u64 after = read_register(counter_msr(ev->counter));

	local64_set(&hw->prev_count, after);
	if (ev->doubted)
		return;
	if (!is_counting(ev, look) || was_written(cpu, ev, look, before, after)) {
		ev->doubted = true;
		core_note_conflict();
		return;
	}

	ev->step = pmubox_step(before, after, counter_mask(ev->counter));
	if (is_sampling_event(ev->event) &&
	    local64_sub_return(ev->step, &hw->period_left) <= 0)
		ev->overflowed = true;
}

/* A group has one running time, and its counts must cover the same time. */
static void drop_group(struct core_cpu *cpu, struct core_event *culprit,
		       const struct look *look)
{
	u64 since = culprit->since;
	struct core_event *ev;

	list_for_each_entry(ev, &cpu->events, node) {
		if (!core_same_group(ev, culprit))
			continue;
		if (ev->running && !ev->checked) {
			check_control(ev);
			read_step(cpu, ev, look);
		}
		core_lose_time(cpu, ev, ev->checked ? ev->since : since, look->now);
		ev->since = look->now;
		ev->step = 0;
	}
}

/* The counter is ours, but may be past zero, where it would not interrupt. */
static void reload(struct core_event *ev, u64 now)
{
	write_control(ev->counter, 0);
	core_take_status(BIT_ULL(ev->counter));
	load(ev, now);
	switch_on(ev);
}

static void finish_step(struct core_cpu *cpu, struct core_event *ev,
			const struct look *look)
{
	add_to_count(ev, ev->step);
	ev->since = look->now;
	ev->checked = false;

	if (ev->running) {
		if (ev->doubted && is_counting(ev, look))
			reload(ev, look->now);
		return;
	}

	/* If it has passed zero, the interrupt may still be on its way. */
	if (!ev->intact ||
	    is_below_zero(ev->counter, local64_read(&ev->event->hw.prev_count)))
		cpu->armed &= ~BIT_ULL(ev->counter);
}

/* Takes in what the checked counters have added since they were last read. */
static void take_steps(struct core_cpu *cpu, struct look *look)
{
	struct core_event *ev;

	look->closed = cpu->open & ~read_register(core_hw.type.global_ctl);
	look->now = local_clock();

	list_for_each_entry(ev, &cpu->events, node)
		if (ev->checked)
			read_step(cpu, ev, look);
	list_for_each_entry(ev, &cpu->events, node)
		if (ev->checked && ev->doubted)
			drop_group(cpu, ev, look);
	list_for_each_entry(ev, &cpu->events, node)
		if (ev->checked)
			finish_step(cpu, ev, look);
}

/* If another tool has taken the counter, it is left to run. */
static void switch_off(struct core_event *ev)
{
	check_control(ev);
	if (ev->intact)
		write_control(ev->counter, 0);
	ev->running = false;
}

/* The head of a group answers for all of it, since a read shows only its times. */
void core_update(struct core_cpu *cpu, struct core_event *ev)
{
	bool head = core_heads_group(cpu, ev);
	bool any = ev->checked;
	struct core_event *member;
	struct look look = {};

	list_for_each_entry(member, &cpu->events, node) {
		if (member->running &&
		    (member == ev || (head && core_same_group(member, ev)))) {
			check_control(member);
			any = true;
		}
	}
	if (any)
		take_steps(cpu, &look);
}

void core_halt(struct core_cpu *cpu, struct core_event *ev)
{
	if (ev->running)
		switch_off(ev);
	core_update(cpu, ev);
}

static void switch_all_off(struct core_cpu *cpu)
{
	struct core_event *ev;

	list_for_each_entry(ev, &cpu->events, node)
		if (ev->running)
			switch_off(ev);
}

void core_halt_all(struct core_cpu *cpu)
{
	struct look look = {};

	if (list_empty(&cpu->events))
		return;
	switch_all_off(cpu);
	take_steps(cpu, &look);
}

/* Also takes the status of each counter that may interrupt, and returns it. */
u64 core_halt_for_interrupt(struct core_cpu *cpu)
{
	struct look look = { .interrupt = true };

	switch_all_off(cpu);
	look.status = core_take_status(cpu->armed | cpu->listening);
	if (!list_empty(&cpu->events))
		take_steps(cpu, &look);
	return look.status;
}

static bool should_start(const struct core_event *ev)
{
	return !ev->running && !ev->paused && ev->counter != PMUBOX_NO_COUNTER &&
	       !(ev->event->hw.state & PERF_HES_STOPPED);
}

/* Starts each event that has a counter and no reason to stand still. */
void core_run_all(struct core_cpu *cpu)
{
	struct core_event *ev;
	u64 starting = 0, doubted = 0;
	u64 now = 0;

	list_for_each_entry(ev, &cpu->events, node) {
		if (!should_start(ev))
			continue;
		now = now ?: local_clock();
		load(ev, now);
		if (ev->doubted)
			doubted |= BIT_ULL(ev->counter);
		starting |= BIT_ULL(ev->counter);
	}
	if (!starting)
		return;

	/* A status that another tool has left would pass for an overflow's. */
	if (doubted & ~cpu->armed)
		core_take_status(doubted & ~cpu->armed);
	cpu->armed |= starting;
	core_enable_globally(cpu, starting);
	core_unmask_interrupt();

	/* Last, so that the events see as little of this work as they can. */
	list_for_each_entry(ev, &cpu->events, node)
		if (should_start(ev))
			switch_on(ev);
}
