// SPDX-License-Identifier: GPL-2.0
/*
 * exclude_guest on Intel.  The lab has no VMX, so a test module passes the tracepoints
 * of the real kvm.ko, and what the test does between them stands for the guest.
 *
 * lab-all: --machine spr,small --driver none --kernel {5.10|6.1|6.12|newest}
 */
#include "core.h"
#include "engine.h"

#define FIRE "/sys/module/vmx_stand_in/parameters/fire"
#define STOCK "\"$cache\"/kernel-*/lib/modules/$(uname -r)/kernel"

static void load_kvm(void)
{
	shell(". /lab/settings; for name in virt/lib/irqbypass arch/x86/kvm/kvm; do %s; done",
	      "set -- " STOCK "/$name.ko*; insmod \"$1\" || exit");
}

static void unload_kvm(void)
{
	module_unload("kvm");
	module_unload("irqbypass");
}

static void enter(void)
{
	file_write(FIRE, "kvm_entry");
}

static void leave(void)
{
	file_write(FIRE, "kvm_exit");
}

static void run_guest(unsigned int events)
{
	enter();
	happen(CONFIG_A, events);
	spin(5000000);
	leave();
}

static void guest_is_left_out(void **state)
{
	int host = core_open_for_host(core_attr(EVENT_A));
	int fixed = core_open_for_host(core_attr("fixed_instructions"));
	int all = core_open_on(CORE_CPU, core_attr(EVENT_A), -1);

	for (int round = 0; round < 3; round++) {
		happen(CONFIG_A, 2);
		spin(5000000);
		run_guest(10);
	}
	assert_whole(host, 6);
	assert_whole(all, 36);
	assert_within(event_count(fixed), 30000000, 1);
	assert_int_equal(pmu_number("pmubox_core", "stats/conflicts"), 0);
}

static void either_module_may_come_first(void **state)
{
	module_unload("pmubox_core");
	run_guest(1);
	module_load("pmubox_core");
	guest_is_left_out(state);
	unload_kvm();
	load_kvm();
	close_events();
	guest_is_left_out(state);
}

static void overflow_in_the_guest_lets_nothing_in(void **state)
{
	int host = core_open_for_host(core_attr(EVENT_A ",period=4"));
	int all = core_open_on(CORE_CPU, core_attr(EVENT_A ",period=10"), -1);

	ring_attach(host);
	happen(CONFIG_A, 2);
	run_guest(35);
	assert_int_equal(ring_drain(), 0);
	happen(CONFIG_A, 2);
	assert_int_equal(ring_drain(), 1);
	assert_whole(host, 4);
	assert_whole(all, 39);
}

static void other_events_cost_a_guest_no_write(void **state)
{
	uint64_t writes;

	core_open_on(CORE_CPU, core_attr(EVENT_A), -1);
	writes = lab_core_writes(CORE_CPU);
	run_guest(1);
	assert_int_equal(lab_core_writes(CORE_CPU), writes);
}

static void fail_and_retry(void)
{
	enter();
	run_guest(1);
}

static void reenter_by_the_fast_path(void)
{
	run_guest(1);
	leave();
}

static void unpaired_tracepoint_shows_as_lost_time(void **state)
{
	void (*const mishaps[])(void) = { enter, fail_and_retry, reenter_by_the_fast_path };

	for (size_t i = 0; i < ARRAY_SIZE(mishaps); i++) {
		int host = core_open_for_host(core_attr(EVENT_A));
		int all = core_open_on(CORE_CPU, core_attr(EVENT_B), -1);
		struct event_reading reading;

		happen(CONFIG_A, 20);
		mishaps[i]();
		happen(CONFIG_B, 5);
		sleep_ms(1000);
		event_read(host);
		happen(CONFIG_A, 3);
		run_guest(10);
		sleep_ms(1000);
		reading = event_read(host);
		assert_int_equal(reading.count, 3);
		assert_within((double)reading.running / reading.enabled, 0.5, 5);
		assert_whole(all, 5);
		close_events();
	}
	assert_contains(log_text(), "started or stopped unannounced");
}

static void exit_hides_no_other_tools_stop(void **state)
{
	int fd = core_open_for_host(core_attr(EVENT_A));

	happen(CONFIG_A, 5);
	lab_core_poke(CORE_CPU, MSR_GLOBAL_CONTROL, 0);
	run_guest(1);
	assert_int_equal(event_count(fd), 0);
	assert_int_equal(pmu_number("pmubox_core", "stats/conflicts"), 1);
}

static int load(void **state)
{
	load_kvm();
	module_load("vmx_stand_in");
	return 0;
}

static int unload(void **state)
{
	module_unload("vmx_stand_in");
	unload_kvm();
	return 0;
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		core_test(guest_is_left_out),
		core_test(either_module_may_come_first),
		core_test(overflow_in_the_guest_lets_nothing_in),
		core_test(other_events_cost_a_guest_no_write),
		core_test(unpaired_tracepoint_shows_as_lost_time),
		core_test(exit_hides_no_other_tools_stop),
	};

	return cmocka_run_group_tests(tests, load, unload);
}
