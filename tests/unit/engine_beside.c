// SPDX-License-Identifier: GPL-2.0
/* The engine beside an in-tree driver: that one's counts are exact, and ours are true. */
#include "fake/neighbour.h"
#include "fake/rig.h"

#define WALKS 200
#define STEPS 300
#define FILTERED 3

static int setup(void **state)
{
	rig_power_on();
	pmubox_beside = true;
	rig_load();
	return 0;
}

static void stop_all_theirs(void)
{
	for (enum fake_kind kind = 0; kind < FAKE_KINDS; kind++)
		for (unsigned int i = 0; i < FAKE_BOXES * FAKE_GENERAL; i++)
			their_stop(kind, i / FAKE_GENERAL, i % FAKE_GENERAL);
}

static int teardown(void **state)
{
	for (struct user *user = users; user < users + MAX_USERS; user++)
		if (user->open)
			user_close(user);
	rig_sleep_ms(10);
	stop_all_theirs();
	rig_unload();
	return 0;
}

static void fill_their_box(u64 last)
{
	for (unsigned int i = 1; i < FAKE_GENERAL; i++)
		their_start(FAKE_MSR, 0, 20 + i, 0);
	assert_non_null(their_start(FAKE_MSR, 0, last, 0));
}

static struct user *start_ours(u64 config, u64 filter)
{
	struct user *user = user_open(FAKE_MSR, 0, 0, config, filter);

	assert_true(user_start(user));
	rig_sleep_ms(10);
	user_check(user);
	return user;
}

static void both_count_while_there_is_room(void **state)
{
	struct user *first = start_ours(10, 0), *second = start_ours(11, 0);

	their_start(FAKE_MSR, 0, 10, 0);
	their_start(FAKE_MSR, 0, 12, 0);
	rig_sleep_ms(3000);
	user_check(first);
	user_check(second);
	assert_int_equal(user_lost_ms(first) + user_lost_ms(second) + rig_conflicts(), 0);
}

static void no_counter_is_taken_from_it(void **state)
{
	struct user *user = user_open(FAKE_MSR, 0, 0, 10, 0);

	fill_their_box(24);
	user_start(user);
	rig_sleep_ms(100000);
	user_check(user);
	assert_int_equal(user->event.count, 0);
}

static void our_stop_spares_its_equal_event(void **state)
{
	struct user *user = start_ours(10, 0);

	fill_their_box(10);
	user_stop(user);
	user_check(user);
}

static void its_equal_event_hides_no_other(void **state)
{
	struct user *user = start_ours(10, 0);

	fill_their_box(24);
	rig_sleep_ms(10);
	their_stop(FAKE_MSR, 0, FAKE_GENERAL - 1);
	their_start(FAKE_MSR, 0, 10, 0);
	user_check(user);
	assert_int_equal(user_lost_ms(user), 10);
}

static void we_count_again_when_it_leaves(void **state)
{
	struct user *user = start_ours(10, 0);
	u64 lost;

	fill_their_box(10);
	rig_sleep_ms(2000);
	stop_all_theirs();
	rig_sleep_ms(2500);
	user_check(user);
	lost = user_lost_ms(user);
	rig_sleep_ms(1000);
	user_check(user);
	assert_int_equal(user_lost_ms(user), lost);
}

static void its_freeze_is_no_conflict(void **state)
{
	struct user *user = start_ours(10, 0);

	rig_sleep_ms(500);
	their_change(true);
	user_stop(user);
	their_change(false);
	user_check(user);
	assert_int_equal(user_lost_ms(user) + rig_conflicts(), 0);
}

static void its_filter_is_left_alone(void **state)
{
	struct user *user = start_ours(FILTERED, 5);

	their_start(FAKE_MSR, 0, FILTERED, 5);
	user_stop(user);
	user_start(user_open(FAKE_MSR, 0, 0, FILTERED, 6));
}

static void its_filter_is_seen_on_a_counter_of_ours(void **state)
{
	struct user *user;

	for (unsigned int i = 1; i < FAKE_GENERAL; i++)
		start_ours(10 + i, 0);
	user_stop(&users[0]);
	user = start_ours(FILTERED, 5);
	start_ours(20, 0);
	their_start(FAKE_MSR, 0, FILTERED, 5);
	user_stop(user);
}

static void upper_half_that_it_leaves_holds_no_counter(void **state)
{
	struct user *user = user_open(FAKE_MMIO, 0, 0, 10, 0);

	for (unsigned int i = 0; i < FAKE_GENERAL; i++)
		their_start(FAKE_MMIO, 0, 0x300000010, 0);
	stop_all_theirs();
	user_start(user);
	rig_sleep_ms(10);
	user_check(user);
	assert_int_equal(user_lost_ms(user), 0);
}

static void what_a_tool_has_left_is_taken_back(void **state)
{
	struct user *user = user_open(FAKE_MSR, 0, 0, 10, 0);

	for (unsigned int i = 1; i < FAKE_GENERAL; i++)
		their_start(FAKE_MSR, 0, 20 + i, 0);
	fake_packages[0].boxes[FAKE_MSR][0].control[FAKE_GENERAL - 1] = FAKE_ENABLE | 30;
	user_start(user);
	rig_sleep_ms(40000);
	user_check(user);
	assert_int_not_equal(user->event.count, 0);
}

static void reads_are_checked_without_verify(void **state)
{
	struct user *user = start_ours(10, 0);

	pmubox_verify = false;
	fill_their_box(24);
	rig_sleep_ms(10);
	user_check(user);
	pmubox_verify = true;
}

static void a_claims_end_spares_its_event(void **state)
{
	struct claim claim;

	assert_int_equal(claim_take(&claim, rig_box(FAKE_MSR, 0, 0), 0x1), 0);
	their_start(FAKE_MSR, 0, 10, 0);
	claim_end(&claim, true);
}

/* Few codes, so that the two often ask for the same. */
static void take_step(void)
{
	struct user *user = &users[random() % 6];
	unsigned int kind = random() % FAKE_KINDS, id = random() % FAKE_BOXES;
	bool filtered = kind == FAKE_MSR && random() % 4 == 0;
	u64 code = filtered ? FILTERED : 10 + random() % 3;

	switch (random() % 8) {
	case 0 ... 1:
		their_start(kind, id, code, filtered ? 5 : 0);
		break;
	case 2:
		their_stop(kind, id, random() % FAKE_GENERAL);
		break;
	case 3:
		if (user->open)
			user_close(user);
		else if (!user->allocated)
			user_open(kind, 0, random() % 2 ? ALL_BOXES : (int)id, code,
				  filtered ? 5 + random() % 2 : 0);
		break;
	case 4:
		if (user->open && user->added)
			user_stop(user);
		else if (user->open)
			user_start(user);
		break;
	case 5:
		if (user->open)
			user_check(user);
		break;
	default:
		rig_sleep_ms(1 + random() % 700);
	}
}

static void random_mixtures(void **state)
{
	for (unsigned int seed = 1; seed <= WALKS; seed++) {
		srandom(seed);
		for (unsigned int step = 0; step < STEPS; step++)
			take_step();
		teardown(state);
		setup(state);
	}
}

#define beside_test(function) cmocka_unit_test_setup_teardown(function, setup, teardown)

int main(void)
{
	const struct CMUnitTest tests[] = {
		beside_test(both_count_while_there_is_room),
		beside_test(no_counter_is_taken_from_it),
		beside_test(our_stop_spares_its_equal_event),
		beside_test(its_equal_event_hides_no_other),
		beside_test(we_count_again_when_it_leaves),
		beside_test(its_freeze_is_no_conflict),
		beside_test(its_filter_is_left_alone),
		beside_test(its_filter_is_seen_on_a_counter_of_ours),
		beside_test(upper_half_that_it_leaves_holds_no_counter),
		beside_test(what_a_tool_has_left_is_taken_back),
		beside_test(reads_are_checked_without_verify),
		beside_test(a_claims_end_spares_its_event),
		beside_test(random_mixtures),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
