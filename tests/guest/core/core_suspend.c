// SPDX-License-Identifier: GPL-2.0
/*
 * Suspend to RAM, which loses the core PMU's registers, with events open.
 *
 * lab: --tmpfs --kernel newest
 * lab-all: --tmpfs --kernel @kernels
 * lab-all: --tmpfs --kernel debug --machine spr,small
 * lab-all: --tmpfs --machine ryzen --driver none --kernel newest
 * lab-all: --tmpfs --machine {ryzen|ryzen,perfmon-v2=0|mtl,core-kinds=PPPE} --driver none
 */
#include "core.h"

static void counts_and_periods_survive_suspend(void **state)
{
	struct perf_event_attr for_host = core_attr(EVENT_A);
	int sampled, task, fixed, other, host;

	/* The boot CPU is the one that keeps its events. */
	cpu_pin(0);
	sampled = core_open_on(0, core_attr(EVENT_A ",period=100"), -1);
	fixed = core_open_on(0, core_attr("arch_instructions"), -1);
	for_host.exclude_guest = 1;
	host = core_open_on(0, for_host, -1);
	other = core_open_on(2, core_attr(EVENT_A), -1);
	task = core_open(-1, EVENT_A);
	ring_attach(sampled);
	lab_core_inject(LAB_ALL, CONFIG_A, 60);
	spin(5000000);

	suspend_to_ram();

	lab_core_inject(0, CONFIG_A, 39);
	assert_int_equal(ring_drain(), 0);
	lab_core_inject(0, CONFIG_A, 1);
	assert_int_equal(ring_drain(), 1);
	spin(5000000);

	assert_int_equal(event_count(sampled), 100);
	assert_int_equal(event_count(host), 100);
	assert_int_equal(event_count(task), 100);
	assert_within(event_count(fixed), 20000000, 1);
	assert_int_equal(event_count(other), 60);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		core_test(counts_and_periods_survive_suspend),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
