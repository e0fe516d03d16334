// SPDX-License-Identifier: GPL-2.0
/* The engine in situations that are too narrow for a guest to reach at will. */
#include "fake/rig.h"

#define THEIRS (FAKE_ENABLE | 0x19)
#define PLAIN 5
#define COUNTER_0_ONLY 1
#define FILTERED 3

static struct user *start_on_msr(u64 config, u64 filter)
{
	struct user *user = user_open(FAKE_MSR, 1, 0, config, filter);

	assert_true(user_start(user));
	return user;
}

static struct fake_box *fake_msr_box(void)
{
	return rig_fake(rig_box(FAKE_MSR, 1, 0));
}

static void assert_counts_from_now_on(struct user *user)
{
	u64 lost;

	user_check(user);
	lost = user_lost_ms(user);
	rig_sleep_ms(2500);
	user_check(user);
	assert_int_equal(user_lost_ms(user), lost);
}

/* The fake kernel refuses to touch a timer under a lock. */
static void poll_runs_only_while_something_counts(void **state)
{
	struct user *user = start_on_msr(PLAIN, 0);

	/* Its counter wraps several times. */
	rig_sleep_ms(500000);
	user_check(user);
	assert_int_equal(user_lost_ms(user), 0);
	assert_true(user->event.count >> 38);
	user_stop(user);
	assert_int_equal(user->event.domain->timer.due, 0);
}

static void poll_keeps_up_with_a_quick_wrap(void **state)
{
	struct user *user;

	rig_power_on();
	rig_types[FAKE_MSR].max_rate = BIT(38);
	rig_load();
	user = start_on_msr(PLAIN, 0);
	assert_counts_from_now_on(user);
	assert_int_equal(user_lost_ms(user), 0);
	rig_unload();
}

static unsigned int accesses_in(unsigned int seconds, struct user *reader, unsigned int every)
{
	unsigned int before = fake_msr_box()->accesses;

	for (unsigned int second = 1; second <= seconds; second++) {
		rig_sleep_ms(1000);
		if (reader && second % every == 0)
			user_check(reader);
	}
	return fake_msr_box()->accesses - before;
}

static struct user *start_on_slow_counter(void)
{
	rig_power_on();
	rig_types[FAKE_MSR].max_rate = BIT(27);
	rig_load();
	return start_on_msr(0x20, 0);
}

static void poll_leaves_alone_what_is_read(void **state)
{
	struct user *user = start_on_slow_counter();

	accesses_in(3, user, 1);
	/* The counter, its control and the box control. */
	assert_int_equal(accesses_in(20, user, 1), 20 * 3);
	accesses_in(10, user, 10);
	assert_int_equal(accesses_in(20, user, 10), 2 * (3 + 9));

	pmubox_verify = false;
	assert_int_equal(accesses_in(20, user, 10), 2);
	pmubox_verify = true;
	rig_unload();
}

static void conflict_costs_less_than_what_went_before(void **state)
{
	for (unsigned int ms = 1100; ms < 300000; ms += ms / 2) {
		struct user *user = start_on_slow_counter();

		rig_sleep_ms(ms);
		fake_msr_box()->control[0] = THEIRS;
		rig_sleep_ms(70000);
		user_check(user);
		assert_in_range(user_lost_ms(user), 1, MIN(ms + 1000, 65000));
		rig_unload();
	}
}

static void no_read_shows_foreign_counts(void **state)
{
	struct user *user = start_on_msr(PLAIN, 0);

	for (unsigned int i = 0; i < 3; i++) {
		user_check(user);
		fake_msr_box()->control[i] = THEIRS;
		rig_sleep_ms(1);
		user_check(user);
	}
	assert_int_equal(user_lost_ms(user), 3);
}

static void zeroing_is_noticed_every_time(void **state)
{
	struct user *user = start_on_msr(PLAIN, 0);

	for (unsigned int i = 0; i < 5; i++) {
		rig_sleep_ms(10);
		fake_msr_box()->count[0] = 0;
		rig_sleep_ms(500);
		user_check(user);
	}
	assert_int_equal(rig_conflicts(), 5);
}

static void zeroing_is_noticed_near_the_top_of_the_range(void **state)
{
	struct user *user = start_on_slow_counter();

	/* That leaves it 8 s at its highest rate. */
	while (fake_msr_box()->count[0] < BIT(36) - BIT(30))
		rig_sleep_ms(100);
	fake_msr_box()->count[0] = 0;
	rig_sleep_ms(70000);
	user_check(user);
	assert_int_equal(rig_conflicts(), 1);
	rig_unload();
}

static void stop_notices_a_recent_freeze(void **state)
{
	struct user *user;

	start_on_msr(PLAIN + 1, 0);
	user = start_on_msr(PLAIN, 0);
	rig_sleep_ms(20);
	fake_msr_box()->box_control = FAKE_FREEZE;
	rig_sleep_ms(20);
	user_stop(user);
	user_check(user);
}

static void last_stop_notices_a_freeze_just_after_a_check(void **state)
{
	struct user *first = start_on_msr(PLAIN + 1, 0), *last = start_on_msr(PLAIN, 0);

	rig_sleep_ms(800);
	user_stop(first);
	fake_msr_box()->box_control = FAKE_FREEZE;
	rig_sleep_ms(2);
	user_stop(last);
	user_check(last);
}

static void enable_every_counter(void)
{
	for (unsigned int i = 0; i < FAKE_GENERAL; i++)
		fake_msr_box()->control[i] = THEIRS;
}

static void freeze_box(void)
{
	fake_msr_box()->box_control = FAKE_FREEZE;
}

static void freeze_die(void)
{
	fake_packages[1].freeze = 1;
}

static void leave_everything(void)
{
	enable_every_counter();
	freeze_box();
	freeze_die();
	fake_msr_box()->filter = 5;
}

static void event_recovers_once_the_tool_is_gone(void **state)
{
	void (*const leave[])(void) = {
		enable_every_counter, freeze_box, freeze_die, leave_everything
	};

	for (size_t i = 0; i < ARRAY_SIZE(leave); i++) {
		struct user *user;

		rig_setup(NULL);
		user = start_on_msr(FILTERED, 1);
		fake_tool_runs = true;
		leave[i]();
		rig_sleep_ms(300000);
		user_check(user);
		assert_int_equal(user_lost_ms(user), 300000);

		fake_tool_runs = false;
		rig_sleep_ms(4000);
		assert_counts_from_now_on(user);
		assert_int_equal(fake_msr_box()->control[1] == THEIRS, i == 0 || i == 3);
		rig_unload();
	}
}

/* Such as a BMC, which no process gives away. */
static void tool_that_comes_back_is_left_alone_for_longer(void **state)
{
	start_on_msr(PLAIN, 0);
	for (unsigned int patience = 30; patience < 500; patience *= 2) {
		enable_every_counter();
		rig_sleep_ms(1000 * patience);
		assert_int_equal(fake_msr_box()->control[0], THEIRS);
		rig_sleep_ms(4000);
		assert_int_equal(fake_msr_box()->control[0], FAKE_ENABLE | PLAIN);
	}
}

static void tool_that_changes_its_events_keeps_its_counters(void **state)
{
	start_on_msr(PLAIN, 0);
	enable_every_counter();
	for (unsigned int i = 0; i < 20; i++) {
		fake_msr_box()->control[3] ^= 1;
		rig_sleep_ms(20000);
	}
	assert_int_equal(fake_msr_box()->control[0], THEIRS);
}

static void event_that_perf_keeps_out_recovers_too(void **state)
{
	struct user *user = start_on_msr(PLAIN, 0);
	unsigned int seconds = 0;

	enable_every_counter();
	user_stop(user);
	user_start(user);
	user_stop(user);
	while (!user_start(user) && ++seconds < 100)
		rig_sleep_ms(1000);
	assert_in_range(seconds, 30, 31);
	assert_counts_from_now_on(user);
}

static void group_recovers_as_many_counters_as_it_needs(void **state)
{
	struct user *leader = start_on_msr(PLAIN, 0), *member = start_on_msr(PLAIN + 1, 0);

	enable_every_counter();
	for (unsigned int seconds = 0; seconds < 40; seconds++) {
		rig_sleep_ms(1000);
		rig_begin(1, 0);
		user_remove(leader);
		user_remove(member);
		if (user_add(leader, NULL) && !user_add(member, leader))
			user_remove(leader);
		rig_end(1, 0);
	}
	assert_true(member->added);
	assert_counts_from_now_on(member);
	assert_int_equal(fake_msr_box()->control[2], THEIRS);
}

static void freeze_under_a_claim_stays(void **state)
{
	struct claim claim;

	start_on_msr(PLAIN, 0);
	assert_int_equal(claim_take(&claim, rig_box(FAKE_MSR, 1, 0), BIT(3)), 0);
	freeze_box();
	rig_sleep_ms(100000);
	assert_int_equal(fake_msr_box()->box_control, FAKE_FREEZE);
	claim_end(&claim, true);
}

static void count_during_access(void)
{
	fake_elapse(1);
	users[0].active_ms++;
}

static void moving_event_loses_nothing_in_between(void **state)
{
	struct user *user = start_on_msr(PLAIN, 0);
	struct claim claim;

	assert_ptr_equal(user, users);
	assert_int_equal(fake_msr_box()->control[0], FAKE_ENABLE | PLAIN);
	fake_on_access = count_during_access;
	assert_int_equal(claim_take(&claim, rig_box(FAKE_MSR, 1, 0), BIT(0)), 0);
	fake_on_access = NULL;
	assert_counts_from_now_on(user);
	assert_int_equal(user_lost_ms(user), 0);
	claim_end(&claim, false);
}

static unsigned int accesses_to_stall;

static void count_and_stall_once(void)
{
	for (int ms = --accesses_to_stall ? 1 : 50; ms; ms--)
		count_during_access();
}

static void move_is_exact_wherever_it_is_held_up(void **state)
{
	struct user *user = start_on_msr(PLAIN, 0);
	struct claim claim;

	for (unsigned int nth = 1; nth <= 32; nth++) {
		u64 counter = user->event.vcounters[0]->counter->bit;

		accesses_to_stall = nth;
		fake_on_access = count_and_stall_once;
		assert_int_equal(claim_take(&claim, rig_box(FAKE_MSR, 1, 0), counter), 0);
		fake_on_access = NULL;
		assert_counts_from_now_on(user);
		assert_int_equal(user_lost_ms(user), 0);
		claim_end(&claim, false);
	}
}

static void count_while_clear(void)
{
	struct fake_box *fake = fake_msr_box();

	for (unsigned int i = 0; i < FAKE_GENERAL; i++)
		fake->count[i] += !fake->control[i];
}

static void take_turns(struct user *turns[2])
{
	for (unsigned int i = 0; i < 4; i++) {
		rig_sleep_ms(4);
		rig_begin(1, 0);
		user_remove(turns[i % 2]);
		assert_true(user_add(turns[!(i % 2)], NULL));
		rig_end(1, 0);
	}
}

static void rest_is_learned_again_after_a_freeze(void **state)
{
	struct user *turns[] = { start_on_msr(PLAIN, 0), user_open(FAKE_MSR, 1, 0, PLAIN + 1, 0) };

	take_turns(turns);
	fake_msr_box()->box_control = FAKE_FREEZE;
	rig_sleep_ms(1100);
	fake_msr_box()->box_control = 0;
	rig_sleep_ms(1100);
	fake_on_access = count_while_clear;
	take_turns(turns);
	fake_on_access = NULL;
	user_check(turns[1]);
}

static void cleared_counter_need_not_rest(void **state)
{
	struct user *turns[] = {
		start_on_msr(COUNTER_0_ONLY, 0),
		user_open(FAKE_MSR, 1, 0, PLAIN, 0),
	};

	fake_on_access = count_while_clear;
	take_turns(turns);
	user_stop(turns[0]);
	fake_on_access = NULL;
	for (unsigned int i = 0; i < 2; i++) {
		user_check(turns[i]);
		assert_int_equal(user_lost_ms(turns[i]), 0);
	}
}

static void stray_poll_returns_to_its_domain(void **state)
{
	struct user *user = start_on_msr(PLAIN, 0);

	user->event.domain->timer.cpu = 0;
	rig_sleep_ms(1001);
	assert_int_equal(user->event.domain->timer.cpu, user->event.domain->cpu);
	user_check(user);
}

static void one_transaction_commits_each_domain(void **state)
{
	struct user *on_die = user_open(FAKE_MSR, 1, ALL_BOXES, PLAIN, 0);
	struct user *on_package = user_open(FAKE_MMIO, 1, ALL_BOXES, PLAIN, 0);

	assert_ptr_not_equal(on_die->event.domain, on_package->event.domain);
	rig_begin(1, 0);
	assert_true(user_add(on_die, NULL) && user_add(on_package, NULL));
	rig_end(1, 0);
	rig_check_state();
	assert_counts_from_now_on(on_die);
	assert_counts_from_now_on(on_package);
}

static void caches_are_numbered_without_gaps(void **state)
{
	assert_int_equal(pmubox_num_domains(PMUBOX_SCOPE_L3), FAKE_CPUS);
	for (unsigned int cpu = 0; cpu < FAKE_CPUS; cpu++)
		assert_int_equal(pmubox_cpu_domain(PMUBOX_SCOPE_L3, cpu)->id, cpu);
	assert_string_equal(pmubox_domain(PMUBOX_SCOPE_L3, 3)->name, "l3 3");
	assert_false(pmubox_domain(PMUBOX_SCOPE_L3, 0)->is_package);
	assert_true(pmubox_domain(PMUBOX_SCOPE_PACKAGE, 0)->is_package);
}

/* Box 1 has no room for the newcomer, which shares its vcounter on box 0. */
static void leave_to_evict_ends_with_a_failed_add(void **state)
{
	struct user *old = start_on_msr(COUNTER_0_ONLY, 0);
	struct user *newcomer = user_open(FAKE_MSR, 1, ALL_BOXES, COUNTER_0_ONLY, 0);
	struct claim claim;

	assert_int_equal(claim_take(&claim, rig_box(FAKE_MSR, 1, 1), BIT(0)), 0);
	fake_msr_box()->control[0] = THEIRS;
	rig_sleep_ms(1500);
	assert_int_equal(old->event.vcounters[0]->state, PMUBOX_BLOCKED_BY_TOOL);

	assert_false(user_start(newcomer));
	start_on_msr(PLAIN, 0);
	rig_sleep_ms(2500);
	assert_int_equal(fake_msr_box()->control[0], THEIRS);
	claim_end(&claim, true);
}

static void only_a_new_event_evicts(void **state)
{
	struct user *old = start_on_msr(COUNTER_0_ONLY, 0);

	user_stop(old);
	fake_msr_box()->control[0] = THEIRS;
	user_start(old);
	rig_sleep_ms(2500);
	assert_int_equal(fake_msr_box()->control[0], THEIRS);

	assert_counts_from_now_on(start_on_msr(COUNTER_0_ONLY, 0));
	assert_int_equal(fake_log_count("took a counter"), 1);
}

/* The box fails at each access in turn of what @act does, and later recovers. */
static void fail_throughout(enum fake_kind kind, void (*act)(struct user *user))
{
	for (enum fake_fault fault = FAKE_SILENT; fault <= FAKE_READ_ONLY; fault++) {
		for (unsigned int works = 0; works < 30; works++) {
			u64 config = kind ? BIT(32) | PLAIN : PLAIN;
			struct user *user = user_open(kind, 1, 0, config, 0);
			struct fake_box *fake = rig_fake(rig_box(kind, 1, 0));

			user_start(user);
			fake->fault = fault;
			fake->fault_in = works;
			act(user);
			fake->fault_in = 0;
			rig_sleep_ms(1001);
			fake->fault = FAKE_HEALTHY;
			user_close(user);

			for (unsigned int i = 0; i < FAKE_GENERAL; i++)
				assert_true(user_start(user_open(kind, 1, 0, 10 + i, 0)));
			for (unsigned int i = 0; i < FAKE_GENERAL; i++) {
				assert_counts_from_now_on(&users[i]);
				user_close(&users[i]);
			}
			assert_int_equal(rig_conflicts(), 0);
		}
	}
}

static void restart(struct user *user)
{
	user_stop(user);
	user_start(user);
}

static void push_aside(struct user *user)
{
	struct claim claim;

	if (!claim_take(&claim, user->event.vcounters[0]->box, BIT(0)))
		claim_end(&claim, false);
}

static void failed_clear_is_no_other_tool(void **state)
{
	for (enum fake_kind kind = 0; kind < FAKE_KINDS; kind++) {
		fail_throughout(kind, restart);
		fail_throughout(kind, push_aside);
	}
}

/* The new owner commits @arriving while the old one has yet to commit @leaving. */
static void hand_over(struct user *leaving, struct user *arriving)
{
	rig_begin(1, 0);
	user_remove(leaving);
	rig_begin(1, 1);
	assert_true(user_add(arriving, NULL));
	rig_end(1, 1);
	assert_int_equal(arriving->event.vcounters[0]->state, PMUBOX_BLOCKED_BY_HANDOVER);
	rig_sleep_ms(3);
	rig_end(1, 0);

	rig_sleep_ms(500);
	user_check(leaving);
	assert_int_equal(user_lost_ms(leaving), 0);
	assert_counts_from_now_on(arriving);
	assert_int_equal(user_lost_ms(arriving), 3);
	assert_int_equal(rig_conflicts(), 0);
}

static void handing_over_a_counter_is_no_conflict(void **state)
{
	struct user *leaving = start_on_msr(PLAIN, 0);

	for (unsigned int i = 1; i < FAKE_GENERAL; i++)
		start_on_msr(10 + i, 0);
	hand_over(leaving, user_open(FAKE_MSR, 1, 0, 20, 0));
}

static void handing_over_evicts_no_tool(void **state)
{
	struct user *leaving = start_on_msr(PLAIN, 0);

	fake_msr_box()->control[FAKE_GENERAL - 1] = THEIRS;
	for (unsigned int i = 2; i < FAKE_GENERAL; i++)
		start_on_msr(10 + i, 0);
	hand_over(leaving, user_open(FAKE_MSR, 1, 0, 20, 0));
	assert_int_equal(fake_msr_box()->control[FAKE_GENERAL - 1], THEIRS);
}

static void handing_over_the_filter_is_no_conflict(void **state)
{
	struct user *leaving = start_on_msr(FILTERED, 1);

	hand_over(leaving, user_open(FAKE_MSR, 1, 0, FILTERED, 2));
}

static void new_filter_hides_no_change_to_an_old_one(void **state)
{
	struct user *old = start_on_msr(FILTERED, 1);

	fake_msr_box()->filter = 5;
	rig_sleep_ms(50);
	start_on_msr(FILTERED + 1, 0x100);
	rig_sleep_ms(2000);
	user_check(old);
	assert_int_equal(fake_log_count("rewrote the filter"), 1);
}

static void global_control_is_restored_when_the_last_claim_ends(void **state)
{
	struct user *user = start_on_msr(PLAIN, 0);
	struct claim claim;

	assert_int_equal(claim_take(&claim, rig_box(FAKE_MSR, 1, 1), BIT(0)), 0);
	user_close(user);
	assert_int_equal(fake_packages[1].global, FAKE_GLOBAL_ENABLE);
	claim_end(&claim, true);
	assert_int_equal(fake_packages[1].global, 0);
}

static void unloading_restores_a_global_control_out_of_reach(void **state)
{
	struct pmubox_domain *die;
	struct claim claim;
	int owner;

	rig_setup(NULL);
	die = start_on_msr(PLAIN, 0)->event.domain;
	assert_int_equal(claim_take(&claim, rig_box(FAKE_MSR, 1, 1), BIT(0)), 0);
	user_close(&users[0]);

	owner = die->cpu;
	die->cpu = PMUBOX_NO_CPU;
	fake_switch_cpu(0);
	claim_end(&claim, true);
	assert_int_equal(fake_packages[1].global, FAKE_GLOBAL_ENABLE);
	die->cpu = owner;
	rig_unload();
	assert_int_equal(fake_packages[1].global, 0);
}

static void cleared_global_control_is_noticed_by_every_type(void **state)
{
	struct user *gated, *other;

	rig_power_on();
	rig_types[FAKE_MMIO].scope = PMUBOX_SCOPE_DIE;
	rig_types[FAKE_MMIO].global_ctl = FAKE_GLOBAL_MSR;
	rig_types[FAKE_MMIO].global_enable = FAKE_GLOBAL_ENABLE << 1;
	rig_load();
	gated = start_on_msr(PLAIN, 0);
	other = user_open(FAKE_MMIO, 1, 0, PLAIN, 0);
	assert_true(user_start(other));

	fake_packages[1].global = 0;
	rig_sleep_ms(200);
	user_check(other);
	user_check(gated);
	assert_int_equal(user_lost_ms(gated), 200);
	rig_unload();
}

static void every_scope_follows_the_freeze_of_its_die(void **state)
{
	struct user *on_package = user_open(FAKE_MMIO, 1, 0, PLAIN, 0);

	fake_packages[1].freeze = 1;
	assert_true(user_start(on_package));
	assert_counts_from_now_on(on_package);

	/* An event of another domain ends the freeze before this one has seen it. */
	fake_packages[1].freeze = 1;
	rig_sleep_ms(200);
	start_on_msr(PLAIN, 0);
	assert_int_equal(fake_packages[1].freeze, 0);
	user_check(on_package);
	rig_sleep_ms(2000);
	assert_counts_from_now_on(on_package);
}

static void nmi_leaves_unsafe_boxes_alone(void **state)
{
	struct fake_box *fake = &fake_packages[1].boxes[FAKE_MMIO][0];
	struct user *safe, *unsafe;
	unsigned int accesses;

	rig_power_on();
	rig_types[FAKE_MMIO].scope = PMUBOX_SCOPE_DIE;
	rig_load();
	safe = start_on_msr(PLAIN, 0);
	unsafe = user_open(FAKE_MMIO, 1, 0, PLAIN, 0);
	assert_true(user_start(unsafe));
	rig_sleep_ms(200);
	user_check(unsafe);

	fake_packages[1].freeze = 1;
	rig_sleep_ms(20);
	accesses = fake->accesses;
	fake_in_nmi = true;
	user_check(safe);
	fake_in_nmi = false;
	assert_int_equal(fake->accesses, accesses);
	for (int i = 0; i < 2; i++) {
		rig_sleep_ms(20);
		user_check(unsafe);
	}
	rig_unload();
}

static void claim_outlasts_a_late_probe(void **state)
{
	struct pmubox_box *box = rig_box(FAKE_MSR, 1, 0);
	struct claim claim;

	box->state = PMUBOX_UNPROBED;
	assert_int_equal(claim_take(&claim, box, BIT(0)), 0);
	mutex_lock(&pmubox_banks_lock);
	pmubox_probe_domain(box->domain);
	mutex_unlock(&pmubox_banks_lock);
	assert_int_equal(box->state, PMUBOX_LIVE);
	assert_int_equal(box->counters[0].state, PMUBOX_CLAIMED);
	claim_end(&claim, true);
}

static void global_enable_that_was_set_stays_set(void **state)
{
	fake_packages[1].global = FAKE_GLOBAL_ENABLE;
	user_close(start_on_msr(PLAIN, 0));
	assert_int_equal(fake_packages[1].global, FAKE_GLOBAL_ENABLE);
}

static void doubt_in_one_member_drops_the_groups_interval(void **state)
{
	struct user *leader = user_open(FAKE_MSR, 1, 0, PLAIN, 0);
	struct user *member = user_open(FAKE_MSR, 1, 0, PLAIN + 1, 0);
	struct user *other = user_open(FAKE_MSR, 1, 1, PLAIN, 0);

	rig_begin(1, 0);
	assert_true(user_add(leader, NULL) && user_add(member, leader) && user_add(other, NULL));
	rig_end(1, 0);
	rig_sleep_ms(300);
	fake_msr_box()->count[__ffs64(member->event.vcounters[0]->counter->bit)] = 0;
	user_check(leader);
	user_check(other);
	assert_int_equal(user_lost_ms(leader), 300);
	assert_int_equal(user_lost_ms(member), 300);
	assert_int_equal(user_lost_ms(other), 0);
}

static void group_ends_with_its_leader(void **state)
{
	for (int i = 0; i < 4; i++)
		user_open(FAKE_MSR, 1, 0, PLAIN + i, 0)->event.leads = !i;
	rig_begin(1, 0);
	for (int i = 0; i < 4; i++)
		assert_true(user_add(&users[i], i ? users : NULL));
	rig_end(1, 0);
	rig_sleep_ms(10);

	user_stop(&users[3]);
	user_stop(&users[0]);
	assert_int_equal(users[1].event.count, 0);
	fake_msr_box()->count[1] = 0;
	user_check(&users[1]);
	user_check(&users[2]);
	assert_int_equal(user_lost_ms(&users[1]), 10);
	assert_int_equal(user_lost_ms(&users[2]), 0);
}

static void rotation_takes_four_accesses(void **state)
{
	struct user *first = start_on_msr(PLAIN, 0);
	struct user *second = user_open(FAKE_MSR, 1, 0, PLAIN + 1, 0);
	unsigned int before = 0;

	for (int round = 0; round < 3; round++) {
		before = fake_msr_box()->accesses;
		rig_begin(1, 0);
		user_remove(round % 2 ? second : first);
		user_add(round % 2 ? first : second, NULL);
		rig_end(1, 0);
	}
	assert_int_equal(fake_msr_box()->accesses - before, 4);
}

static void swap_late(struct user *leaver, struct user *arrival, unsigned int lag_ms)
{
	rig_sleep_ms(20);
	rig_lag_ms = lag_ms;
	rig_begin(1, 0);
	if (leaver)
		user_remove(leaver);
	assert_true(user_add(arrival, NULL));
	rig_end(1, 0);
	rig_lag_ms = 0;
}

static void socket_rotation_books_its_lag(void **state)
{
	struct user *first = user_open(FAKE_MSR, 1, ALL_BOXES, PLAIN, 0);
	struct user *second = user_open(FAKE_MSR, 1, ALL_BOXES, PLAIN + 1, 0);

	swap_late(NULL, first, 1);
	assert_int_equal(first->event.lost_ns, 0);
	swap_late(first, second, 2);
	assert_int_equal(second->event.lost_ns, 0);
	swap_late(second, first, 4);

	/* The lag of a first start comes off that of its stop. */
	assert_int_equal(user_lost_ms(first), 4);
	assert_in_range(first->event.overrun_ns, 999000, 1001000);
	assert_int_equal(user_lost_ms(second), 0);
	assert_in_range(second->event.overrun_ns, 1999000, 2001000);
}

static void box_event_books_its_lag_only_beside_a_socket_event(void **state)
{
	struct user *socket = user_open(FAKE_MSR, 1, ALL_BOXES, PLAIN, 0);
	struct user *first = user_open(FAKE_MSR, 1, 0, PLAIN + 1, 0);
	struct user *second = user_open(FAKE_MSR, 1, 0, PLAIN + 2, 0);

	swap_late(NULL, first, 0);
	swap_late(first, second, 1);
	assert_int_equal(first->event.overrun_ns, 0);
	swap_late(second, socket, 2);
	assert_in_range(second->event.overrun_ns, 1999000, 2001000);
	swap_late(socket, first, 4);
	assert_int_equal(user_lost_ms(first), 4);
}

static void vcounter_outlives_the_event_that_it_lies_in(void **state)
{
	struct user *first = start_on_msr(PLAIN, 0), *second = start_on_msr(PLAIN, 0);

	user_close(first);
	assert_true(first->allocated);
	assert_counts_from_now_on(second);
	user_close(second);
	assert_false(first->allocated || second->allocated);
}

static unsigned int reads_from_inside;

static void try_reading(void)
{
	assert_false(pmubox_read_begin(&users[0].event));
	reads_from_inside++;
}

static void read_from_inside_is_turned_away(void **state)
{
	struct user *user = start_on_msr(PLAIN, 0);

	fake_on_access = try_reading;
	assert_counts_from_now_on(user);
	fake_on_access = NULL;
	assert_true(reads_from_inside);
}

static void removed_box_keeps_its_counts(void **state)
{
	struct user *user = start_on_msr(PLAIN, 0);
	unsigned int accesses;

	rig_sleep_ms(700);
	fake_remove_pci(fake_msr_box());
	accesses = fake_msr_box()->accesses;
	rig_sleep_ms(2000);
	user_check(user);
	assert_int_equal(user_lost_ms(user), 2000);
	assert_int_equal(fake_msr_box()->accesses, accesses);
}

static void inert_box_is_left_out_of_the_total(void **state)
{
	rig_power_on();
	fake_packages[1].boxes[FAKE_MMIO][1].fault = FAKE_INERT;
	rig_load();
	assert_int_equal(rig_box(FAKE_MMIO, 1, 1)->state, PMUBOX_DISABLED);
	assert_true(user_start(user_open(FAKE_MMIO, 1, ALL_BOXES, PLAIN, 0)));
	assert_counts_from_now_on(&users[0]);
	rig_unload();
}

static void limiter_drops_repeats_and_bursts(void **state)
{
	struct pmubox_limiter limiter = { .quiet = HZ, .burst = 2 };

	assert_true(pmubox_may_log(&limiter, 1));
	assert_false(pmubox_may_log(&limiter, 1));
	assert_true(pmubox_may_log(&limiter, 2));
	assert_false(pmubox_may_log(&limiter, 3));
	rig_sleep_ms(1000);
	assert_true(pmubox_may_log(&limiter, 1));
	pmubox_limiter_reset(&limiter);
	assert_true(pmubox_may_log(&limiter, 1));

	limiter.burst = 0;
	for (u32 key = 2; key < 100; key++)
		pmubox_log(&limiter, key, "line %u", key);
	/* Those that found no room are still due. */
	assert_in_range(fake_log_count("line "), 20, 97);
	assert_true(pmubox_may_log(&limiter, 99));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		rig_test(poll_runs_only_while_something_counts),
		cmocka_unit_test(poll_keeps_up_with_a_quick_wrap),
		cmocka_unit_test(poll_leaves_alone_what_is_read),
		cmocka_unit_test(conflict_costs_less_than_what_went_before),
		rig_test(no_read_shows_foreign_counts),
		rig_test(zeroing_is_noticed_every_time),
		cmocka_unit_test(zeroing_is_noticed_near_the_top_of_the_range),
		rig_test(stop_notices_a_recent_freeze),
		rig_test(last_stop_notices_a_freeze_just_after_a_check),
		cmocka_unit_test(event_recovers_once_the_tool_is_gone),
		rig_test(tool_that_comes_back_is_left_alone_for_longer),
		rig_test(tool_that_changes_its_events_keeps_its_counters),
		rig_test(event_that_perf_keeps_out_recovers_too),
		rig_test(group_recovers_as_many_counters_as_it_needs),
		rig_test(freeze_under_a_claim_stays),
		rig_test(moving_event_loses_nothing_in_between),
		rig_test(move_is_exact_wherever_it_is_held_up),
		rig_test(rest_is_learned_again_after_a_freeze),
		rig_test(cleared_counter_need_not_rest),
		rig_test(stray_poll_returns_to_its_domain),
		rig_test(one_transaction_commits_each_domain),
		rig_test(caches_are_numbered_without_gaps),
		rig_test(leave_to_evict_ends_with_a_failed_add),
		rig_test(only_a_new_event_evicts),
		rig_test(failed_clear_is_no_other_tool),
		rig_test(handing_over_a_counter_is_no_conflict),
		rig_test(handing_over_evicts_no_tool),
		rig_test(handing_over_the_filter_is_no_conflict),
		rig_test(new_filter_hides_no_change_to_an_old_one),
		rig_test(global_control_is_restored_when_the_last_claim_ends),
		cmocka_unit_test(unloading_restores_a_global_control_out_of_reach),
		cmocka_unit_test(cleared_global_control_is_noticed_by_every_type),
		rig_test(every_scope_follows_the_freeze_of_its_die),
		cmocka_unit_test(nmi_leaves_unsafe_boxes_alone),
		rig_test(claim_outlasts_a_late_probe),
		rig_test(global_enable_that_was_set_stays_set),
		rig_test(doubt_in_one_member_drops_the_groups_interval),
		rig_test(group_ends_with_its_leader),
		rig_test(rotation_takes_four_accesses),
		rig_test(socket_rotation_books_its_lag),
		rig_test(box_event_books_its_lag_only_beside_a_socket_event),
		rig_test(vcounter_outlives_the_event_that_it_lies_in),
		rig_test(read_from_inside_is_turned_away),
		rig_test(removed_box_keeps_its_counts),
		cmocka_unit_test(inert_box_is_left_out_of_the_total),
		rig_test(limiter_drops_repeats_and_bursts),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
