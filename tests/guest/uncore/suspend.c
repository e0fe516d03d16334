// SPDX-License-Identifier: GPL-2.0
/*
 * Suspend to RAM, which loses the registers, with events open.
 *
 * lab: --tmpfs --kernel 6.1
 * lab-all: --tmpfs --kernel debug --machine spr,small
 * lab-all: --tmpfs --kernel @kernels
 */
#include "engine.h"

static void inject_everywhere(uint64_t amount)
{
	for_each_sample()
		lab_inject(LAB_BOX(sample->box.unit, LAB_ALL, 1),
			   LAB_EVENT(sample->config), amount);
	lab_inject(LAB_BOX("iio_free_running", 0, 0), LAB_EVENT(0x20ff), amount);
	lab_inject(CHA(0, 0), LAB_FILTERED(PLAIN(1), 7), amount);
}

static void totals_stay_exact_across_suspend(void **state)
{
	int near[] = {
		open_config(0, "uncore_cha_1", PLAIN(0)),
		open_config(0, "uncore_imc_1", CAS_READ),
		open_config(0, "uncore_m2m_1", PLAIN(0)),
		open_config(0, "socket_imc", CAS_READ),
		open_config(0, "uncore_iio_free_running_0", 0x20ff),
		event_open(0, "uncore_cha_0/config=%#x,tid_en=1,filter_tid=7/",
			   PLAIN(1)),
	};
	int far = open_config(1, "uncore_imc_1", CAS_READ), again;
	struct event_reading before, after;

	inject_everywhere(1000);
	suspend_to_ram();
	again = open_config(1, "uncore_imc_1", CAS_READ);
	before = event_read(far);
	sleep_ms(1500);
	inject_everywhere(234);

	for (size_t i = 0; i < ARRAY_SIZE(near); i++)
		assert_int_equal(event_count(near[i]), 1234);
	assert_int_equal(pmu_number("socket_cha", "stats/conflicts"), 0);

	/* Suspend takes the other socket offline, and the times of its events show that. */
	after = event_read(far);
	assert_int_equal(after.count, 1000);
	assert_int_equal(after.running, before.running);
	assert_true(after.enabled - before.enabled >= 1500000000);
	assert_int_equal(log_count("die 1 went offline"), 1);
	assert_whole(again, 234);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(totals_stay_exact_across_suspend),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
