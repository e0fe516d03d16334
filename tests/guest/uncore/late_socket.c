// SPDX-License-Identifier: GPL-2.0
/*
 * The driver loads before the second socket has ever run.
 *
 * lab: --append maxcpus=2 --machine spr,small --kernel newest
 * lab-all: --append maxcpus=2 --machine spr,small --kernel debug
 * lab-all: --append maxcpus=2 --machine {gnr,srf,small|icx} --kernel @ends
 */
#include "counters.h"

static void count_on_socket(int socket)
{
	struct lab_box_info info;
	unsigned int units = 0;

	for_each_box(&info)
		if (info.socket == socket && !info.box)
			assert_box_counts(&info, 100 + units++);
	assert_true(units >= 8);
}

static void socket_counts_once_it_runs(void **state)
{
	struct perf_event_attr attr;

	use_driver("pmubox");
	assert_string_equal(file_read("/sys/devices/system/cpu/online"), "0-1");
	count_on_socket(0);
	/* Socket 0 must not answer for it. */
	attr = event_attr("uncore_cha_0/event=%d/", PLAIN_CODE);
	assert_int_equal(event_open_attr(&attr, -1, 2, -1), -ENODEV);
	cpu_set_online(2, true);
	cpu_set_online(3, true);

	/* That kernel numbers a socket only when its first CPU starts. */
	if (linux_up_to("6.1")) {
		assert_contains(log_text(), "bring every socket online and reload");
		use_driver("pmubox");
	}
	count_on_socket(1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(socket_counts_once_it_runs),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
