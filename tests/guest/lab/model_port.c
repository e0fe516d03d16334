// SPDX-License-Identifier: GPL-2.0
/*
 * The model's traffic, strictness and faults, seen through raw MSRs and through
 * the in-tree driver.
 *
 * lab: --driver in-tree --kernel newest
 * lab-all: --driver in-tree --kernel @stock
 */
#include <fcntl.h>

#include "guest.h"

#define CHA LAB_BOX("cha", 1, 5)
#define CHA_CPU 2
#define CHA_BOX_CONTROL 0x2050
#define CHA_CONTROL 0x2052
#define CHA_COUNTER 0x2058
#define CHA_FILTER 0x205e

#define EVENT LAB_EVENT(0x0170)

static int open_event(void)
{
	return event_open(1, "uncore_cha_5/event=0x70,umask=1/");
}

static bool msr_faults(uint32_t msr)
{
	uint64_t value;
	bool faulted;
	int fd;

	module_load("msr");
	fd = open(text("/dev/cpu/%d/msr", CHA_CPU), O_RDONLY);
	assert_return_code(fd, errno);
	faulted = pread(fd, &value, sizeof(value), msr) < 0;
	close(fd);
	return faulted;
}

static void only_the_programmed_event_counts(void **state)
{
	int fd = open_event();

	lab_inject(CHA, LAB_EVENT(0x0171), 1);
	lab_inject(CHA, LAB_EVENT(0x0270), 2);
	lab_inject(CHA, LAB_EVENT(0x100000170), 4);
	lab_inject(LAB_BOX("cha", 0, 5), EVENT, 8);
	lab_inject(LAB_BOX("cha", 1, 4), EVENT, 16);
	lab_inject(LAB_BOX("iio", 1, 5), EVENT, 32);
	lab_inject(CHA, EVENT, 64);
	assert_int_equal(event_count(fd), 64);
	assert_int_equal(lab_injected(LAB_BOX("cha", LAB_ALL, LAB_ALL), EVENT),
			 8 + 16 + 64);
}

static void filter_applies_only_when_enabled(void **state)
{
	int all = open_event();
	int one = event_open(1, "uncore_cha_5/config=0x10170,filter_tid=7/");

	lab_inject(CHA, LAB_FILTERED(0x0170, 7), 100);
	lab_inject(CHA, LAB_FILTERED(0x0170, 8), 20);
	assert_int_equal(event_count(all), 120);
	assert_int_equal(event_count(one), 100);
	assert_int_equal(lab_address(CHA, LAB_FILTER, 0), CHA_FILTER);
}

static void flows_keep_their_rate_and_amount(void **state)
{
	int fd = open_event();
	uint64_t start = now_ns();

	lab_inject_at(CHA, EVENT, 5000000001, 1000000000);
	lab_wait();
	assert_true(now_ns() - start > 4990000000);
	assert_int_equal(event_count(fd), 5000000001);

	event_reset(fd);
	start = now_ns();
	lab_inject_steady(CHA, EVENT, 1000000);
	sleep_ms(2000);
	lab_stop(CHA, EVENT);
	assert_within(event_count(fd), (now_ns() - start) / 1000, 5);
	sleep_ms(100);
	assert_int_equal(5000000001 + event_count(fd),
			 lab_injected(CHA, EVENT));
}

static void clocks_tick_until_switched_off(void **state)
{
	int fd = event_open(1, "uncore_cha_5/event=1/");
	struct event_reading reading;

	sleep_ms(1000);
	reading = event_read(fd);
	assert_true(reading.count < reading.running / 10);
	close(fd);

	lab_option("idle-clocks=0");
	fd = event_open(1, "uncore_cha_5/event=1/");
	sleep_ms(1000);
	reading = event_read(fd);
	assert_within(reading.count, 2 * reading.running, 1);

	lab_clocks(false);
	event_reset(fd);
	sleep_ms(100);
	assert_int_equal(event_count(fd), 0);
}

static void stores_become_traffic_on_their_socket(void **state)
{
	const size_t bytes = 8 << 20;
	int near = event_open(1, "uncore_imc_0/event=5,umask=0xf0/");
	int far = event_open(0, "uncore_imc_0/event=5,umask=0xf0/");
	char *memory = malloc(bytes);

	assert_non_null(memory);
	cpu_pin(CHA_CPU);
	explicit_bzero(memory, bytes);
	assert_int_equal(event_count(near), 0);

	lab_real_traffic(true);
	explicit_bzero(memory, bytes);
	lab_real_traffic(false);
	cpu_pin(-1);
	assert_within(event_count(near), bytes / 64 / 8, 5);
	assert_true(event_count(far) < event_count(near) / 10);
	free(memory);
}

static void counter_wraps_at_its_width(void **state)
{
	msr_write(CHA_CPU, CHA_CONTROL, 0x0170);
	lab_poke(CHA, LAB_COUNTER, 0, (1ULL << 48) - 1);
	lab_inject(CHA, EVENT, 3);
	assert_int_equal(msr_read(CHA_CPU, CHA_COUNTER), 2);

	lab_option("width=32");
	lab_inject(CHA, EVENT, 1ULL << 32 | 1);
	assert_int_equal(msr_read(CHA_CPU, CHA_COUNTER), 3);
	assert_int_equal(lab_table_read(1, 0, LAB_TABLE_STRIDE) >> 16 & 0xff,
			 32);
	lab_reset_box(CHA);
}

static void freeze_and_reset_act_on_the_box(void **state)
{
	msr_write(CHA_CPU, CHA_BOX_CONTROL, 0x300);
	msr_write(CHA_CPU, CHA_CONTROL + 2, 0x0170);
	assert_int_equal(lab_find_counter(CHA, 0x0170), 2);

	lab_freeze(CHA, true);
	assert_int_equal(msr_read(CHA_CPU, CHA_BOX_CONTROL), 1);
	lab_inject(CHA, EVENT, 1);
	lab_freeze(CHA, false);
	lab_poke(CHA, LAB_GLOBAL_CONTROL, 0, 1);
	lab_inject(CHA, EVENT, 2);
	lab_poke(CHA, LAB_GLOBAL_CONTROL, 0, 0);
	lab_inject(CHA, EVENT, 4);
	assert_int_equal(msr_read(CHA_CPU, CHA_COUNTER + 2), 4);

	lab_lose_registers();
	assert_int_equal(msr_read(CHA_CPU, CHA_COUNTER + 2), 0);
	assert_int_equal(lab_find_counter(CHA, 0x0170), -1);
}

static void mistakes_draw_complaints(void **state)
{
	uint64_t before = lab_meter(LAB_EVERY_BOX, LAB_COMPLAINTS);

	lab_allow_complaints(true);
	msr_write(CHA_CPU, CHA_CONTROL, 1 << 19);
	assert_contains(lab_last_complaint(), "reserved bits");

	msr_write(CHA_CPU, CHA_CONTROL + 1, 0x36);
	assert_contains(lab_last_complaint(), "cannot count that event");
	assert_int_equal(lab_find_counter(CHA, 0x36), -1);

	assert_true(msr_faults(CHA_BOX_CONTROL + 7));
	assert_contains(lab_last_complaint(), "does not exist");
	assert_int_equal(lab_meter(LAB_EVERY_BOX, LAB_COMPLAINTS), before + 3);
	lab_reset_box(CHA);
}

static void faults_reach_the_guest(void **state)
{
	lab_poke(CHA, LAB_COUNTER, 0, 5);
	lab_bad_reads(CHA, LAB_COUNTER, 1);
	assert_int_equal(msr_read(CHA_CPU, CHA_COUNTER), UINT64_MAX);
	assert_int_equal(msr_read(CHA_CPU, CHA_COUNTER), 5);

	lab_fault(CHA, LAB_DEAD);
	msr_write(CHA_CPU, CHA_COUNTER, 6);
	assert_int_equal(msr_read(CHA_CPU, CHA_COUNTER), UINT64_MAX);
	lab_fault(CHA, LAB_FAULTING);
	assert_true(msr_faults(CHA_COUNTER));

	lab_reset();
	assert_int_equal(msr_read(CHA_CPU, CHA_COUNTER), 5);
}

static void meters_count_the_guests_accesses(void **state)
{
	uint64_t reads = lab_meter(CHA, LAB_READS);
	uint64_t writes = lab_meter(LAB_EVERY_BOX, LAB_WRITES);

	msr_read(CHA_CPU, CHA_COUNTER);
	msr_read(0, CHA_COUNTER);
	msr_write(CHA_CPU, CHA_COUNTER, 0);
	lab_poke(CHA, LAB_COUNTER, 0, lab_peek(CHA, LAB_COUNTER, 0));
	assert_int_equal(lab_meter(CHA, LAB_READS), reads + 1);
	assert_int_equal(lab_meter(LAB_EVERY_BOX, LAB_WRITES), writes + 1);
}

static void driver_follows_a_rewritten_table(void **state)
{
	struct lab_box channel = LAB_BOX("imc", 0, 2);
	int fd;

	lab_fault(LAB_BOX("mdf", LAB_ALL, 7), LAB_UNLISTED);
	lab_fault(channel, LAB_WRONG_ADDRESS);
	use_driver("in-tree");
	assert_int_equal(pmu_count("uncore_mdf_*"), 7);

	fd = event_open(0, "uncore_imc_2/event=0x70,umask=1/");
	lab_inject(channel, EVENT, 100);
	assert_int_equal(event_count(fd), 0);

	close(fd);
	lab_reset();
	use_driver("in-tree");
	assert_int_equal(pmu_count("uncore_mdf_*"), 8);
}

static void labctl_reaches_the_model(void **state)
{
	int fd = open_event();

	shell("labctl inject cha:1:5 0x170 42");
	assert_int_equal(event_count(fd), 42);
	assert_string_equal(shell("labctl injected cha 0x170"), "42");
	assert_string_equal(shell("labctl address cha:1:5 filter"), "0x205e");
	assert_contains(shell_try("labctl freeze cha:2:0").output,
			"no such box");
}

static uint64_t count_in_10_ms(const char *terms)
{
	int fd = event_open(1, "uncore_cha_5/event=0x70,%s/", terms);
	uint64_t count;

	sleep_ms(10);
	count = event_count(fd);
	close(fd);
	return count;
}

static void inverted_threshold_counts_cycles(void **state)
{
	lab_option("idle-clocks=0");
	assert_within(count_in_10_ms("inv=1,thresh=16"),
		      lab_fact(1, LAB_ALL, LAB_UNCORE_HZ) / 100, 5);
	assert_int_equal(count_in_10_ms("inv=1,thresh=16,edge=1"), 0);
	assert_int_equal(count_in_10_ms("thresh=16"), 0);
	assert_int_equal(count_in_10_ms("inv=1"), 0);
	lab_option("no-invert");
	assert_int_equal(count_in_10_ms("inv=1,thresh=16"), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(only_the_programmed_event_counts),
		guest_test(filter_applies_only_when_enabled),
		guest_test(flows_keep_their_rate_and_amount),
		guest_test(clocks_tick_until_switched_off),
		guest_test(inverted_threshold_counts_cycles),
		guest_test(stores_become_traffic_on_their_socket),
		guest_test(counter_wraps_at_its_width),
		guest_test(freeze_and_reset_act_on_the_box),
		guest_test(mistakes_draw_complaints),
		guest_test(faults_reach_the_guest),
		guest_test(meters_count_the_guests_accesses),
		guest_test(driver_follows_a_rewritten_table),
		guest_test(labctl_reaches_the_model),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
