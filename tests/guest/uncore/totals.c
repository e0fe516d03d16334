// SPDX-License-Identifier: GPL-2.0
/*
 * Socket PMUs, and how they get on with the box PMUs.
 *
 * lab: --kernel 6.1
 * lab-all: --kernel @ends
 * lab-all: --kernel debug --machine spr,small
 * lab-all: --kernel @kernels
 */
#include "engine.h"

static void total_equals_the_sum_of_the_boxes(void **state)
{
	for_each_sample() {
		const struct lab_event event = LAB_EVENT(sample->config);
		const char *unit = sample->box.unit;
		int boxes = lab_count_boxes(LAB_BOX(unit, 1, LAB_ALL));
		int near = open_config(0, text("socket_%s", unit), event.config);
		int far = open_config(1, text("socket_%s", unit), event.config);
		uint64_t sum = 0;
		int fds[64];

		for (int i = 0; i < boxes; i++)
			fds[i] = open_config(1, text("uncore_%s_%d", unit, i),
					     event.config);
		for (int i = 0; i < boxes; i++)
			lab_inject_at(LAB_BOX(unit, 1, i), event, 1000003 * (i + 1),
				      1000000000);
		lab_wait();

		for (int i = 0; i < boxes; i++)
			sum += event_count(fds[i]);
		assert_int_equal(sum, 1000003ULL * boxes * (boxes + 1) / 2);
		assert_whole(far, sum);
		assert_whole(near, 0);
	}
}

static void totals_are_multiplexed(void **state)
{
	const struct lab_box all = IMC(0, LAB_ALL);
	int fds[8];

	for (int i = 0; i < 8; i++)
		fds[i] = open_flow(all, "socket_imc", PLAIN(i), RATE * (i + 1));
	sleep_ms(500);
	for (int i = 0; i < 8; i++)
		assert_within(scaled_rate(fds[i]),
			      lab_count_boxes(all) * RATE * (i + 1), 3);
	assert_int_equal(pmu_number("socket_imc", "stats/starved"), 0);
}

static void check_starvation(const char *first, const char *late)
{
	uint64_t before = pmu_number(late, "stats/starved");
	int holders[4], fd;

	for (int i = 0; i < 4; i++)
		holders[i] = open_pinned(0, first, PLAIN(i));
	fd = open_config(0, late, PLAIN(4));
	sleep_ms(100);
	lab_inject(CHA(0, 1), LAB_EVENT(PLAIN(4)), 1000);
	assert_int_equal(event_read(fd).running, 0);
	assert_int_equal(event_count(fd), 0);
	assert_int_equal(pmu_number(late, "stats/starved"), before + 1);
	assert_int_equal(log_count(text("pinned events of \"totals\" (pid %d)", getpid())), 1);
	/* All or nothing: it has left nothing on the boxes that had room. */
	assert_int_equal(lab_find_counter(CHA(0, 0), PLAIN(4)), -1);

	close(holders[2]);
	sleep_ms(100);
	lab_inject(CHA(0, 1), LAB_EVENT(PLAIN(4)), 66);
	assert_int_equal(event_count(fd), 66);
	assert_within(running_percent(holders[0]), 100, 0);
}

static void total_waits_for_pinned_box_events(void **state)
{
	check_starvation("uncore_cha_1", "socket_cha");
}

static void box_event_waits_for_pinned_totals(void **state)
{
	check_starvation("socket_cha", "uncore_cha_1");
}

static void group_starves_where_each_member_would_fit(void **state)
{
	struct perf_event_attr attr = event_attr("socket_m2m/event=0x60/");
	int leader;

	for (int i = 0; i < 3; i++)
		open_pinned(0, "uncore_m2m_1", PLAIN(i));
	attr.disabled = 1;
	leader = event_open_attr(&attr, -1, 0, -1);
	assert_true(event_try(0, leader, "socket_m2m/event=0x61/") >= 0);
	event_enable(leader);
	sleep_ms(50);
	assert_int_equal(event_read(leader).running, 0);
	assert_int_equal(pmu_number("socket_m2m", "stats/starved"), 1);
}

static int healthy_again(void **state)
{
	guest_teardown(state);
	use_driver("pmubox");
	return 0;
}

static void total_is_refused_over_a_box_that_faults(void **state)
{
	use_driver("none");
	lab_fault(CHA(1, 1), LAB_FAULTING);
	lab_fault(IMC(1, 1), LAB_DEAD);
	use_driver("pmubox");

	assert_int_equal(log_count("uncore_cha_1, die 1: skipped"), 1);
	assert_string_equal(file_read(PMU_DIR "/uncore_cha_1/cpumask"), "0");
	assert_int_equal(event_try(1, -1, "socket_cha/event=0x50/"), -ENODEV);
	assert_contains(log_text(), "uncore_cha_1 cannot count on die 1");
	assert_true(event_try(0, -1, "socket_cha/event=0x50/") >= 0);

	/* A channel that is disabled carries no traffic, and is not missed. */
	assert_true(event_try(1, -1, "socket_imc/memory_read_bytes/") >= 0);
}

static void total_is_not_whole_when_a_box_dies(void **state)
{
	const struct lab_box all = CHA(0, LAB_ALL);
	int fd = open_flow(all, "socket_cha", PLAIN(0), RATE);

	sleep_ms(2050);
	lab_fault(CHA(0, 1), LAB_FAULTING);
	sleep_ms(2000);
	assert_within(running_percent(fd), 50, 10);
	assert_within(scaled_rate(fd), lab_count_boxes(all) * RATE, 1);
	assert_true(pmu_number("socket_cha", "stats/bad_reads"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(total_equals_the_sum_of_the_boxes),
		guest_test(totals_are_multiplexed),
		guest_test(total_waits_for_pinned_box_events),
		guest_test(box_event_waits_for_pinned_totals),
		guest_test(group_starves_where_each_member_would_fit),
		guest_test(total_is_not_whole_when_a_box_dies),
		cmocka_unit_test_teardown(total_is_refused_over_a_box_that_faults,
					  healthy_again),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
