// SPDX-License-Identifier: GPL-2.0
/*
 * The counterparts of the fields of perfmon2's pfarg_pmd_t, by their names.
 *
 * lab: --kernel @ends
 * lab-all: --kernel rt -- *of_a_cpu
 * lab-all: --kernel @kernels
 * lab-all: --machine spr,small --kernel debug
 * lab-all: --machine {ryzen|ryzen,perfmon-v2=0} --driver none --kernel @ends
 * lab-all: --machine lnl,core-kinds=P --driver none
 */
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/wait.h>

#include "claims.h"
#include "core.h"

/* Lets @config happen until a sample comes, and returns how often that was. */
static unsigned int until_sample(uint64_t config, struct sample *sample)
{
	unsigned int times = 0;

	while (!ring_try_next(sample)) {
		assert_true(++times < 1000);
		happen(config, 1);
	}
	return times;
}

static void refresh(int fd)
{
	assert_return_code(ioctl(fd, PERF_EVENT_IOC_REFRESH, 1), errno);
}

static bool is_woken(int fd, int patience_ms)
{
	struct pollfd poller = { .fd = fd, .events = POLLIN };

	return poll(&poller, 1, patience_ms) == 1 && poller.revents == POLLIN;
}

/* Members join a disabled leader, so that they all start together. */
#define open_leader(...) open_disabled(core_attr(__VA_ARGS__))

static int open_disabled(struct perf_event_attr attr)
{
	attr.disabled = 1;
	return core_open_attr(attr, -1);
}

static void reg_num_picks_the_counter(void **state)
{
	for (unsigned int i = 0; i < general_counters(); i++) {
		int fd = core_open(-1, "arch_instructions,counter_mask=%d", 1 << i);

		assert_int_equal(counter_of(0xc0), i);
		close(fd);
	}

	core_open(core_open(-1, EVENT_A ",counter_mask=6"),
		  EVENT_B ",counter_mask=4");
	assert_int_equal(counter_of(CONFIG_A), 1);
	assert_int_equal(counter_of(CONFIG_B), 2);
}

static void reg_value_is_the_count(void **state)
{
	int fd = core_open(-1, EVENT_A ",period=10,record=1");

	ring_attach(fd);
	happen(CONFIG_A, 17);
	assert_int_equal(event_count(fd), 17);
	assert_int_equal(ring_next().value[0], 10);

	event_reset(fd);
	happen(CONFIG_A, 3);
	assert_int_equal(event_count(fd), 3);
	assert_int_equal(ring_next().value[0], 3);
}

static void reg_short_reset_is_the_period(void **state)
{
	struct sample sample;

	ring_attach(core_open(-1, EVENT_A ",period=13"));
	for (int i = 0; i < 5; i++)
		assert_int_equal(until_sample(CONFIG_A, &sample), 13);
}

static void reg_flags_notify_pauses_the_group(void **state)
{
	int leader = open_leader(EVENT_A ",period=10,notify");
	int member = core_open(leader, EVENT_B);

	ring_attach(leader);
	event_enable(leader);
	for (int round = 1; round <= 3; round++) {
		happen(CONFIG_B, 4);
		happen(CONFIG_A, 9);
		assert_false(is_woken(leader, 0));
		happen(CONFIG_A, 30);
		happen(CONFIG_B, 100);
		assert_true(is_woken(leader, 1000));

		assert_int_equal(ring_drain(), 1);
		assert_int_equal(event_count(leader), 10 * round);
		assert_int_equal(event_count(member), 4 * round);
		refresh(leader);
	}
}

/* Some kernels must be told which CPU is to pause it. */
static void reg_flags_notify_pauses_on_every_cpu(void **state)
{
	for (int cpu = 0; cpu < 4; cpu++) {
		uint64_t enabled;
		int fd;

		cpu_pin(cpu);
		fd = core_open(-1, EVENT_A ",period=10,notify");
		for (int i = 0; i < 30; i++)
			lab_core_inject(cpu, CONFIG_A, 1);
		sleep_ms(1);
		lab_core_inject(cpu, CONFIG_A, 5);
		assert_int_equal(event_count(fd), 10);
		enabled = event_read(fd).enabled;
		spin(100000);
		assert_int_equal(event_read(fd).enabled, enabled);
		close(fd);
	}
}

/* If the reader woke before the pause was complete, a restart would be lost. */
static void reg_flags_notify_wakes_a_reader_elsewhere(void **state)
{
	struct perf_event_attr attr =
		core_attr("arch_instructions,period=50000,notify");
	pid_t child = fork();
	int fd, woken = 0;

	if (!child)
		for (;;)
			spin(1000);

	cpu_pin(0);
	attr.disabled = 1;
	fd = event_open_attr(&attr, child, -1, -1);
	if (fd >= 0) {
		ring_attach(fd);
		do
			refresh(fd);
		while (is_woken(fd, 1000) && ring_drain() == 1 && ++woken < 30);
	}
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
	assert_int_equal(woken, 30);
}

/* perf disables it from an irq_work, where a task's waits for a switch. */
static void reg_flags_notify_pauses_the_group_of_a_cpu(void **state)
{
	struct perf_event_attr attr = core_attr(EVENT_A ",period=5,notify");
	int leader, member;

	attr.disabled = 1;
	leader = core_open_on(CORE_CPU, attr, -1);
	member = core_open_on(CORE_CPU, core_attr(EVENT_C), leader);
	ring_attach(leader);
	event_enable(leader);
	happen(CONFIG_C, 2);
	happen(CONFIG_A, 5);
	sleep_ms(10);
	happen(CONFIG_C, 4);
	assert_int_equal(event_count(member), 2);

	refresh(leader);
	happen(CONFIG_C, 1);
	assert_int_equal(event_count(member), 3);
}

static void reg_long_reset_follows_a_restart(void **state)
{
	int fd = core_open(-1, EVENT_A ",period=10,notify,long_period=50");
	struct sample sample;

	ring_attach(fd);
	assert_int_equal(until_sample(CONFIG_A, &sample), 10);
	assert_true(is_woken(fd, 1000));

	assert_return_code(ioctl(fd, PERF_EVENT_IOC_REFRESH, 2), errno);
	assert_int_equal(until_sample(CONFIG_A, &sample), 50);
	assert_int_equal(sample.period, 50);
	assert_int_equal(until_sample(CONFIG_A, &sample), 10);
	happen(CONFIG_A, 100);
	assert_int_equal(event_count(fd), 70);
}

#define DRAWS 64

static void draw_periods(unsigned int seed, uint64_t periods[DRAWS])
{
	int fd = core_open(-1, EVENT_A ",period=20,random_mask=0x16,random_seed=%u",
			   seed);
	struct sample sample;

	ring_attach(fd);
	for (int i = 0; i < DRAWS; i++)
		periods[i] = until_sample(CONFIG_A, &sample);
	ring_close();
	close(fd);
}

static void reg_random_mask_varies_the_period(void **state)
{
	uint64_t periods[DRAWS];
	unsigned int seen = 0;

	draw_periods(0, periods);
	for (int i = 0; i < DRAWS; i++) {
		assert_int_equal((periods[i] - 20) & ~0x16ULL, 0);
		seen |= 1 << (periods[i] - 20);
	}
	assert_int_equal(__builtin_popcount(seen), 8);
}

static void reg_random_seed_repeats_the_sequence(void **state)
{
	uint64_t first[DRAWS], again[DRAWS], other[DRAWS];

	draw_periods(7, first);
	draw_periods(8, other);
	draw_periods(7, again);
	assert_memory_equal(first, again, sizeof(first));
	assert_memory_not_equal(first, other, sizeof(first));
}

static void reg_last_reset_val_is_the_period_used(void **state)
{
	struct sample sample;

	ring_attach(core_open(-1, EVENT_A ",period=5,random_mask=0x3f"));
	for (int i = 0; i < 30; i++) {
		unsigned int period = until_sample(CONFIG_A, &sample);

		assert_int_equal(sample.period, period);
	}
}

static void reg_smpl_pmds_records_members(void **state)
{
	int leader = open_leader(EVENT_A ",period=10,record=0x8005");
	struct sample sample;

	core_open(leader, EVENT_B);
	core_open(leader, EVENT_C);
	ring_attach(leader);
	event_enable(leader);

	for (int round = 1; round <= 2; round++) {
		happen(CONFIG_B, 2);
		happen(CONFIG_C, 3);
		until_sample(CONFIG_A, &sample);
		assert_int_equal(sample.raw.members, 0x5);
		assert_int_equal(sample.raw.sets, 0);
		assert_int_equal(sample.value[0], 10 * round);
		assert_int_equal(sample.value[2], 3 * round);
	}
}

static void reg_smpl_pmds_keeps_numbers_when_a_member_goes(void **state)
{
	int leader = open_leader(EVENT_A ",period=10,record=0xf");
	int closed = core_open(leader, EVENT_B);
	struct sample sample;

	core_open(leader, EVENT_C);
	close(closed);
	core_open(leader, EVENT_B);
	ring_attach(leader);
	event_enable(leader);

	happen(CONFIG_B, 2);
	happen(CONFIG_C, 3);
	until_sample(CONFIG_A, &sample);
	assert_int_equal(sample.raw.members, 0xd);
	assert_int_equal(sample.value[2], 3);
	assert_int_equal(sample.value[3], 2);
}

static void reg_reset_pmds_restarts_the_recorded_value(void **state)
{
	int leader = open_leader(EVENT_A ",period=10,record=6,reset=2");
	int reset = core_open(leader, EVENT_B);
	struct sample sample;

	core_open(leader, EVENT_B);
	ring_attach(leader);
	event_enable(leader);

	for (int round = 1; round <= 3; round++) {
		happen(CONFIG_B, 4);
		until_sample(CONFIG_A, &sample);
		assert_int_equal(sample.value[1], 4);
		assert_int_equal(sample.value[2], 4 * round);
		assert_int_equal(event_count(reset), 4 * round);
	}
}

static void reg_reset_pmds_restarts_the_period(void **state)
{
	int leader = open_leader(EVENT_A ",period=10,reset=2");
	int member = core_open(leader, EVENT_B ",period=20");
	struct sample sample;

	ring_attach(leader);
	ring_attach(member);
	event_enable(leader);

	happen(CONFIG_B, 15);
	until_sample(CONFIG_A, &sample);
	assert_int_equal(until_sample(CONFIG_B, &sample), 20);
	assert_int_equal(event_count(member), 35);
}

static void reg_reset_pmds_comes_after_simultaneous_samples(void **state)
{
	int leader = open_leader(EVENT_A ",period=10,reset=3");
	int member = core_open(leader, EVENT_A ",period=10,record=3");
	struct sample sample;

	ring_attach(member);
	event_enable(leader);
	for (int round = 0; round < 2; round++) {
		assert_int_equal(until_sample(CONFIG_A, &sample), 10);
		assert_int_equal(sample.value[0], 10);
		assert_int_equal(sample.value[1], 10);
	}
}

static void reg_smpl_eventid_names_the_event(void **state)
{
	static const uint64_t configs[] = { CONFIG_A, CONFIG_B };
	int fds[2];

	fds[0] = open_leader(EVENT_A ",period=3");
	fds[1] = core_open(fds[0], EVENT_B ",period=3");
	ring_attach(fds[0]);
	ring_attach(fds[1]);
	event_enable(fds[0]);

	for (int i = 0; i < 2; i++) {
		struct sample sample;
		uint64_t id;

		assert_return_code(ioctl(fds[i], PERF_EVENT_IOC_ID, &id), errno);
		until_sample(configs[i], &sample);
		assert_int_equal(sample.id, id);
		assert_int_equal(sample.raw.member, i);
	}
}

static void happen_all(unsigned int times)
{
	while (times--) {
		happen(CONFIG_C, 1);
		happen(CONFIG_A, 1);
	}
}

static void reg_set_takes_turns_on_one_counter(void **state)
{
	int first = open_leader(EVENT_A ",period=10,switch_after=2,counter_mask=1");
	int second = core_open(first, EVENT_A ",period=10,set=3,switch_after=1,counter_mask=1");
	int third = core_open(first, EVENT_A ",period=5,set=15,switch_after=1,counter_mask=1");
	int rider = core_open(first, EVENT_C ",set=3");

	event_enable(first);
	happen_all(4 * 35 + 22);
	assert_int_equal(event_count(first), 5 * 20);
	assert_int_equal(event_count(second), 4 * 10 + 2);
	assert_int_equal(event_count(third), 4 * 5);
	assert_int_equal(event_count(rider), 4 * 10 + 2);
}

static void reg_set_lets_a_group_outgrow_the_counters(void **state)
{
	int leader = open_leader(EVENT_A ",period=10,switch_after=1,set=1");
	int last[3];

	core_open(leader, EVENT_A ",period=10,switch_after=1,set=2");
	for (int set = 1; set <= 2; set++)
		for (unsigned int i = 1; i < general_counters(); i++)
			last[set] = core_open(leader, EVENT_C ",set=%d", set);
	assert_refused(core_attr(EVENT_C ",set=2"), leader, EINVAL,
		       "does not fit");

	event_enable(leader);
	happen_all(15);
	sleep_ms(1);
	happen_all(15);
	assert_int_equal(event_count(last[1]), 20);
	assert_int_equal(event_count(last[2]), 10);
}

static void reg_set_reports_runs_and_active_time(void **state)
{
	int first = open_leader("arch_instructions,period=3000000,switch_after=2");
	int second = core_open(first, "arch_instructions,period=2000000,set=1,switch_after=1");
	struct sample sample;

	ring_attach(first);
	ring_attach(second);
	event_enable(first);
	/* Time in the kernel is active time too, so let the loop dwarf it. */
	for (int i = 0; i < 4; i++) {
		spin(10200000);
		sleep_ms(50);
	}
	event_disable(first);

	for (int i = 0; i < 30; i++) {
		sample = ring_next();
		assert_int_equal(sample.raw.sets, 0x3);
		assert_int_equal(sample.raw.set, i % 3 == 2);
		assert_int_equal(sample.raw.until_switch, i % 3 == 0);
		assert_int_equal(sample.set[0].runs, i / 3 + 1);
		assert_int_equal(sample.set[1].runs, (i + 1) / 3);
	}
	assert_within(sample.set[0].active_ns, 3 * sample.set[1].active_ns, 15);
	assert_within(sample.set[0].active_ns + sample.set[1].active_ns,
		      event_read(first).running, 10);
}

static void reg_set_has_room_kept_for_it(void **state)
{
	int first = open_leader(EVENT_A ",period=10,switch_after=1,counter_mask=1");
	int second = core_open(first, EVENT_A ",period=10,set=1,switch_after=1,counter_mask=2");
	int bystander = core_open_on(CORE_CPU,
				     core_attr(EVENT_C ",counter_mask=3"), -1);

	event_enable(first);
	happen_all(40);
	assert_int_equal(event_count(first), 20);
	assert_int_equal(event_count(second), 20);
	assert_int_equal(event_count(bystander), 40);
}

static void reg_set_without_members_gives_up_its_turn(void **state)
{
	int leader = open_leader(EVENT_A ",period=10,switch_after=1");
	int closed = core_open(leader, EVENT_A ",set=1");
	int disabled = core_open(leader, EVENT_A ",set=2");

	event_enable(leader);
	happen(CONFIG_A, 30);
	assert_int_equal(event_count(closed), 20);
	close(closed);
	happen(CONFIG_A, 7);
	assert_int_equal(event_count(disabled), 7);

	event_disable(leader);
	event_disable(disabled);
	event_enable(leader);
	happen(CONFIG_A, 5);
	assert_int_equal(event_count(leader), 15);
}

/* Events of a CPU, since a task's would recover at its next context switch. */
static int open_waiting_member(int *leader, const char *event)
{
	struct perf_event_attr attr =
		core_attr(EVENT_A ",period=100,switch_after=1,counter_mask=1");

	attr.disabled = 1;
	if (*leader < 0)
		*leader = core_open_on(CORE_CPU, attr, -1);
	return core_open_on(CORE_CPU, core_attr("%s", event), *leader);
}

static void reg_set_members_outlive_their_leader(void **state)
{
	int leader = -1;
	int member = open_waiting_member(&leader, EVENT_C ",set=1,counter_mask=1");

	event_enable(leader);
	happen(CONFIG_C, 3);
	close(leader);
	happen(CONFIG_C, 7);
	assert_int_equal(event_count(member), 7);
}

static void reg_set_members_without_room_are_disabled(void **state)
{
	int leader = -1;
	int first = open_waiting_member(&leader, EVENT_C ",set=1,counter_mask=1");
	int second = open_waiting_member(&leader, EVENT_B ",set=2,counter_mask=1");
	uint64_t running;

	event_enable(leader);
	close(leader);
	sleep_ms(10);
	running = event_read(first).running + event_read(second).running;
	sleep_ms(10);
	assert_int_equal(event_read(first).running + event_read(second).running,
			 running);

	event_enable(second);
	happen(CONFIG_B, 7);
	assert_int_equal(event_count(second), 7);
}

static void reg_set_groups_are_multiplexed(void **state)
{
	int leaders[2];

	for (int i = 0; i < 2; i++) {
		leaders[i] = open_leader("arch_cycles,period=1000000,switch_after=1");
		core_open(leaders[i], "arch_cycles,period=1000000,switch_after=1,set=1");
	}
	event_enable(leaders[0]);
	event_enable(leaders[1]);
	spin(20000000);
	for (int i = 0; i < 2; i++)
		assert_within(event_count(leaders[i]), 20000000, 25);
}

static void reg_ovfl_switch_cnt_waits_for_the_restart(void **state)
{
	int leader = open_leader(EVENT_A ",period=10,switch_after=1,notify");
	int next = core_open(leader, EVENT_A ",set=1");

	ring_attach(leader);
	event_enable(leader);
	happen(CONFIG_A, 25);
	assert_true(is_woken(leader, 1000));
	assert_int_equal(event_count(next), 0);

	refresh(leader);
	happen(CONFIG_A, 25);
	assert_int_equal(event_count(leader), 10);
	assert_int_equal(event_count(next), 25);
}

static void children_inherit_the_fields(void **state)
{
	struct perf_event_attr attr = core_attr(EVENT_A ",period=10,switch_after=1");
	struct perf_event_attr next = core_attr(EVENT_A ",set=1");
	int first, second;

	attr.inherit = 1;
	next.inherit = 1;
	first = core_open_attr(attr, -1);
	second = core_open_attr(next, first);
	if (!fork()) {
		happen(CONFIG_A, 25);
		_exit(0);
	}
	assert_int_equal(child_status(), 0);
	assert_int_equal(event_count(first), 10);
	assert_int_equal(event_count(second), 15);
}

static void contradictions_are_refused(void **state)
{
	static const char *const cases[][2] = {
		{ "notify", "need a sample period" },
		{ "switch_after=1", "need a sample period" },
		{ "random_mask=1", "need a sample period" },
		{ "record=1", "need a sample period" },
		{ "reset=1", "need a sample period" },
		{ "period=9,random_seed=1", "add random_mask" },
		{ "period=9,long_period=99", "add notify" },
	};
	struct perf_event_attr attr, software = {
		.size = sizeof(software),
		.type = PERF_TYPE_SOFTWARE,
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_refused(core_attr(EVENT_A ",%s", cases[i][0]), -1, EINVAL,
			       cases[i][1]);

	assert_refused(core_attr(EVENT_A ",counter_mask=%d", 1 << general_counters()), -1,
		       EINVAL, "that this CPU lacks");

	attr = core_attr(EVENT_A ",period=9,notify");
	assert_refused(attr, core_open(-1, EVENT_B), EINVAL, "on the leader");
	attr.inherit = 1;
	assert_refused(attr, -1, EINVAL, "drop notify or inherit");

	attr = core_attr(EVENT_A ",period=9,random_mask=1");
	attr.freq = 1;
	assert_refused(attr, -1, EINVAL, "need a fixed period");

	attr = core_attr(EVENT_A ",period=9,record=1");
	attr.sample_type = PERF_SAMPLE_IP;
	assert_refused(attr, -1, EINVAL, "needs PERF_SAMPLE_RAW");

	assert_refused(core_attr(EVENT_A ",set=1"), core_open_attr(software, -1),
		       EINVAL, "as the group's leader");
}

static void forks_between_two_claims_do_not_flood_the_log(void **state)
{
	struct perf_event_attr attr = core_attr(EVENT_A ",counter_mask=1");

	claim_hold("pmubox_core", 0, 1, "left");
	claim_hold("pmubox_core", 1, 1, "right");
	attr.inherit = 1;
	core_open_attr(attr, -1);
	for (int i = 0; i < 40; i++) {
		cpu_pin(i % 2);
		if (!fork())
			_exit(0);
		assert_int_equal(child_status(), 0);
	}
	close_claims();
	assert_true(pmu_number("pmubox_core", "stats/starved") >= 40);
	assert_in_range(log_count("an event cannot run"), 2, 10);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		core_test(reg_num_picks_the_counter),
		core_test(reg_value_is_the_count),
		core_test(reg_short_reset_is_the_period),
		core_test(reg_flags_notify_pauses_the_group),
		core_test(reg_flags_notify_pauses_on_every_cpu),
		core_test(reg_flags_notify_wakes_a_reader_elsewhere),
		core_test(reg_flags_notify_pauses_the_group_of_a_cpu),
		core_test(reg_long_reset_follows_a_restart),
		core_test(reg_random_mask_varies_the_period),
		core_test(reg_random_seed_repeats_the_sequence),
		core_test(reg_last_reset_val_is_the_period_used),
		core_test(reg_smpl_pmds_records_members),
		core_test(reg_smpl_pmds_keeps_numbers_when_a_member_goes),
		core_test(reg_reset_pmds_restarts_the_recorded_value),
		core_test(reg_reset_pmds_restarts_the_period),
		core_test(reg_reset_pmds_comes_after_simultaneous_samples),
		core_test(reg_smpl_eventid_names_the_event),
		core_test(reg_set_takes_turns_on_one_counter),
		core_test(reg_set_lets_a_group_outgrow_the_counters),
		core_test(reg_set_reports_runs_and_active_time),
		core_test(reg_set_has_room_kept_for_it),
		core_test(reg_set_without_members_gives_up_its_turn),
		core_test(reg_set_members_outlive_their_leader),
		core_test(reg_set_members_without_room_are_disabled),
		core_test(reg_set_groups_are_multiplexed),
		core_test(reg_ovfl_switch_cnt_waits_for_the_restart),
		core_test(children_inherit_the_fields),
		core_test(forks_between_two_claims_do_not_flood_the_log),
		core_test(contradictions_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
