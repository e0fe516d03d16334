// SPDX-License-Identifier: GPL-2.0
/*
 * Which event gets which counter.
 *
 * A switch of sets happens in the NMI and must not fail, so a group is let onto
 * a CPU only if each of its sets fits beside all the other events. To keep that
 * one check for each set, a CPU takes one switching group at a time.
 */
#include "core/counter.h"
#include "core/place.h"
#include "lib/schedule.h"

/**
 * struct plan - events that want to run together
 * @usable: the counters on offer
 * @switcher: the leader of the group of which only one set takes part
 * @set: that set
 * @sets: all the sets that were met in that group
 * @count: events that take part, even if the arrays cannot hold them
 * @pairs: a bit for each that needs the next counter too
 * @allowed: the counters that each may use
 * @counter: where each is, and then where it is to go
 */
struct plan {
	u64 usable;
	const struct perf_event *switcher;
	unsigned int set;
	unsigned int sets;
	unsigned int count;
	u32 pairs;
	u64 allowed[CORE_MAX_COUNTERS];
	s8 counter[CORE_MAX_COUNTERS];
};

static void include(struct plan *plan, const struct core_event *ev, s8 counter)
{
	if (core_leader(ev) == plan->switcher) {
		plan->sets |= BIT(ev->request.set);
		if (ev->request.set != plan->set)
			return;
	}
	if (plan->count < CORE_MAX_COUNTERS) {
		plan->allowed[plan->count] = ev->request.counters & plan->usable;
		plan->counter[plan->count] = counter;
		plan->pairs |= (u32)ev->request.pair << plan->count;
	}
	plan->count++;
}

/* With the pairs on the counters @firsts, and the other events around them. */
static bool solve_around(struct plan *plan, u64 firsts)
{
	u64 allowed[CORE_MAX_COUNTERS];
	s8 counter[CORE_MAX_COUNTERS];
	unsigned int i;

	for (i = 0; i < plan->count; i++) {
		allowed[i] = plan->allowed[i] &
			     (plan->pairs & BIT(i) ? firsts : ~(firsts | firsts << 1));
		counter[i] = plan->counter[i];
	}
	if (pmubox_schedule(allowed, counter, plan->count) != plan->count)
		return false;
	memcpy(plan->counter, counter, plan->count);
	return true;
}

static bool solve(struct plan *plan)
{
	u64 choices = 0, firsts = 0;
	unsigned int i;

	if (plan->count > CORE_MAX_COUNTERS)
		return false;
	for (i = 0; i < plan->count; i++)
		if (plan->pairs & BIT(i))
			choices |= plan->allowed[i] & (plan->usable >> 1);

	/* Each subset of the few places that suit a pair, from the empty one. */
	do {
		if (hweight64(firsts) == hweight32(plan->pairs) && solve_around(plan, firsts))
			return true;
		firsts = (firsts - choices) & choices;
	} while (firsts);
	return false;
}

static void include_member(struct plan *plan, struct perf_event *event)
{
	if (core_of(event))
		include(plan, core_of(event), PMUBOX_NO_COUNTER);
}

/* Whether the set that @newcomer joins would fit on an empty CPU. */
bool core_group_valid(struct core_event *newcomer)
{
	struct perf_event *leader = core_leader(newcomer);
	struct perf_event *sibling;
	struct plan plan = {
		.usable = newcomer->hw->counters,
		.switcher = leader,
		.set = newcomer->request.set,
	};

	include(&plan, newcomer, PMUBOX_NO_COUNTER);
	include_member(&plan, leader);
	for_each_sibling_event(sibling, leader)
		include_member(&plan, sibling);
	return solve(&plan);
}

/* Our part of @event, if perf has yet to add it along with its group. */
static struct core_event *arriving(struct perf_event *event)
{
	struct core_event *ev = core_of(event);

	if (ev && event->state > PERF_EVENT_STATE_OFF && list_empty(&ev->node))
		return ev;
	return NULL;
}

/* Whether perf has added all of the group that it is going to. */
bool core_group_complete(struct perf_event *leader)
{
	struct perf_event *sibling;

	for_each_sibling_event(sibling, leader)
		if (arriving(sibling))
			return false;
	return true;
}

static bool has_several_sets(struct perf_event *leader)
{
	struct perf_event *sibling;

	if (!core_of(leader))
		return false;
	for_each_sibling_event(sibling, leader)
		if (arriving(sibling) &&
		    core_of(sibling)->request.set != core_of(leader)->request.set)
			return true;
	return false;
}

static struct perf_event *find_switcher(struct core_cpu *cpu)
{
	struct core_event *ev;

	list_for_each_entry(ev, &cpu->events, node)
		if (ev->waiting)
			return core_leader(ev);
	return NULL;
}

static bool set_fits(struct plan *plan, struct core_cpu *cpu,
		     struct perf_event *leader)
{
	struct perf_event *sibling;
	struct core_event *ev;

	plan->count = 0;
	plan->pairs = 0;
	list_for_each_entry(ev, &cpu->events, node)
		include(plan, ev, ev->counter);
	if (leader) {
		if (arriving(leader))
			include_member(plan, leader);
		for_each_sibling_event(sibling, leader)
			if (arriving(sibling))
				include_member(plan, sibling);
	}
	return solve(plan);
}

/*
 * Whether the events on @cpu, and the group of @leader unless that is NULL,
 * can do without the counters in @claimed.
 */
bool core_fits(struct core_cpu *cpu, struct perf_event *leader, u64 claimed)
{
	struct plan plan = {
		.usable = cpu->hw->counters & ~claimed,
		.switcher = find_switcher(cpu),
		.sets = BIT(0),
	};

	if (leader && has_several_sets(leader)) {
		if (plan.switcher)
			return false;
		plan.switcher = leader;
	}

	/* The round for set 0 finds out which others there are. */
	for (plan.set = 0; plan.sets >> plan.set; plan.set++)
		if (plan.sets & BIT(plan.set) && !set_fits(&plan, cpu, leader))
			return false;
	return true;
}

/*
 * Fixed counters and the later general ones suit the fewest events. Starting
 * there spares most moves.
 */
static s8 propose(const struct core_event *ev, u64 *free)
{
	s8 counter;

	if (ev->counter != PMUBOX_NO_COUNTER || !(ev->request.counters & *free))
		return ev->counter;

	counter = fls64(ev->request.counters & *free) - 1;
	*free &= ~BIT_ULL(counter);
	return counter;
}

/*
 * Gives a counter to each event whose turn it is, which core_fits() has found
 * possible. Those that lose or change their counter are halted.
 */
void core_place(struct core_cpu *cpu)
{
	struct plan plan = { .usable = cpu->hw->counters & ~cpu->claimed };
	u64 free = plan.usable;
	struct core_event *ev;
	unsigned int i = 0;
	s8 counter;

	list_for_each_entry(ev, &cpu->events, node)
		if (!ev->waiting && ev->counter != PMUBOX_NO_COUNTER)
			free &= ~core_counters_of(ev);
	list_for_each_entry(ev, &cpu->events, node)
		if (!ev->waiting)
			include(&plan, ev, propose(ev, &free));
	if (WARN_ON_ONCE(!solve(&plan)))
		return;

	list_for_each_entry(ev, &cpu->events, node) {
		counter = ev->waiting ? PMUBOX_NO_COUNTER : plan.counter[i++];
		if (counter != ev->counter) {
			core_halt(cpu, ev);
			ev->counter = counter;
			ev->doubted = true;
		}
	}
}
