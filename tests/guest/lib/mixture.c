// SPDX-License-Identifier: GPL-2.0
#include "mixture.h"

#define CODES 3
#define MOST_EVENTS 48

struct member {
	int fd;
	bool theirs;
	bool enabled;
	int box;
	uint64_t config;
	uint64_t expected;
	struct event_reading last;
};

static struct member members[MOST_EVENTS];

#define for_each_member(it) \
	for (struct member *(it) = members; (it) < members + MOST_EVENTS; (it)++)

static void judge(struct member *member, struct mixture_result *result)
{
	struct event_reading now = event_read(member->fd);
	uint64_t count = now.count - member->last.count;
	bool whole = now.enabled - now.running == member->last.enabled - member->last.running;

	assert_true(whole || !member->theirs);
	if (whole)
		assert_int_equal(count, member->expected);
	else
		assert_in_range(count, 0, member->expected);
	result->whole += whole && count && !member->theirs;
	result->lost += !whole;
	member->last = now;
	member->expected = 0;
}

static void open_member(struct member *member, const struct shared_unit *unit)
{
	struct perf_event_attr attr;
	unsigned int rivals = 0;
	const char *pmu;

	*member = (struct member){
		.theirs = random() % 3,
		.enabled = true,
		.box = random() % 4 == 0 && unit->numbered,
		.config = unit->config + random() % CODES,
	};
	/* Their events must fit, or perf would multiplex them. */
	for_each_member(other)
		rivals += other->fd && other->theirs && other->box == member->box;
	member->theirs &= rivals < unit->their_counters;
	if (!member->theirs && random() % 2 && unit->numbered)
		member->box = LAB_ALL;

	pmu = member->theirs ? unit->theirs : unit->ours;
	if (member->box == LAB_ALL)
		pmu = text("socket_%s", unit->name);
	else if (unit->numbered)
		pmu = text("%s_%d", pmu, member->box);
	attr = event_attr("%s/config=%#" PRIx64 "/", pmu, member->config);
	member->fd = event_open_attr(&attr, -1, 0, -1);
	assert_true(member->fd > 0);
}

static void inject(const struct shared_unit *unit)
{
	for (int i = 0; i < CODES << unit->numbered; i++) {
		uint64_t amount = 1 + random() % 100000, config = unit->config + i % CODES;
		int box = i / CODES;

		lab_inject(LAB_BOX(unit->name, 0, box), LAB_EVENT(config), amount);
		for_each_member(member)
			if (member->fd && member->enabled && member->config == config &&
			    (member->box == box || member->box == LAB_ALL))
				member->expected += amount;
	}
}

static void take_step(struct member *member, const struct shared_unit *unit,
		      struct mixture_result *result)
{
	if (!member->fd) {
		open_member(member, unit);
		return;
	}
	switch (random() % 4) {
	case 0:
		judge(member, result);
		close(member->fd);
		member->fd = 0;
		break;
	case 1:
		(member->enabled ? event_disable : event_enable)(member->fd);
		member->enabled = !member->enabled;
		break;
	default:
		judge(member, result);
	}
}

void run_mixture(const struct shared_unit *unit, unsigned int seed, unsigned int steps,
		 struct mixture_result *result)
{
	assert_in_range(unit->most_events, 1, MOST_EVENTS);
	memset(members, 0, sizeof(members));
	srandom(seed);
	while (steps--) {
		take_step(&members[random() % unit->most_events], unit, result);
		inject(unit);
		sleep_ms(random() % 30);
	}
	for_each_member(member)
		if (member->fd)
			judge(member, result);
	close_events();
}
