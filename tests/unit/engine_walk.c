// SPDX-License-Identifier: GPL-2.0
/*
 * Random walks through all that can happen to the engine. After each step its state
 * must agree with itself, and each count that is read with the reference in
 * fake/rig.c. SEED=N takes that walk alone, SHOW_LOG=1 prints its steps, and WALKS=N
 * takes more of them.
 */
#include "fake/rig.h"

#define WALKS 150
#define STEPS 400
/* A rotation notices a freeze only once its trust in the last check has run out... */
#define TRUST_MS 101
/* ...and only if it lasts until a check. */
#define POLL_MS 1126

#define THEIR_CONTROL (FAKE_ENABLE | 0x19)

enum { WITH_FAULTS = 1, WITH_TOOLS = 2 };

static unsigned int seed, troubles, states_seen;
static struct claim claims[3];

static unsigned int below(unsigned int limit)
{
	return rand_r(&seed) % limit;
}

/* Most steps meet in one package. */
static struct pmubox_box *any_box(void)
{
	enum fake_kind kind = below(FAKE_KINDS);
	unsigned int package = below(8) > 0;

	return rig_box(kind, package, below(FAKE_BOXES));
}

static struct user *any_user(void)
{
	struct user *user = &users[below(MAX_USERS)];

	return user->open ? user : NULL;
}

static void open_one(void)
{
	const struct pmubox_box *box = any_box();
	enum fake_kind kind = box->type - rig_types;
	int id = below(3) ? (int)box->place.id : ALL_BOXES;
	u64 config = 1 + below(7), filter = 0;
	struct user *user;

	if (kind == FAKE_MMIO)
		config |= (u64)below(2) << 32;
	else if (config == 7)
		config = PMUBOX_FIXED_CONFIG;
	else
		filter = 0x0101 * (1 + below(2));
	user = user_open(kind, box->place.die, id, config, filter);
	if (user)
		user->pinned = !below(6);
}

/* The reference for placing: try every counter for every request. */
static bool can_place(const struct pmubox_request **requests, unsigned int count, u64 left)
{
	for (unsigned int i = 0; count && i < FAKE_COUNTERS; i++)
		if ((requests[0]->counters & left & BIT(i)) &&
		    can_place(requests + 1, count - 1, left & ~BIT(i)))
			return true;
	return !count;
}

static bool would_fit_on(const struct pmubox_box *box, const struct user *newest,
			 bool only_pinned)
{
	const struct pmubox_request *requests[MAX_USERS];
	unsigned int count = 0;

	for (const struct user *user = users; user < users + MAX_USERS; user++) {
		if (user != newest && (!user->event.wanted || (only_pinned && !user->pinned)))
			continue;
		for (unsigned int i = 0; i < user->event.num_vcounters; i++) {
			const struct pmubox_vcounter *vcounter = user->event.vcounters[i];
			bool known = false;

			if (vcounter->box != box)
				continue;
			for (unsigned int j = 0; j < count; j++) {
				if (!pmubox_filters_agree(requests[j], &vcounter->request))
					return false;
				known |= requests[j] == &vcounter->request;
			}
			if (!known)
				requests[count++] = &vcounter->request;
		}
	}
	return can_place(requests, count, ~rig_fake(box)->off_limits);
}

static bool would_fit(const struct user *user, bool only_pinned)
{
	bool fits = true;

	for (unsigned int i = 0; i < user->event.num_vcounters; i++)
		fits &= would_fit_on(user->event.vcounters[i]->box, user, only_pinned);
	return fits;
}

static bool add(struct user *user, struct user *leader)
{
	bool fits = would_fit(user, false);

	user_add(user, leader);
	if (!troubles || !fits)
		assert_int_equal(user->added, fits);
	return user->added;
}

/* Flexible events keep no pinned one out, and make way for none that stays out. */
static bool contend(struct user *user, struct user *leader)
{
	bool fits = would_fit(user, true);
	unsigned int wanted = 0;

	for (unsigned int i = 0; i < MAX_USERS; i++)
		wanted += users[i].event.wanted;
	user_contend(user, leader, below(2));
	if (troubles)
		return user->added;
	if (user->pinned)
		assert_int_equal(user->added, fits);
	for (unsigned int i = 0; i < MAX_USERS; i++)
		wanted -= users[i].event.wanted;
	if (!user->event.wanted && !leader)
		assert_int_equal(wanted, 0);
	return user->added;
}

static void remove_group(struct user *user)
{
	struct pmubox_event *member;

	pmubox_for_each_member(member, &user->event)
		user_remove(container_of(member, struct user, event));
}

static void close_one(void)
{
	struct user *user = any_user();

	if (!user)
		return;
	rig_begin(user->package, 0);
	remove_group(user);
	rig_end(user->package, 0);
	user_check(user);
	user_close(user);
}

/* Several events of both types change in one transaction, as in a rotation. */
static void reschedule(void)
{
	unsigned int package = below(8) > 0;

	rig_begin(package, 0);
	for (unsigned int edits = 1 + below(8); edits--;) {
		struct user *user = any_user();

		if (!user || user->package != package)
			continue;
		if (user->added && !below(3))
			remove_group(user);
		else if (!user->added && list_empty(&user->event.group))
			(below(2) ? add : contend)(user, NULL);
	}
	rig_end(package, 0);
}

static void add_group(void)
{
	struct user *leader = any_user(), *member = any_user();

	if (!leader || !member || leader == member || leader->added || member->added ||
	    leader->kind != member->kind || leader->package != member->package ||
	    leader->pinned != member->pinned || leader->event.kind != member->event.kind)
		return;
	rig_begin(leader->package, 0);
	if (add(leader, NULL) && !contend(member, leader))
		user_remove(leader);
	rig_end(leader->package, 0);
}

/* The old owner has removed an event, and the new one commits first. */
static void hand_over(void)
{
	struct user *leaving = any_user(), *arriving = any_user();

	if (!leaving || !arriving || !leaving->added || arriving->added ||
	    leaving->package != arriving->package)
		return;
	rig_begin(leaving->package, 0);
	remove_group(leaving);
	rig_begin(leaving->package, 1);
	add(arriving, NULL);
	rig_end(leaving->package, 1);
	rig_end(leaving->package, 0);
}

static void read_one(void)
{
	struct user *user = any_user();

	if (user)
		user_check(user);
}

static void read_all(void)
{
	for (struct user *user = users; user < users + MAX_USERS; user++)
		if (user->open)
			user_check(user);
}

static void wait_a_little(void)
{
	rig_sleep_ms(1 + below(40));
}

static void wait_long(void)
{
	rig_sleep_ms(below(5000));
}

static void claim_or_release(void)
{
	struct claim *claim = &claims[below(ARRAY_SIZE(claims))];
	struct pmubox_box *box = any_box();
	unsigned int index = below(box->num_counters);

	if (claim->fake)
		claim_end(claim, true);
	else if (!claim_take(claim, box, BIT(index)) && claim->fake->fault == FAKE_HEALTHY)
		claim->fake->control[index] = THEIR_CONTROL;
}

static void heal(struct fake_box *fake)
{
	if (fake->fault == FAKE_HEALTHY)
		return;
	/* From now on it fails, and is seen to fail. */
	fake->fault_in = 0;
	rig_sleep_ms(POLL_MS);
	read_all();
	fake->fault = FAKE_HEALTHY;
}

static void break_or_heal(void)
{
	struct fake_box *fake = rig_fake(any_box());

	if (fake->fault != FAKE_HEALTHY) {
		heal(fake);
	} else if (!below(3)) {
		fake->bad_reads = 1;
	} else if (!fake->off_limits) {
		/* What a claim's owner leaves in a silent box is a tool's indeed. */
		fake->fault = below(2) ? FAKE_SILENT : FAKE_READ_ONLY;
		fake->fault_in = below(12);
	}
}

static void tool_leaves(const struct pmubox_box *box)
{
	struct fake_box *fake = rig_fake(box);

	for (unsigned int i = 0; i < FAKE_COUNTERS; i++)
		if (fake->control[i] == THEIR_CONTROL && !(fake->off_limits & BIT(i)))
			fake->control[i] = 0;
	fake->box_control = 0;
	fake_packages[box->place.die].freeze = 0;
}

static void tool_writes(void)
{
	const struct pmubox_box *box = any_box();
	unsigned int index = below(box->num_counters);
	struct fake_box *fake = rig_fake(box);
	unsigned int choice = below(10);

	rig_sleep_ms(POLL_MS + TRUST_MS);
	/* What is undone before the next read leaves no trace. */
	read_all();
	switch (choice) {
	case 0:
		fake->box_control = FAKE_FREEZE;
		break;
	case 1:
		fake_packages[box->place.die].freeze = 1;
		break;
	case 2:
		fake_packages[box->place.die].global = 0;
		break;
	case 3:
		fake->filter = 0x0505;
		break;
	case 4:
		/* Further back than it counts between two polls. */
		fake->count[index] = (fake->count[index] - BIT(34)) & box->counters->mask;
		break;
	case 5 ... 7:
		fake->control[index] = THEIR_CONTROL;
		break;
	default:
		tool_leaves(box);
	}
	rig_sleep_ms(choice < 3 ? TRUST_MS : 1);
}

static void suspend(void)
{
	fake_power_event(PM_SUSPEND_PREPARE);
	for (unsigned int package = 0; package < FAKE_PACKAGES; package++) {
		fake_packages[package].global = 0;
		fake_packages[package].freeze = below(2);
	}
	wait_long();
	fake_power_event(PM_POST_SUSPEND);
}

#define STEP(take, ...) { #take, take, __VA_ARGS__ }

static const struct step {
	const char *name;
	void (*take)(void);
	unsigned int weight;
	unsigned int needs;
} steps[] = {
	STEP(open_one, 10),
	STEP(close_one, 4),
	STEP(reschedule, 20),
	STEP(add_group, 10),
	STEP(hand_over, 10),
	STEP(read_one, 20),
	STEP(wait_a_little, 20),
	STEP(wait_long, 3),
	STEP(claim_or_release, 5),
	STEP(break_or_heal, 6, WITH_FAULTS),
	STEP(suspend, 1, WITH_FAULTS),
	STEP(tool_writes, 6, WITH_TOOLS),
};

static void take_step(void)
{
	const struct pmubox_box *box;
	const struct step *step;

	do {
		step = &steps[below(ARRAY_SIZE(steps))];
	} while (below(20) >= step->weight || (step->needs & ~troubles));
	if (getenv("SHOW_LOG"))
		printf("# %lu: %s\n", jiffies, step->name);
	step->take();
	rig_check_state();

	for (enum fake_kind kind = 0; kind < FAKE_KINDS; kind++)
		pmubox_for_each_box(box, banks[kind])
			for (unsigned int i = 0; i < box->num_counters; i++)
				states_seen |= BIT(box->counters[i].state);
}

/* Once every trouble is over, nothing more is lost. */
static void check_recovery(void)
{
	const struct pmubox_box *box;
	u64 lost[MAX_USERS];

	for (enum fake_kind kind = 0; kind < FAKE_KINDS; kind++)
		pmubox_for_each_box(box, banks[kind])
			heal(rig_fake(box));
	for (size_t i = 0; i < ARRAY_SIZE(claims); i++)
		if (claims[i].fake)
			claim_end(&claims[i], true);
	rig_sleep_ms(POLL_MS);
	read_all();
	for (enum fake_kind kind = 0; kind < FAKE_KINDS; kind++)
		pmubox_for_each_box(box, banks[kind])
			tool_leaves(box);
	rig_sleep_ms(3 * POLL_MS);

	for (unsigned int i = 0; i < MAX_USERS; i++)
		lost[i] = user_lost_ms(&users[i]);
	rig_sleep_ms(3 * POLL_MS);
	for (unsigned int i = 0; i < MAX_USERS; i++) {
		if (!users[i].open)
			continue;
		user_check(&users[i]);
		if (!users[i].event.standby)
			assert_int_equal(user_lost_ms(&users[i]),
					 troubles ? lost[i] : users[i].standby_ms);
	}
}

static void check_nothing_is_left(void)
{
	for (unsigned int package = 0; package < FAKE_PACKAGES; package++) {
		assert_int_equal(fake_packages[package].global, 0);
		for (unsigned int i = 0; i < FAKE_KINDS * FAKE_BOXES * FAKE_COUNTERS; i++) {
			const struct fake_box *fake = &fake_packages[package]
				.boxes[i % FAKE_KINDS][i / FAKE_KINDS % FAKE_BOXES];

			assert_int_equal(fake->control[i / FAKE_KINDS / FAKE_BOXES], 0);
		}
	}
}

static void walk(void)
{
	u64 conflicts;

	rig_setup(NULL);
	memset(claims, 0, sizeof(claims));
	for (unsigned int i = 0; i < STEPS; i++)
		take_step();
	check_recovery();
	conflicts = rig_conflicts();
	rig_unload();

	if (!(troubles & WITH_TOOLS))
		assert_int_equal(conflicts + fake_log_count("tool"), 0);
	if (!troubles)
		check_nothing_is_left();
}

static unsigned int walk_number;

static void walks(unsigned int with, enum pmubox_counter_state must_see)
{
	const char *only = getenv("SEED");
	unsigned int last = atoi(only ?: getenv("WALKS") ?: "0") ?: WALKS;

	troubles = with;
	states_seen = 0;
	for (walk_number = only ? last : 1; walk_number <= last; walk_number++) {
		seed = walk_number;
		walk();
	}
	walk_number = 0;
	assert_true(states_seen & BIT(must_see));
}

static void quiet_machine_loses_nothing(void **state)
{
	walks(0, PMUBOX_CLAIMED);
}

static void faults_blame_no_tool(void **state)
{
	walks(WITH_FAULTS, PMUBOX_STUCK);
}

static void tools_cause_no_wrong_count(void **state)
{
	walks(WITH_TOOLS, PMUBOX_FOREIGN);
}

static void faults_and_tools_together(void **state)
{
	walks(WITH_FAULTS | WITH_TOOLS, PMUBOX_STUCK);
}

static int name_failed_walk(void **state)
{
	if (walk_number)
		printf("# SEED=%u failed at %lu ms\n", walk_number, jiffies);
	return 0;
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(quiet_machine_loses_nothing, name_failed_walk),
		cmocka_unit_test_teardown(faults_blame_no_tool, name_failed_walk),
		cmocka_unit_test_teardown(tools_cause_no_wrong_count, name_failed_walk),
		cmocka_unit_test_teardown(faults_and_tools_together, name_failed_walk),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
