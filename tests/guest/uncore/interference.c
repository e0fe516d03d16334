// SPDX-License-Identifier: GPL-2.0
/*
 * Another tool writes the registers, or the hardware misreads.
 *
 * lab: -- !client*
 * lab-all: --kernel debug --machine spr,small -- !client*
 * lab: --machine skl -- client*
 * lab-all: --kernel debug --machine skl -- client*
 * lab-all: --kernel @kernels -- !client*
 */
#include <fcntl.h>

#include "claims.h"
#include "engine.h"

#define PMU "uncore_cha_1"
#define BOX CHA(1, 1)
#define THEIRS PLAIN(9)

static uint64_t conflicts_before, bad_reads_before;

static uint64_t conflicts(void)
{
	return pmu_number("socket_cha", "stats/conflicts") - conflicts_before;
}

static uint64_t bad_reads(void)
{
	return pmu_number("socket_cha", "stats/bad_reads") - bad_reads_before;
}

static int remember_stats(void **state)
{
	conflicts_before += conflicts();
	bad_reads_before += bad_reads();
	return 0;
}

static int other_tool_exits(void **state)
{
	guest_teardown(state);
	lab_lose_registers();
	return 0;
}

#define tool_test(function) \
	cmocka_unit_test_setup_teardown(function, remember_stats, other_tool_exits)

static void take_counter(struct lab_box box, int counter)
{
	lab_poke(box, LAB_CONTROL, counter, THEIRS);
	lab_poke(box, LAB_COUNTER, counter, 0);
}

/* Reads every @ms for @total ms, and checks that nothing jumps or goes back. */
static void watch(int fd, unsigned int ms, unsigned int total)
{
	struct event_reading last = event_read(fd), now;

	for (; total >= ms; total -= ms, last = now) {
		sleep_ms(ms);
		now = event_read(fd);
		assert_in_range(now.running, last.running,
				last.running + now.enabled - last.enabled);
		assert_in_range(now.count, last.count,
				last.count + 1000 +
				(now.enabled - last.enabled) / 1e9 * RATE);
	}
}

static void assert_scaled(int fd)
{
	assert_true(running_percent(fd) < 100);
	assert_within(scaled_rate(fd), RATE, 5);
}

static void check_takeover(const struct sample_box *sample, unsigned int ms)
{
	const struct lab_event theirs = LAB_EVENT(THEIRS);
	uint64_t before = pmu_number(sample->pmu, "stats/conflicts");
	int fd = open_flow(sample->box, sample->pmu, sample->config, RATE);
	int counter = lab_find_counter(sample->box, sample->config);

	log_mark();
	watch(fd, ms, 1500);
	take_counter(sample->box, counter);
	lab_inject(sample->box, theirs, 4000000);
	watch(fd, ms, 1500);

	assert_scaled(fd);
	assert_int_equal(pmu_number(sample->pmu, "stats/conflicts"), before + 1);
	assert_int_equal(log_count("rewrote a counter's control"), 1);

	fd = open_config(1, sample->pmu, PLAIN(1));
	lab_inject(sample->box, LAB_EVENT(PLAIN(1)), 77);
	assert_whole(fd, 77);

	close_events();
	assert_int_equal(lab_peek(sample->box, LAB_CONTROL, counter), THEIRS);
	assert_int_equal(lab_peek(sample->box, LAB_COUNTER, counter), 4000000);
	lab_reset_box(sample->box);
}

static void counter_is_taken_over(void **state)
{
	for_each_sample()
		check_takeover(sample, 1500);
	check_takeover(sample_boxes, 10);
	check_takeover(sample_boxes, 50);
}

static void only_the_control_is_rewritten(void **state)
{
	int fd = open_flow(BOX, PMU, PLAIN(0), RATE);

	sleep_ms(1500);
	lab_poke(BOX, LAB_CONTROL, 0, THEIRS);
	lab_inject(BOX, LAB_EVENT(THEIRS), 50 * RATE);
	sleep_ms(1500);
	assert_scaled(fd);
}

/* Too short for any poll, so it is the stop that must notice. */
static void control_is_rewritten_just_before_the_stop(void **state)
{
	int fd = open_config(1, PMU, PLAIN(0));

	sleep_ms(20);
	lab_poke(BOX, LAB_CONTROL, 0, THEIRS);
	lab_inject(BOX, LAB_EVENT(THEIRS), 1000);
	event_disable(fd);
	assert_int_equal(event_count(fd), 0);
	assert_true(running_percent(fd) < 10);
	assert_int_equal(lab_peek(BOX, LAB_CONTROL, 0), THEIRS);
}

static void counter_is_zeroed(void **state)
{
	int fd = open_flow(BOX, PMU, PLAIN(0), RATE);

	sleep_ms(1500);
	lab_poke(BOX, LAB_COUNTER, 0, 0);
	watch(fd, 500, 1500);
	assert_scaled(fd);
	assert_int_equal(conflicts(), 1);
	assert_int_equal(log_count("a counter jumped"), 1);
}

static void counter_is_zeroed_again_and_again(void **state)
{
	int fd = open_flow(BOX, PMU, PLAIN(0), RATE);

	for (int i = 0; i < 5; i++) {
		sleep_ms(10);
		lab_poke(BOX, LAB_COUNTER, 0, 0);
		sleep_ms(500);
		assert_int_equal(event_read(fd).running, 0);
	}
	assert_int_equal(conflicts(), 5);
}

static void next_read_shows_no_foreign_count(void **state)
{
	for_each_sample() {
		int fd = open_config(1, sample->pmu, sample->config);

		assert_whole(fd, 0);
		lab_poke(sample->box, LAB_CONTROL, 0, THEIRS);
		lab_inject(sample->box, LAB_EVENT(THEIRS), 1000);
		assert_int_equal(event_count(fd), 0);
		assert_true(running_percent(fd) < 100);
	}
}

static void verify_0_reads_only_the_counter(void **state)
{
	int fd = open_config(1, PMU, PLAIN(0));
	uint64_t accesses;

	file_write("/sys/module/pmubox/parameters/verify", "0");
	accesses = register_accesses();
	lab_inject(BOX, LAB_EVENT(PLAIN(0)), 8);
	assert_whole(fd, 8);
	accesses = register_accesses() - accesses;
	file_write("/sys/module/pmubox/parameters/verify", "1");
	assert_int_equal(accesses, 1);
}

static void events_recover_once_the_tool_has_exited(void **state)
{
	int frozen = open_flow(CHA(1, 0), "uncore_cha_0", PLAIN(0), RATE);
	int crowded = open_flow(BOX, PMU, PLAIN(0), RATE);
	int device;

	if (!module_loaded("msr"))
		module_load("msr");
	device = open("/dev/cpu/0/msr", O_RDWR);
	assert_return_code(device, errno);
	lab_freeze(CHA(1, 0), true);
	for (int i = 0; i < 4; i++)
		take_counter(BOX, i);
	sleep_ms(45000);
	assert_int_equal(event_read(frozen).running + event_read(crowded).running, 0);
	assert_int_equal(log_count(text("process %d can write", getpid())), 1);

	close(device);
	sleep_ms(15000);
	assert_scaled(frozen);
	assert_scaled(crowded);
	assert_int_equal(lab_peek(BOX, LAB_CONTROL, 1), THEIRS);
	assert_true(log_count("seems to have left behind"));
}

static void box_is_frozen_for_a_while(void **state)
{
	int fd = open_flow(BOX, PMU, PLAIN(0), RATE);

	sleep_ms(1500);
	lab_freeze(BOX, true);
	sleep_ms(2000);
	assert_int_equal(lab_peek(BOX, LAB_BOX_CONTROL, 0) & 1, 1);
	lab_freeze(BOX, false);
	sleep_ms(2500);
	assert_scaled(fd);
	assert_within(running_percent(fd), 50, 10);
	assert_int_equal(conflicts(), 1);
	assert_int_equal(log_count("froze the box"), 1);
}

static void box_is_reset(void **state)
{
	int fd = open_flow(BOX, PMU, PLAIN(0), RATE);

	sleep_ms(1500);
	lab_reset_box(BOX);
	sleep_ms(2500);
	assert_scaled(fd);
	assert_within(running_percent(fd), 75, 5);
	assert_int_equal(conflicts(), 1);
}

static int open_filtered(void)
{
	lab_inject_steady(BOX, LAB_FILTERED(PLAIN(0), 3), RATE);
	lab_inject_steady(BOX, LAB_FILTERED(PLAIN(0), 4), 20 * RATE);
	return event_open(1, PMU "/config=%#x,tid_en=1,filter_tid=3/", PLAIN(0));
}

static void filter_is_rewritten(void **state)
{
	int fd = open_filtered();

	sleep_ms(1500);
	take_counter(BOX, 3);
	lab_poke(BOX, LAB_FILTER, 0, 4);
	sleep_ms(2000);
	assert_int_equal(lab_peek(BOX, LAB_FILTER, 0), 4);
	assert_int_equal(log_count("rewrote the filter"), 1);

	lab_poke(BOX, LAB_CONTROL, 3, 0);
	sleep_ms(2500);
	assert_int_equal(lab_peek(BOX, LAB_FILTER, 0), 3);
	assert_scaled(fd);
}

static void filter_is_left_behind_by_a_tool_that_is_gone(void **state)
{
	int fd = open_filtered();

	sleep_ms(1500);
	lab_poke(BOX, LAB_FILTER, 0, 4);
	sleep_ms(2500);
	assert_int_equal(lab_peek(BOX, LAB_FILTER, 0), 3);
	assert_int_equal(conflicts(), 1);
	assert_scaled(fd);
}

static void filter_is_taken_along_with_the_counter(void **state)
{
	int fd = open_filtered();

	sleep_ms(1500);
	take_counter(BOX, 0);
	lab_poke(BOX, LAB_FILTER, 0, 4);
	sleep_ms(1500);
	assert_scaled(fd);
	close(fd);
	assert_int_equal(lab_peek(BOX, LAB_FILTER, 0), 4);
}

static int disable_freeze_and_enable(void)
{
	int fd = open_flow(BOX, PMU, PLAIN(0), RATE);

	sleep_ms(500);
	event_disable(fd);
	lab_freeze(BOX, true);
	event_enable(fd);
	sleep_ms(1500);
	return fd;
}

static void box_is_frozen_while_the_event_is_disabled(void **state)
{
	take_counter(BOX, 3);
	assert_scaled(disable_freeze_and_enable());
	assert_int_equal(conflicts(), 1);
	assert_int_equal(log_count("the box is frozen"), 1);
}

static void freeze_that_serves_nobody_is_released(void **state)
{
	int fd = disable_freeze_and_enable();

	assert_within(running_percent(fd), 100, 0);
	assert_within(scaled_rate(fd), RATE, 1);
	assert_int_equal(conflicts(), 0);
}

static void box_falls_silent_and_answers_again(void **state)
{
	int fd = open_flow(BOX, PMU, COUNTER_0_ONLY, RATE);

	sleep_ms(1500);
	lab_fault(BOX, LAB_FAULTING);
	sleep_ms(1000);
	lab_fault(BOX, LAB_HEALTHY);
	sleep_ms(2500);
	assert_scaled(fd);
	assert_within(running_percent(fd), 60, 5);
	assert_int_equal(conflicts(), 0);
}

static void check_group_loses_as_one(struct perf_event_attr attr, int first_member)
{
	struct {
		uint64_t members, enabled, running, counts[3];
	} group;
	int leader;

	attr.read_format |= PERF_FORMAT_GROUP;
	leader = event_open_attr(&attr, -1, pmu_cpu(PMU, 1), -1);
	for (int i = first_member; i < 2; i++)
		assert_true(event_try(1, leader, PMU "/config=%#x/", PLAIN(i)) >= 0);
	for (int i = 0; i < 2; i++)
		lab_inject_steady(BOX, LAB_EVENT(PLAIN(i)), RATE);
	sleep_ms(1500);
	take_counter(BOX, lab_find_counter(BOX, PLAIN(1)));
	sleep_ms(1500);

	assert_int_equal(read(leader, &group, sizeof(group)), sizeof(group) - 8 * first_member);
	assert_within(100.0 * group.running / group.enabled, 67, 5);
	for (int i = 1; i <= 2; i++)
		assert_within(1e9 * group.counts[group.members - i] / group.running, RATE, 5);
}

static void group_drops_the_interval_as_one(void **state)
{
	check_group_loses_as_one(event_attr(PMU "/config=%#x/", PLAIN(0)), 1);
}

static void software_leader_shows_the_loss_of_its_group(void **state)
{
	struct perf_event_attr attr = event_attr(PMU "/config=%d/", PERF_COUNT_SW_CPU_CLOCK);

	attr.type = PERF_TYPE_SOFTWARE;
	check_group_loses_as_one(attr, 0);
}

static void event_waits_until_the_tool_is_done(void **state)
{
	int fd = open_flow(BOX, PMU, PLAIN(0), RATE);

	sleep_ms(1500);
	for (int i = 0; i < 4; i++)
		take_counter(BOX, i);
	sleep_ms(2000);
	/* Being put back by perf does not make it a new open. */
	event_disable(fd);
	event_enable(fd);
	sleep_ms(200);
	for (int i = 0; i < 4; i++)
		assert_int_equal(lab_peek(BOX, LAB_CONTROL, i), THEIRS);
	assert_int_equal(log_count("enabled, and not by perf"), 1);

	lab_poke(BOX, LAB_CONTROL, 2, 0);
	sleep_ms(1500);
	assert_int_equal(lab_find_counter(BOX, PLAIN(0)), 2);
	assert_scaled(fd);
}

static void new_open_takes_a_counter_only_if_it_must(void **state)
{
	int fd;

	for (int i = 0; i < 3; i++)
		take_counter(BOX, i);
	open_config(1, PMU, PLAIN(0));
	assert_int_equal(lab_find_counter(BOX, PLAIN(0)), 3);
	assert_int_equal(conflicts(), 0);

	fd = open_config(1, PMU, PLAIN(1));
	lab_inject(BOX, LAB_EVENT(PLAIN(1)), 8);
	assert_whole(fd, 8);
	sleep_ms(20);
	assert_int_equal(conflicts(), 1);
	assert_int_equal(log_count("a new event took a counter"), 1);
}

static void new_open_thaws_a_box_that_was_left_frozen(void **state)
{
	int fd;

	lab_freeze(BOX, true);
	fd = open_config(1, PMU, PLAIN(0));
	lab_inject(BOX, LAB_EVENT(PLAIN(0)), 8);
	assert_whole(fd, 8);
	sleep_ms(20);
	assert_int_equal(log_count("thawed the box"), 1);
}

static void one_read_of_all_ones_loses_nothing(void **state)
{
	static const enum lab_register registers[] = {
		LAB_COUNTER, LAB_CONTROL, LAB_BOX_CONTROL
	};

	for_each_sample() {
		uint64_t before = pmu_number(sample->pmu, "stats/bad_reads");
		uint64_t clashes = pmu_number(sample->pmu, "stats/conflicts");
		int fd = open_config(1, sample->pmu, sample->config);

		for (size_t i = 0; i < ARRAY_SIZE(registers); i++) {
			sleep_ms(150);
			lab_inject(sample->box, LAB_EVENT(sample->config), 100);
			lab_bad_reads(sample->box, registers[i], 1);
			assert_whole(fd, 100 * (i + 1));
		}
		assert_int_equal(pmu_number(sample->pmu, "stats/bad_reads"),
				 before + 3);
		assert_int_equal(pmu_number(sample->pmu, "stats/conflicts"),
				 clashes);
	}
}

static void counter_reads_all_ones_for_a_while(void **state)
{
	int fd = open_flow(BOX, PMU, PLAIN(0), RATE);

	sleep_ms(1500);
	lab_bad_reads(BOX, LAB_COUNTER, 6);
	sleep_ms(3500);
	assert_scaled(fd);
	assert_int_equal(bad_reads(), 2);
	assert_int_equal(conflicts(), 0);
}

static void client_global_control_is_shared_and_watched(void **state)
{
	const struct lab_box box = LAB_BOX("cbox", 0, 0);
	const uint64_t enable = 1 << 29;
	int first = open_config(0, "uncore_arb", 0x181);
	int fd = open_flow(box, "uncore_cbox_0", 0x8f34, RATE);

	close(first);
	sleep_ms(1500);
	assert_within(scaled_rate(fd), RATE, 1);
	assert_within(running_percent(fd), 100, 0);

	lab_poke(box, LAB_GLOBAL_CONTROL, 0, 0);
	sleep_ms(2500);
	assert_scaled(fd);
	assert_int_equal(log_count("cleared the global control"), 1);

	close(fd);
	assert_int_equal(lab_peek(box, LAB_GLOBAL_CONTROL, 0) & enable, 0);
}

/* The owner of a claim programs its counters, but not the global control. */
static void client_global_control_stays_open_under_a_claim(void **state)
{
	const uint64_t enable = 1 << 29;
	int fd = open_config(0, "uncore_arb", 0x181);
	int claim = claim_hold("uncore_cbox_1", EVERY_CPU, 0, NULL);

	close(fd);
	assert_true(lab_peek(LAB_BOX("cbox", 0, 0), LAB_GLOBAL_CONTROL, 0) & enable);
	/* Its last counter is one that only box 0 has. */
	close(claim);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		tool_test(counter_is_taken_over),
		tool_test(only_the_control_is_rewritten),
		tool_test(control_is_rewritten_just_before_the_stop),
		tool_test(counter_is_zeroed),
		tool_test(counter_is_zeroed_again_and_again),
		tool_test(next_read_shows_no_foreign_count),
		tool_test(verify_0_reads_only_the_counter),
		tool_test(events_recover_once_the_tool_has_exited),
		tool_test(box_is_frozen_for_a_while),
		tool_test(box_is_reset),
		tool_test(filter_is_rewritten),
		tool_test(filter_is_left_behind_by_a_tool_that_is_gone),
		tool_test(filter_is_taken_along_with_the_counter),
		tool_test(box_is_frozen_while_the_event_is_disabled),
		tool_test(freeze_that_serves_nobody_is_released),
		tool_test(box_falls_silent_and_answers_again),
		tool_test(group_drops_the_interval_as_one),
		tool_test(software_leader_shows_the_loss_of_its_group),
		tool_test(event_waits_until_the_tool_is_done),
		tool_test(new_open_takes_a_counter_only_if_it_must),
		tool_test(new_open_thaws_a_box_that_was_left_frozen),
		tool_test(one_read_of_all_ones_loses_nothing),
		tool_test(counter_reads_all_ones_for_a_while),
		guest_test(client_global_control_is_shared_and_watched),
		guest_test(client_global_control_stays_open_under_a_claim),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
