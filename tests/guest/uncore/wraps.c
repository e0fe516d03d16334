// SPDX-License-Identifier: GPL-2.0
/*
 * Counters wrap and carry with nobody reading them.
 *
 * lab: --kernel 6.1 -- !skx*
 * lab-all: --kernel debug --machine spr,small -- !s*
 * lab-all: --kernel rt -- realtime*
 * lab: --machine skx -- skx*
 * lab-all: --kernel @kernels -- !skx*
 */
#include <sched.h>

#include "engine.h"

static int wide_counters_again(void **state)
{
	guest_teardown(state);
	use_driver("pmubox");
	return 0;
}

#define narrow_test(function) \
	cmocka_unit_test_teardown(function, wide_counters_again)

static void use_32_bit_counters(void)
{
	use_driver("none");
	lab_option("width=32");
	use_driver("pmubox");
}

static void three_wraps_of_32_bits(void **state)
{
	const uint64_t amount = (3ULL << 32) + 12345;
	int fds[3];

	use_32_bit_counters();
	for_each_sample() {
		fds[sample - sample_boxes] =
			open_config(1, sample->pmu, sample->config);
		lab_inject_at(sample->box, LAB_EVENT(sample->config), amount,
			      6000000000);
	}
	/* The timer must start again on the new owner. */
	cpu_set_online(2, false);
	lab_wait();
	cpu_set_online(2, true);
	for (int i = 0; i < 3; i++)
		assert_int_equal(event_count(fds[i]), amount);
	assert_int_equal(log_count("pmubox: perf:"), 0);
}

/* On PREEMPT_RT an ordinary timer would wait for this task. */
static void realtime_task_does_not_hold_the_poll_back(void **state)
{
	const struct sched_param highest = { 99 }, none = { 0 };
	uint64_t reads;

	use_32_bit_counters();
	open_config(1, "uncore_cha_1", PLAIN(0));
	cpu_pin(pmu_cpu("uncore_cha_1", 1));
	assert_return_code(sched_setscheduler(0, SCHED_FIFO, &highest), errno);
	reads = lab_meter(CHA(1, 1), LAB_READS);
	for (uint64_t end = now_ns() + 40000000; now_ns() < end;)
		;
	reads = lab_meter(CHA(1, 1), LAB_READS) - reads;
	assert_return_code(sched_setscheduler(0, SCHED_OTHER, &none), errno);
	cpu_pin(-1);
	/* These counters are polled every 8 ms. */
	assert_true(reads >= 4);
}

/* As in a long SMI.  The counter goes round twice. */
static void late_poll_drops_the_interval(void **state)
{
	const uint64_t rate = 100000000000;
	int fd;

	use_32_bit_counters();
	fd = open_flow(CHA(1, 1), "uncore_cha_1", PLAIN(0), rate);
	cpu_pin(pmu_cpu("uncore_cha_1", 1));
	assert_int_equal(module_try_load("pmubox_misbehave", "fault=stall"), 0);
	cpu_pin(-1);
	module_unload("pmubox_misbehave");
	sleep_ms(200);

	assert_within(scaled_rate(fd), rate, 1);
	assert_true(running_percent(fd) < 95);
	assert_int_equal(log_count("the poll was so late"), 1);
}

/* A rotation clears one control and writes one. */
static void spr_long_run_raises_no_false_alarm(void **state)
{
	const uint64_t rate = 1000000000;
	const struct lab_box box = CHA(0, 1);
	uint64_t writes, count = 0;
	int fds[5];

	use_32_bit_counters();
	file_write(PMU_DIR "/uncore_cha_1/perf_event_mux_interval_ms", "1");
	writes = lab_meter(box, LAB_WRITES);
	for (int i = 0; i < 5; i++)
		fds[i] = open_flow(box, "uncore_cha_1", PLAIN(i), rate);
	for (int second = 0; second < 101; second++) {
		sleep_ms(1000);
		event_count(fds[second % 5]);
	}

	assert_true(lab_meter(box, LAB_WRITES) - writes >= 2 * 100000);
	for (int i = 0; i < 5; i++) {
		assert_within(scaled_rate(fds[i]), rate, 1);
		count += event_count(fds[i]);
	}
	assert_true(count >> 32 >= 4 * 20);
	assert_int_equal(pmu_number("uncore_cha_1", "stats/conflicts"), 0);
	assert_int_equal(pmu_number("uncore_cha_1", "stats/bad_reads"), 0);
	assert_int_equal(log_count("pmubox: perf:"), 0);
}

static void skx_three_wraps_of_36_bits(void **state)
{
	const uint64_t amount = (3ULL << 36) + 999;
	int fd = event_open(1, "uncore_iio_free_running_1/bw_in_port0/");

	/* 16 GB/s, in units of four bytes. */
	lab_inject_at(LAB_BOX("iio_free_running", 1, 1), LAB_EVENT(0x20ff),
		      amount, 4000000000);
	lab_wait();
	assert_whole(fd, amount);
}

static void free_running_counter_starts_near_the_top(void **state)
{
	const struct lab_box box = LAB_BOX("iio_free_running", 0, 0);
	int fd;

	lab_poke(box, LAB_FREE_COUNTER, 0x20, (1ULL << 48) - 10);
	fd = event_open(0, "uncore_iio_free_running_0/bw_in_port0/");
	lab_inject(box, LAB_EVENT(0x20ff), 9);
	assert_whole(fd, 9);
	lab_inject(box, LAB_EVENT(0x20ff), 91);
	assert_whole(fd, 100);
}

static void carry_between_the_halves_of_a_read(void **state)
{
	const struct lab_box box = LAB_BOX("m2m", 0, 1);
	const struct lab_event event = LAB_EVENT(PLAIN(0));
	int fd = open_config(0, "uncore_m2m_1", PLAIN(0));

	/* Whichever half the driver reads first, and however often. */
	for (unsigned int reads = 1; reads <= 3; reads++) {
		lab_carry_mid_read(box, event, reads);
		event_count(fd);
		assert_whole(fd, lab_injected(box, event));
	}
	/* A torn value would have been noticed as an impossible step. */
	assert_int_equal(pmu_number("uncore_m2m_1", "stats/bad_reads"), 0);
	assert_int_equal(pmu_number("uncore_m2m_1", "stats/conflicts"), 0);
}

static void low_half_of_all_ones_is_a_count(void **state)
{
	const struct lab_box box = LAB_BOX("m2m", 0, 0);
	int fd = open_config(0, "uncore_m2m_0", PLAIN(0));

	lab_inject_at(box, LAB_EVENT(PLAIN(0)), UINT32_MAX, 10000000000);
	lab_wait();
	assert_int_equal((uint32_t)lab_peek(box, LAB_COUNTER, 0), UINT32_MAX);
	assert_whole(fd, UINT32_MAX);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		narrow_test(three_wraps_of_32_bits),
		narrow_test(realtime_task_does_not_hold_the_poll_back),
		narrow_test(late_poll_drops_the_interval),
		narrow_test(spr_long_run_raises_no_false_alarm),
		guest_test(skx_three_wraps_of_36_bits),
		guest_test(free_running_counter_starts_near_the_top),
		guest_test(carry_between_the_halves_of_a_read),
		guest_test(low_half_of_all_ones_is_a_count),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
