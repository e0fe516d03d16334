// SPDX-License-Identifier: GPL-2.0
/*
 * CPUs whose core PMU is not supported, and why version 6 is among them on the
 * kernels that use its new MSRs.
 *
 * lab-all: --machine spr,small,pmu-version=0 --env 'CAUSE=no architectural' -- load_*
 * lab-all: --machine ryzen,perfctr-core=0 --driver none --env 'CAUSE=no PERF_CTL' -- load_*
 * lab-all: --machine lnl --kernel {6.12|newest} --driver none --env 'CAUSE=version 6'
 */
#include "core.h"

static void load_is_refused_with_its_cause(void **state)
{
	assert_non_null(getenv("CAUSE"));
	if (!module_loaded("pmubox"))
		assert_int_equal(module_try_load("pmubox", "uncore=0"), 0);
	assert_int_equal(module_try_load("pmubox_core", NULL), -ENODEV);
	assert_contains(log_text(), getenv("CAUSE"));
	assert_int_equal(pmu_count("pmubox_*"), 0);
}

/*
 * The other two cases try a pinned, exclusive event of the built-in PMU as a lock.
 * If they fail on some kernel, such an event may be able to keep the counters there.
 */
static int take_lock(void)
{
	struct perf_event_attr attr = event_attr("cpu_core/instructions/u");
	int lock, other;

	attr.pinned = 1;
	attr.exclusive = 1;
	lock = core_open_on(CORE_CPU, attr, -1);
	other = core_open_on(CORE_CPU, event_attr("cpu_core/" EVENT_A "/u"), -1);
	happen(CONFIG_A, 3);
	assert_int_equal(event_count(other), 0);
	assert_int_not_equal(event_count(lock), 0);
	close(other);
	return lock;
}

static void older_pinned_event_breaks_the_lock(void **state)
{
	struct perf_event_attr attr = event_attr("cpu_core/" EVENT_A "/u");
	struct event_reading reading;
	int older, lock;

	cpu_pin(CORE_CPU);
	attr.pinned = 1;
	attr.disabled = 1;
	older = core_open_on(CORE_CPU, attr, -1);
	lock = take_lock();

	event_enable(older);
	happen(CONFIG_A, 5);
	assert_int_equal(event_count(older), 5);
	assert_int_equal(read(lock, &reading, sizeof(reading)), 0);
}

/* It hides what its earlier events have counted from a task that may use RDPMC. */
static void built_in_driver_zeroes_counters_despite_the_lock(void **state)
{
	struct perf_event_attr attr = event_attr("cpu_core/" EVENT_A "/u");
	int earlier, counter;

	cpu_pin(CORE_CPU);
	earlier = core_open_on(CORE_CPU, attr, -1);
	counter = counter_of(CONFIG_A);
	close(earlier);
	take_lock();

	lab_core_poke(CORE_CPU, MSR_COUNTER(counter), 1234);
	assert_int_equal(lab_core_peek(CORE_CPU, MSR_COUNTER(counter)), 1234);
	ring_attach(core_open_attr(attr, -1));
	ring_close();
	assert_int_equal(lab_core_peek(CORE_CPU, MSR_COUNTER(counter)), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(load_is_refused_with_its_cause),
		guest_test(older_pinned_event_breaks_the_lock),
		guest_test(built_in_driver_zeroes_counters_despite_the_lock),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
