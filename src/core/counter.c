// SPDX-License-Identifier: GPL-2.0
/*
 * The events on this CPU's counters.
 *
 * A counter is loaded below zero by what is left of its period, and interrupts
 * when it gets there. One that only counts does the same with the longest
 * period, so that no wrap goes unseen. Counters are stopped one by one: the
 * built-in driver writes the global control even when it has no event.
 *
 * A step counts only if nothing shows that another tool has been at the counter.
 * Otherwise the whole group drops its steps, and the time that they took.
 */
#include <linux/delay.h>
#include <linux/sched/clock.h>

#include "core/counter.h"
#include "core/guests.h"
#include "core/loss.h"
#include "core/period.h"
#include "core/registers.h"
#include "core/stats.h"
#include "lib/schedule.h"
#include "lib/width.h"

/* The second counter of a pair holds bits 63:48 of their value. */
#define PAIR_BELOW_ZERO		0xffff

/* Ten times what the built-in driver waits for an NMI, as we lose a step without it. */
#define NMI_WAIT_US		500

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

/*
 * Short enough to leave the top bit set until the counter overflows. Without
 * full-width writes, Linux trusts no more bits of a fixed counter either.
 */
static u64 longest_period(const struct core_event *ev)
{
	return (core_counter_mask(ev->hw, ev->counter) & pmubox_mask(ev->hw->write_bits)) >> 1;
}

static void switch_on(const struct core_cpu *cpu, struct core_event *ev)
{
	const struct core_hardware *hw = ev->hw;
	u64 select = ev->request.select | hw->type.enable |
		     (ev->request.exclude_guest ? cpu->host_only : 0);
	unsigned int i;

	ev->running = true;
	ev->doubted = false;
	if (ev->request.pair)
		core_write_control(hw, ev->counter + 1, hw->merge_event | CORE_SELECT_ENABLE);
	core_write_control(hw, ev->counter, select);

	/* Not every core keeps every bit as it was written. */
	if (ev->control_of != ev->counter || ev->select != select) {
		ev->control_of = ev->counter;
		ev->select = select;
		for (i = 0; i <= ev->request.pair; i++)
			ev->control[i] = core_read_control(hw, ev->counter + i);
	}
}

static void add_to_count(struct core_event *ev, u64 step)
{
	/* PERF_EVENT_IOC_RESET zeroes the count without telling the driver. */
	u64 count = local64_add_return(step, &ev->event->count);

	if (count != ev->count + step)
		ev->base = 0;
	ev->count = count;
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

	return min(events + low, longest_period(ev)) & ~low;
}

static void load(struct core_event *ev, u64 now)
{
	u64 value = -events_to_load(ev) & core_counter_mask(ev->hw, ev->counter);

	local64_set(&ev->event->hw.prev_count, value);
	core_write_counter(ev->hw, ev->counter, value);
	if (ev->request.pair)
		core_write_counter(ev->hw, ev->counter + 1, PAIR_BELOW_ZERO);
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

/* Whether an overflow's NMI has come since core_enter(), or does so very soon. */
static bool nmi_comes(struct core_cpu *cpu)
{
	unsigned int patience = NMI_WAIT_US;

	while (!READ_ONCE(cpu->deferred) && patience--)
		udelay(1);
	core_expect_late_nmi(cpu);
	return READ_ONCE(cpu->deferred);
}

/* Whether a counter that is now past zero, at @after, has counted its way there. */
static bool has_overflowed(struct core_cpu *cpu, const struct core_event *ev,
			   const struct look *look, u64 before, u64 after)
{
	u64 mask = core_counter_mask(ev->hw, ev->counter);
	u64 step = pmubox_step(before, after, mask);
	u64 floor = pmubox_step_floor(mask);
	u64 bit = BIT_ULL(ev->counter);

	/* With no status, a prompt NMI must vouch for it, and the time must have sufficed. */
	if (!ev->hw->status)
		return after <= floor &&
		       (step <= floor ||
			pmubox_time_for(step, ev->hw->type.max_rate) <= look->now - ev->since) &&
		       (look->interrupt || in_nmi() || nmi_comes(cpu));

	if (look->interrupt ? look->status & bit : core_overflow_status(cpu, bit))
		return true;
	return step <= floor && status_may_be_gone(cpu, ev, look);
}

/* A counter never goes back, and passes zero only in an overflow. */
static bool was_written(struct core_cpu *cpu, const struct core_event *ev,
			const struct look *look, u64 before, u64 after)
{
	bool below = core_is_below_zero(ev->hw, ev->counter, after);

	if (below == core_is_below_zero(ev->hw, ev->counter, before))
		return after < before;
	return below || !has_overflowed(cpu, ev, look, before, after);
}

/* Returns those of its counters whose control is as we left it. */
static u64 check_control(struct core_event *ev)
{
	u64 intact = 0;
	unsigned int i;

	for (i = 0; i <= ev->request.pair; i++)
		if (core_read_control(ev->hw, ev->counter + i) == ev->control[i])
			intact |= BIT_ULL(ev->counter + i);
	ev->intact = intact == core_counters_of(ev);
	ev->checked = true;
	return intact;
}

static bool is_counting(const struct core_event *ev, const struct look *look)
{
	return ev->intact && !(look->closed & core_counters_of(ev));
}

/* Once doubted, always: a tool may put the registers back when it is done. */
static void read_step(struct core_cpu *cpu, struct core_event *ev,
		      const struct look *look)
{
	struct hw_perf_event *hw = &ev->event->hw;
	u64 before = local64_read(&hw->prev_count);
	u64 after = core_read_counter(ev->hw, ev->counter);

	local64_set(&hw->prev_count, after);
	if (ev->doubted)
		return;
	if (!is_counting(ev, look) || was_written(cpu, ev, look, before, after)) {
		ev->doubted = true;
		core_note_conflict(cpu->pmu);
		return;
	}

	ev->step = pmubox_step(before, after, core_counter_mask(ev->hw, ev->counter));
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
static void reload(struct core_cpu *cpu, struct core_event *ev, u64 now)
{
	core_clear_controls(ev->hw, core_counters_of(ev));
	core_clear_status(cpu, BIT_ULL(ev->counter));
	load(ev, now);
	switch_on(cpu, ev);
}

/* An NMI that is on its way may need the int bit, which so stays until the step is in. */
static bool keeps_interrupt(const struct core_event *ev)
{
	return ev->hw->late_nmis && ev->intact;
}

static void finish_step(struct core_cpu *cpu, struct core_event *ev,
			const struct look *look)
{
	add_to_count(ev, ev->step);
	ev->since = look->now;
	ev->checked = false;

	if (ev->running) {
		if (ev->doubted && is_counting(ev, look))
			reload(cpu, ev, look->now);
		return;
	}

	if (keeps_interrupt(ev))
		core_clear_controls(ev->hw, core_counters_of(ev));

	/* If it has passed zero, the interrupt may still be on its way. */
	if (!ev->intact ||
	    core_is_below_zero(ev->hw, ev->counter, local64_read(&ev->event->hw.prev_count)))
		cpu->armed &= ~BIT_ULL(ev->counter);
}

/* Takes in what the checked counters have added since they were last read. */
static void take_steps(struct core_cpu *cpu, struct look *look)
{
	struct core_event *ev;

	core_check_svm(cpu);
	if (!look->interrupt)
		core_check_bar(cpu);
	look->closed = core_closed_counters(cpu);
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
	u64 ours = check_control(ev);

	if (keeps_interrupt(ev))
		core_write_control(ev->hw, ev->counter, ev->request.select | CORE_SELECT_INT);
	else
		core_clear_controls(ev->hw, ours);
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
	look.status = core_take_status(cpu, cpu->armed | cpu->listening);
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
	u64 starting = 0, doubted = 0, taken = 0, for_host = 0;
	bool in_guest = cpu->barred;
	struct core_event *ev;
	u64 now = 0;

	list_for_each_entry(ev, &cpu->events, node) {
		if (!should_start(ev))
			continue;
		now = now ?: local_clock();
		load(ev, now);
		if (ev->doubted)
			doubted |= BIT_ULL(ev->counter);
		if (ev->request.exclude_guest)
			for_host |= core_counters_of(ev);
		starting |= BIT_ULL(ev->counter);
		taken |= core_counters_of(ev);
	}
	if (!starting)
		return;

	/* A status that another tool has left would pass for an overflow's. */
	if (doubted & ~cpu->armed)
		core_clear_status(cpu, doubted & ~cpu->armed);
	cpu->armed |= starting;
	core_enable_globally(cpu, taken);
	if (in_guest)
		core_bar_counters(cpu, for_host);
	if (for_host)
		core_look_at_svm(cpu);
	core_unmask_interrupt();

	/* Last, so that the events see as little of this work as they can. */
	list_for_each_entry(ev, &cpu->events, node)
		if (should_start(ev))
			switch_on(cpu, ev);
}
