// SPDX-License-Identifier: GPL-2.0
/*
 * Who has the core counters, who may ask for them, and the module's lifetime.
 *
 * lab: --kernel @ends
 * lab-all: --kernel backports --machine spr,small
 * lab-all: --kernel @kernels
 * lab-all: --machine skx,no-full-width
 * lab-all: --machine spr,small --kernel debug
 */
#include <grp.h>

#include "core.h"

#define WATCHDOG "/proc/sys/kernel/nmi_watchdog"
#define NOBODY 65534

static int references(void)
{
	return atoi(file_read("/sys/module/pmubox_core/refcnt"));
}

static int try_built_in(uint32_t type, uint64_t config)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = type,
		.config = config,
	};

	return event_open_attr(&attr, -1, CORE_CPU, -1);
}

static int try_ours(void)
{
	struct perf_event_attr attr = core_attr(EVENT_A);

	return event_open_attr(&attr, -1, CORE_CPU, -1);
}

static void idle_module_leaves_other_events_alone(void **state)
{
	uint64_t writes;

	module_unload("pmubox_core");
	writes = lab_core_writes(CORE_CPU);
	module_load("pmubox_core");
	assert_int_equal(lab_core_writes(CORE_CPU), writes);

	assert_true(try_built_in(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES) >= 0);
	assert_true(try_built_in(PERF_TYPE_RAW, CONFIG_A) >= 0);
	/* perf offers an unknown type to every PMU in turn. */
	assert_int_equal(try_built_in(12345, CONFIG_A), -ENOENT);
	assert_int_equal(references(), 0);
	assert_int_equal(log_count("pmubox: perf:"), 0);
}

static void counters_have_one_owner(void **state)
{
	int theirs = try_built_in(PERF_TYPE_RAW, CONFIG_A);
	int first, second;

	assert_true(theirs >= 0);
	assert_int_equal(try_ours(), -EBUSY);
	close(theirs);

	first = try_ours();
	second = try_ours();
	assert_true(first >= 0 && second >= 0);
	close(first);
	assert_int_equal(try_built_in(PERF_TYPE_RAW, CONFIG_A), -EBUSY);
	happen(CONFIG_A, 5);
	assert_int_equal(event_count(second), 5);
	close(second);

	theirs = try_built_in(PERF_TYPE_RAW, CONFIG_A);
	assert_true(theirs >= 0);
}

static void disabled_event_takes_only_the_core_counters(void **state)
{
	struct perf_event_attr attr = core_attr(EVENT_A);

	attr.disabled = 1;
	core_open_on(0, attr, -1);
	assert_int_equal(try_built_in(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES),
			 -EBUSY);
	assert_true(try_built_in(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK) >= 0);
	assert_true(event_open(0, "uncore_cha_0/event=0x35,umask=1/") >= 0);
}

static void released_counters_look_unused(void **state)
{
	for (unsigned int i = 0; i < general_counters(); i++)
		core_open_on(CORE_CPU, core_attr(EVENT_A ",period=3"), -1);
	core_open_on(CORE_CPU, core_attr("fixed_cycles"), -1);
	happen(CONFIG_A, 4);
	close_events();

	for (unsigned int i = 0; i < general_counters(); i++)
		assert_int_equal(lab_core_peek(CORE_CPU, MSR_SELECT(i)), 0);
	assert_int_equal(lab_core_peek(CORE_CPU, MSR_FIXED_CONTROL), 0);
}

static bool watchdog_ticks(void)
{
	uint64_t before;

	/* Lets the watchdog's timer run, or its NMI would report a lockup. */
	sleep_ms(5000);
	before = lab_cpu_meter(LAB_NMIS, CORE_CPU);
	lab_core_inject(CORE_CPU, 0x3c, 1ULL << 40);
	return lab_cpu_meter(LAB_NMIS, CORE_CPU) > before;
}

static void watchdog_keeps_its_counter(void **state)
{
	int fd;

	module_unload("pmubox_core");
	use_driver("none");
	file_write(WATCHDOG, "1");
	use_driver("pmubox");
	module_load("pmubox_core");

	fd = event_open(0, "uncore_cha_0/event=0x35,umask=1/");
	lab_inject(LAB_BOX("cha", 0, 0), LAB_EVENT(0x0135), 777);
	assert_int_equal(event_count(fd), 777);
	assert_true(watchdog_ticks());

	assert_int_equal(try_ours(), -EBUSY);
	assert_int_equal(log_count("kernel.nmi_watchdog=0"), 1);
	assert_true(watchdog_ticks());

	file_write(WATCHDOG, "0");
	assert_false(watchdog_ticks());
	fd = try_ours();
	happen(CONFIG_A, 5);
	assert_int_equal(event_count(fd), 5);
	close(fd);

	file_write(WATCHDOG, "1");
	assert_true(watchdog_ticks());
	file_write(WATCHDOG, "0");
}

static void become_nobody(void)
{
	if (setgroups(0, NULL) || setgid(NOBODY) || setuid(NOBODY))
		_exit(1);
}

static void unprivileged_open_is_refused_quietly(void **state)
{
	const char *paranoid = "/proc/sys/kernel/perf_event_paranoid";
	int level = atoi(file_read("%s", paranoid));
	struct perf_event_attr attr = core_attr(EVENT_A);

	/* Even where perf itself would let anybody do anything. */
	file_write(paranoid, "-1");
	for (int i = 0; i < 20; i++) {
		if (!fork()) {
			become_nobody();
			if (event_open_attr(&attr, 0, -1, -1) != -EACCES ||
			    event_open_attr(&attr, -1, 0, -1) != -EACCES)
				_exit(1);
			_exit(0);
		}
		assert_int_equal(child_status(), 0);
	}
	file_write(paranoid, "%d", level);

	assert_in_range(log_count("CAP_PERFMON"), 1, 3);
	assert_int_equal(references(), 0);
}

static void unload_is_refused_while_an_event_is_open(void **state)
{
	int fd = core_open_on(CORE_CPU, core_attr("arch_cycles,period=100000"), -1);

	assert_int_equal(module_try_unload("pmubox_core"), -EWOULDBLOCK);
	close(fd);
	module_unload("pmubox_core");
	assert_false(pmu_exists("pmubox_core"));
	spin(1000000);
	assert_true(try_built_in(PERF_TYPE_RAW, CONFIG_A) >= 0);
}

static void cpu_goes_and_returns_under_its_events(void **state)
{
	int gone = core_open_on(2, core_attr(EVENT_A ",period=7"), -1);
	struct perf_event_attr member = core_attr(EVENT_A);
	int fresh;

	lab_core_inject(2, CONFIG_A, 100);
	cpu_set_online(2, false);
	assert_int_equal(event_count(gone), 100);
	cpu_set_online(2, true);
	for (unsigned int i = 0; i < general_counters(); i++)
		assert_int_equal(lab_core_peek(2, MSR_SELECT(i)), 0);
	/* perf would leave it pointing at the leader when that is closed. */
	assert_int_equal(event_open_attr(&member, -1, 2, gone), -ENODEV);

	fresh = core_open_on(2, core_attr("fixed_instructions,period=100000"), -1);
	ring_attach(fresh);
	cpu_pin(2);
	spin(520000);
	assert_int_equal(ring_drain(), 10);
	assert_int_equal(event_count(gone), 100);
}

static void module_loads_with_a_cpu_offline(void **state)
{
	int fd;

	module_unload("pmubox_core");
	cpu_set_online(2, false);
	module_load("pmubox_core");
	cpu_set_online(2, true);

	fd = core_open_on(2, core_attr(EVENT_A), -1);
	lab_core_inject(2, CONFIG_A, 100);
	assert_int_equal(event_count(fd), 100);
}

static void unload_stops_the_multiplexing_timer(void **state)
{
	const char *interval = PMU_DIR "/pmubox_core/perf_event_mux_interval_ms";

	/* perf counts an interval from the timer's last expiry, so make that recent. */
	file_write(interval, "7");
	sleep_ms(20);
	file_write(interval, "2000");
	for (unsigned int i = 0; i <= general_counters(); i++)
		core_open_on(CORE_CPU, core_attr("event=0xc5,umask=%d", i + 1), -1);
	close_events();
	assert_contains(file_read("/proc/timer_list"), MUX_TIMER);

	/* On 6.1 the timer is the built-in PMU's, and must be left to run out. */
	file_write(interval, "%s", file_read(PMU_DIR "/cpu/perf_event_mux_interval_ms"));
	module_unload("pmubox_core");
	assert_int_equal(!!strstr(file_read("/proc/timer_list"), MUX_TIMER),
			 linux_up_to("6.1"));
	sleep_ms(2100);
}

/* The tests from here on open per-task events, which pin the module on 6.1. */

static void assert_unload_is_safe(void)
{
	bool pinned = linux_up_to("6.1");

	assert_int_equal(module_try_unload("pmubox_core"),
			 pinned ? -EWOULDBLOCK : 0);

	/* This task's perf context is still there, and gets used again. */
	close(core_open_attr(event_attr("cpu/instructions/u"), -1));
	sleep_ms(10);
	if (!fork())
		_exit(0);
	assert_int_equal(child_status(), 0);
}

static void unload_after_a_failed_task_open(void **state)
{
	struct perf_event_attr attr = core_attr(EVENT_A);
	int leader = core_open_on(0, attr, -1);

	/* perf refuses this after it has made the task a context. */
	assert_int_equal(event_open_attr(&attr, 0, -1, leader), -EINVAL);
	close(leader);
	assert_unload_is_safe();
}

static void unload_after_task_events(void **state)
{
	int fd = core_open(-1, "arch_cycles,period=100000");

	spin(1000000);
	close(fd);
	assert_unload_is_safe();
}

static void unload_is_refused_for_a_task_that_was_in_a_group(void **state)
{
	int clock = open_clock(0, -1);

	close(core_open(clock, EVENT_A));
	if (linux_up_to("6.1"))
		assert_int_equal(module_try_unload("pmubox_core"), -EWOULDBLOCK);
	else
		assert_module_is_held_by("pmubox_core", clock);
}

static void root_watches_an_unprivileged_fork(void **state)
{
	struct perf_event_attr attr = core_attr(EVENT_A);
	int fd;

	attr.inherit = 1;
	fd = core_open_attr(attr, -1);
	if (!fork()) {
		pid_t child;

		become_nobody();
		child = fork();
		happen(CONFIG_A, 10);
		_exit(child ? child_status() : 0);
	}
	assert_int_equal(child_status(), 0);
	assert_int_equal(event_count(fd), 20);
}

static void task_is_sampled_while_its_cpu_goes(void **state)
{
	int fd = core_open(-1, "arch_instructions,period=1000000");
	uint64_t count;

	ring_attach(fd);
	for (int i = 0; i < 3; i++) {
		cpu_pin(2);
		spin(2200000);
		cpu_set_online(2, false);
		spin(2200000);
		cpu_set_online(2, true);
	}
	event_disable(fd);
	count = event_count(fd);
	assert_within(count, 12 * 2200000, 0.5);
	assert_int_equal(ring_drain(), count / 1000000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		core_test(idle_module_leaves_other_events_alone),
		core_test(counters_have_one_owner),
		core_test(disabled_event_takes_only_the_core_counters),
		core_test(released_counters_look_unused),
		core_test(watchdog_keeps_its_counter),
		core_test(unprivileged_open_is_refused_quietly),
		core_test(unload_is_refused_while_an_event_is_open),
		core_test(unload_stops_the_multiplexing_timer),
		core_test(cpu_goes_and_returns_under_its_events),
		core_test(module_loads_with_a_cpu_offline),
		core_test(unload_after_a_failed_task_open),
		core_test(unload_after_task_events),
		core_test(unload_is_refused_for_a_task_that_was_in_a_group),
		core_test(root_watches_an_unprivileged_fork),
		core_test(task_is_sampled_while_its_cpu_goes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
