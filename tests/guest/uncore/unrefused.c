// SPDX-License-Identifier: GPL-2.0
/*
 * RHEL 8 ignores our refusal of intel_uncore, which then resets boxes before it
 * fails.  A copy of that module with another name gets as far on any kernel.
 *
 * lab-all: --kernel @ends --alone
 * lab-all: --kernel {5.10|6.1} --machine {skx|icx} --alone
 */
#include "engine.h"

#define AMOUNT 1000

static void load_renamed_driver(void)
{
	shell("sed 's/intel_uncore\\x00/intel_uncorX\\x00/g' $(modinfo -n intel_uncore) "
	      ">/tmp/other.ko && ! insmod /tmp/other.ko");
	assert_int_equal(log_count("refusing intel_uncore"), 0);
	assert_int_not_equal(log_count("duplicate filename"), 0);
}

static void it_costs_only_time_that_shows(void **state)
{
	static const char *const units[] = { "cha", "imc", "m2m", "upi", "iio" };
	int fds[ARRAY_SIZE(units)];

	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		fds[i] = open_config(0, text("socket_%s", units[i]), PLAIN(0));
		lab_inject(LAB_BOX(units[i], 0, 0), LAB_EVENT(PLAIN(0)), AMOUNT);
	}
	load_renamed_driver();

	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		struct lab_box box = LAB_BOX(units[i], 0, 0);
		struct event_reading now;

		lab_inject(box, LAB_EVENT(PLAIN(0)), AMOUNT);
		now = event_read(fds[i]);
		if (now.count > 2 * AMOUNT ||
		    (now.count < 2 * AMOUNT && now.running == now.enabled))
			fail_msg("%s counted %" PRIu64 " at 100%%", units[i], now.count);

		sleep_ms(200);
		now = event_read(fds[i]);
		lab_inject(box, LAB_EVENT(PLAIN(0)), 7);
		assert_int_equal(event_count(fds[i]), now.count + 7);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = { guest_test(it_costs_only_time_that_shows) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
