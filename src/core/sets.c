// SPDX-License-Identifier: GPL-2.0
/*
 * Event sets: parts of one group that take turns on the counters. The leader's
 * set goes first, and the others follow in a ring, by rising number. To perf
 * the whole group is running all the while.
 */
#include <linux/sched/clock.h>

#include "core/place.h"
#include "core/sets.h"

/* NULL in a group that another PMU leads, where all members are in set 0. */
static struct core_turns *turns_of(const struct core_event *ev)
{
	struct core_event *leader = core_of(core_leader(ev));

	return leader ? &leader->turns : NULL;
}

static void book_time(struct core_turns *turns)
{
	u64 now;

	if (!turns->since)
		return;
	now = local_clock();
	turns->of[turns->now].active_ns += now - turns->since;
	turns->since = now;
}

/* The turn passes to the next of @sets, which may be the same one again. */
static void advance(struct core_turns *turns, unsigned int sets)
{
	unsigned int later = sets & ~GENMASK(turns->now, 0);

	book_time(turns);
	turns->now = __ffs(later ?: sets);
	turns->of[turns->now].runs++;
}

static unsigned int sets_on_cpu(struct core_cpu *cpu, struct core_event *ev)
{
	struct core_event *member;
	unsigned int sets = 0;

	list_for_each_entry(member, &cpu->events, node)
		if (core_same_group(member, ev))
			sets |= BIT(member->request.set);
	return sets;
}

/* Ends the turn in the group of @ev. The caller starts the counters. */
void core_sets_switch(struct core_cpu *cpu, struct core_event *ev)
{
	struct core_event *leader = core_of(core_leader(ev));
	struct core_turns *turns = &leader->turns;
	struct core_event *member;

	/* The group is on its way out, and its leader has gone first. */
	if (list_empty(&leader->node))
		return;

	advance(turns, sets_on_cpu(cpu, ev));
	list_for_each_entry(member, &cpu->events, node) {
		if (!core_same_group(member, ev))
			continue;
		member->waiting = member->request.set != turns->now;
		member->until_switch = member->request.switch_after;
	}
	core_place(cpu);
}

void core_sets_init(struct core_event *ev)
{
	ev->until_switch = ev->request.switch_after;
	ev->turns.now = ev->request.set;
	ev->turns.of[ev->request.set].runs = 1;
}

/* The members whose turn it was may have been closed or disabled since. */
static void resume_group(struct core_event *leader)
{
	unsigned int sets = BIT(leader->request.set);
	struct perf_event *sibling;

	for_each_sibling_event(sibling, leader->event)
		if (core_of(sibling) && sibling->state > PERF_EVENT_STATE_OFF)
			sets |= BIT(core_of(sibling)->request.set);
	if (!(sets & BIT(leader->turns.now)))
		advance(&leader->turns, sets);
	leader->turns.since = local_clock();
}

void core_sets_add(struct core_event *ev)
{
	struct core_turns *turns = turns_of(ev);

	if (turns == &ev->turns)
		resume_group(ev);
	ev->waiting = turns && ev->request.set != turns->now;
}

/* If @ev leads a group, stops the clock of the set whose turn it is. */
void core_sets_pause(struct core_event *ev)
{
	book_time(&ev->turns);
	ev->turns.since = 0;
}

/* @ev has left @cpu, and may have been the last of its set. */
void core_sets_del(struct core_cpu *cpu, struct core_event *ev)
{
	struct core_event *leader = core_of(core_leader(ev));

	if (leader == ev)
		core_sets_pause(leader);
	else if (leader && !(sets_on_cpu(cpu, ev) & BIT(leader->turns.now)))
		core_sets_switch(cpu, leader);
}

/* Writes the statistics of each set in the group of @ev; returns how many. */
unsigned int core_sets_report(struct core_cpu *cpu, struct core_event *ev,
			      u16 *sets, struct pmubox_core_set *out)
{
	struct core_turns *turns = turns_of(ev);
	unsigned long present = sets_on_cpu(cpu, ev);
	unsigned int set, count = 0;

	if (present == BIT(0) && !ev->request.switch_after)
		return 0;

	book_time(turns);
	for_each_set_bit(set, &present, PMUBOX_CORE_MAX_SETS)
		out[count++] = turns->of[set];
	*sets = present;
	return count;
}
