// SPDX-License-Identifier: GPL-2.0
/*
 * Leaving guests out of the events that have exclude_guest.
 *
 * With SVM, a bit of the select does that. It must be clear while SVM is off, or the
 * counter stands still. With VMX, the counter is "barred": the global control stops
 * it for as long as the guest runs.
 *
 * Both depend on our being told of a change in time; see hypervisor.c. That is
 * checked, and if we were not, those events drop their step and its time.
 */
#include "core/guests.h"
#include "core/registers.h"
#include "core/stats.h"

/* Whether @ev leaves guests out, and has a step under way. */
static bool is_affected(const struct core_event *ev)
{
	return ev->request.exclude_guest && (ev->running || ev->checked);
}

u64 core_host_counters(const struct core_cpu *cpu)
{
	struct core_event *ev;
	u64 counters = 0;

	list_for_each_entry(ev, &cpu->events, node)
		if (is_affected(ev))
			counters |= core_counters_of(ev);
	return counters;
}

static void doubt_steps(struct core_cpu *cpu)
{
	struct core_event *ev;

	list_for_each_entry(ev, &cpu->events, node) {
		if (is_affected(ev) && !ev->doubted) {
			ev->doubted = true;
			core_note_missed_guest(cpu->pmu);
		}
	}
}

/* Returns whether SVM has gone on or off, and some counter is now set wrongly. */
bool core_note_svm(struct core_cpu *cpu)
{
	u64 before = cpu->host_only;

	cpu->host_only = core_read_host_only(cpu->hw);
	return cpu->host_only != before && core_host_counters(cpu);
}

/* Before an event starts that leaves guests out. */
void core_look_at_svm(struct core_cpu *cpu)
{
	if (core_note_svm(cpu))
		doubt_steps(cpu);
}

/* Before steps are taken. */
void core_check_svm(struct core_cpu *cpu)
{
	if (cpu->hw->host_only && core_host_counters(cpu))
		core_look_at_svm(cpu);
}

static u64 counters_to_bar(const struct core_cpu *cpu)
{
	return cpu->hw->type.global_ctl ? core_host_counters(cpu) : 0;
}

void core_guest_starts(struct core_cpu *cpu)
{
	/* KVM announces no exit after an entry that has failed. */
	if (cpu->barred)
		doubt_steps(cpu);
	core_bar_counters(cpu, counters_to_bar(cpu));
}

void core_guest_stops(struct core_cpu *cpu)
{
	u64 counters = counters_to_bar(cpu);

	/* Linux 5.10 announces no entry when it returns to the guest by its fast path. */
	if ((counters || cpu->barred) && core_lift_bar(cpu) & counters)
		doubt_steps(cpu);
}

/* Before steps are taken anywhere but in the NMI, where alone a bar is to be expected. */
void core_check_bar(struct core_cpu *cpu)
{
	if (likely(!cpu->barred))
		return;
	core_lift_bar(cpu);
	doubt_steps(cpu);
}
