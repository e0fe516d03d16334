// SPDX-License-Identifier: GPL-2.0
/*
 * Loading and unloading, alone and beside the in-tree driver.  That one leaks
 * memory, so the debug kernel does without it.
 *
 * lab: --kernel @ends -- !unsupported*
 * lab-all: --kernel backports --machine spr,small -- !unsupported*
 * lab: --kernel debug --machine spr,small -- *load*
 * lab: --machine unsupported --driver none -- unsupported*
 * lab-all: --kernel @stock -- !unsupported*
 */
#include <sys/wait.h>

#include "engine.h"

static void unsupported_cpu(void **state)
{
	assert_int_equal(module_try_load("pmubox", NULL), -ENODEV);
	assert_contains(log_text(), "uncore=0");
	assert_int_equal(module_try_load("pmubox", "uncore=0"), 0);
	assert_int_equal(pmu_count("uncore_*"), 0);
	module_unload("pmubox");
}

static void in_tree_driver_is_refused_after_ours(void **state)
{
	int fd = open_config(0, "uncore_imc_0", CAS_READ);
	uint64_t writes = lab_meter(LAB_EVERY_BOX, LAB_WRITES);

	assert_int_equal(module_try_load("intel_uncore", NULL), -EBUSY);
	assert_contains(log_text(), "modprobe -r pmubox");
	assert_int_equal(lab_meter(LAB_EVERY_BOX, LAB_WRITES), writes);
	lab_inject(IMC(0, 0), LAB_EVENT(CAS_READ), 5);
	assert_whole(fd, 5);
}

static void in_tree_driver_can_go_and_return_beside_ours(void **state)
{
	int fd;

	use_driver("both");
	fd = open_config(0, "socket_imc", CAS_READ);
	module_unload("intel_uncore");
	lab_inject(IMC(0, 0), LAB_EVENT(CAS_READ), 5);
	assert_whole(fd, 5);
	module_load("intel_uncore");
	assert_true(pmu_exists("uncore_imc_0"));
	close_events();

	use_driver("pmubox");
	fd = open_config(0, "uncore_imc_0", CAS_READ);
	lab_inject(IMC(0, 0), LAB_EVENT(CAS_READ), 5);
	assert_whole(fd, 5);
}

static void unloading_is_refused_while_an_event_is_open(void **state)
{
	static const char *const events[] = {
		"uncore_cha_0/event=0x50/", "uncore_imc_0/cas_count_read/",
		"uncore_m2m_0/event=0x50/", "uncore_iio_free_running_0/ioclk/",
		"socket_imc/memory_read_bytes/",
	};

	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		int fd = event_open(0, "%s", events[i]);

		assert_int_equal(module_try_unload("pmubox"), -EWOULDBLOCK);
		close(fd);
	}
	use_driver("none");
	assert_int_equal(pmu_count("uncore_*") + pmu_count("socket_*"), 0);
	/* A timer that outlived the module would fire now. */
	sleep_ms(2100);
	use_driver("pmubox");
}

/* perf frees the timer with the PMU, and does not stop it. */
static void unloading_stops_the_multiplexing_timer(void **state)
{
	const char *interval = PMU_DIR "/uncore_cha_0/perf_event_mux_interval_ms";

	/* perf counts an interval from the timer's last expiry, so make that recent. */
	file_write(interval, "7");
	sleep_ms(20);
	file_write(interval, "20000");
	for (int i = 0; i < 5; i++)
		open_config(0, "uncore_cha_0", PLAIN(i));
	close_events();
	assert_contains(file_read("/proc/timer_list"), MUX_TIMER);

	use_driver("none");
	assert_null(strstr(file_read("/proc/timer_list"), MUX_TIMER));
	use_driver("pmubox");
}

/* perf leaves it in the uncore PMU's context, with no hold on the module. */
static void unloading_is_refused_for_a_former_leader(void **state)
{
	int clock = open_clock(-1, 0);

	assert_return_code(close(event_try(0, clock, "uncore_cha_0/event=0x50/")), errno);
	assert_module_is_held_by("pmubox", clock);
	use_driver("pmubox");
}

/* A tool has stopped its counter, and has yet to read it. */
static void loading_resets_nothing(void **state)
{
	use_driver("none");
	for_each_sample() {
		lab_poke(sample->box, LAB_CONTROL, 0, 0);
		lab_poke(sample->box, LAB_COUNTER, 0, 12345);
	}
	use_driver("pmubox");
	for_each_sample() {
		assert_int_equal(lab_peek(sample->box, LAB_CONTROL, 0), 0);
		assert_int_equal(lab_peek(sample->box, LAB_COUNTER, 0), 12345);
	}
}

static void loading_writes_to_no_box_that_counts(void **state)
{
	uint64_t writes = 0;

	use_driver("none");
	for_each_sample() {
		lab_poke(sample->box, LAB_CONTROL, 1, sample->config);
		writes += lab_meter(sample->box, LAB_WRITES);
	}
	use_driver("pmubox");
	for_each_sample() {
		writes -= lab_meter(sample->box, LAB_WRITES);
		lab_reset_box(sample->box);
	}
	assert_int_equal(writes, 0);
}

static void alias_for_the_cpu_loads_it(void **state)
{
	const char *alias = file_read("/sys/devices/system/cpu/modalias");

	assert_contains(shell("modprobe -R '%s'", alias), "pmubox");
}

static void reloads_leak_nothing_while_sysfs_is_read(void **state)
{
	struct holdings before;
	pid_t reader;

	use_driver("none");
	before = holdings_now();
	reader = fork();
	if (!reader) {
		execlp("sh", "sh", "-c",
		       "while :; do grep -rs '' /sys/devices/*_imc*/ "
		       "/sys/module/pmubox/dead_boxes; sleep .2; done >/dev/null",
		       NULL);
		_exit(127);
	}
	for (int i = 0; i < 2; i++) {
		use_driver("pmubox");
		use_driver("none");
	}
	assert_int_equal(waitpid(reader, NULL, WNOHANG), 0);
	kill(reader, SIGKILL);
	waitpid(reader, NULL, 0);

	assert_holdings(before);
	use_driver("pmubox");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(unsupported_cpu),
		guest_test(in_tree_driver_is_refused_after_ours),
		guest_test(in_tree_driver_can_go_and_return_beside_ours),
		guest_test(unloading_is_refused_while_an_event_is_open),
		guest_test(unloading_stops_the_multiplexing_timer),
		guest_test(unloading_is_refused_for_a_former_leader),
		guest_test(loading_resets_nothing),
		guest_test(loading_writes_to_no_box_that_counts),
		guest_test(alias_for_the_cpu_loads_it),
		guest_test(reloads_leak_nothing_while_sysfs_is_read),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
