// SPDX-License-Identifier: GPL-2.0
/*
 * Another tool writes to the registers of a core counter that is in use. Events
 * come at a steady rate, so the scaled count must be right all the same.
 *
 * lab: --kernel @ends --machine spr,small
 * lab-all: --kernel @kernels --machine spr,small
 * lab-all: --machine skx,no-full-width
 * lab-all: --machine {ryzen|ryzen,perfmon-v2=0} --driver none --kernel @ends
 */
#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "core.h"

#define MSR_FIXED_COUNTER 0x309
#define MSR_STATUS_SET (is_amd() ? 0xc0000303 : 0x391)
#define SELECT_CMASK_1 (1ULL << 24)

/* The instructions of one part of a run. */
#define PART 2000000
#define ON_GENERAL "arch_instructions,counter_mask=1"
#define ON_OTHER "arch_instructions,counter_mask=2"
#define ON_FIXED "fixed_instructions"
#define SOFT_WATCHDOG "/proc/sys/kernel/soft_watchdog"
#define CGROUPS "/tmp/cgroups"
#define CGROUP CGROUPS "/disturbed"

/* It clears and then sets bits of a register. */
struct disturbance {
	const char *event;
	uint32_t msr;
	uint64_t clear;
	uint64_t set;
};

/* The list ends at the first that this CPU has no register for. */
static struct disturbance disturbances[8];

static void list_disturbances(void)
{
	const struct disturbance all[] = {
		{ ON_GENERAL, MSR_SELECT(0), UINT64_MAX },
		{ ON_GENERAL, MSR_SELECT(0), 0, SELECT_CMASK_1 },
		{ ON_GENERAL, MSR_COUNTER(0), UINT64_MAX },
		{ has_global_registers() ? ON_GENERAL : NULL, MSR_GLOBAL_CONTROL, 1 },
		{ is_amd() ? NULL : ON_FIXED, MSR_FIXED_CONTROL, 0xf },
		{ ON_FIXED, MSR_FIXED_COUNTER, UINT64_MAX },
		{ ON_FIXED, MSR_GLOBAL_CONTROL, 1ULL << 32 },
	};

	memcpy(disturbances, all, sizeof(all));
}

#define for_each_disturbance(d) \
	for (const struct disturbance *(d) = disturbances; (d)->event; (d)++)

static void work(void)
{
	spin(PART / 2);
}

/* Returns what the register held. */
static uint64_t disturb(const struct disturbance *d)
{
	uint64_t old = lab_core_peek(CORE_CPU, d->msr);

	lab_core_poke(CORE_CPU, d->msr, (old & ~d->clear) | d->set);
	return old;
}

/* Two parts, which the driver cannot tell apart. */
static void disturbed_work(const struct disturbance *d)
{
	work();
	disturb(d);
	work();
}

static void clean_up(void)
{
	close_events();
	lab_core_poke(CORE_CPU, MSR_SELECT(0), 0);
	/* Lets the tasks run that have had to wait. */
	sleep_ms(5);
}

static uint64_t conflicts(void)
{
	return pmu_number("pmubox_core", "stats/conflicts");
}

/* Of so many @parts, only the @good ones have their counts and their time. */
static void assert_parts(struct event_reading reading, int good, int parts)
{
	assert_within(reading.count, good * PART, 3);
	assert_within((double)reading.running / reading.enabled,
		      (double)good / parts, 15);
}

static int open_for_cpu(struct perf_event_attr attr)
{
	return core_open_on(CORE_CPU, attr, -1);
}

static int open_for_task(struct perf_event_attr attr)
{
	return core_open_attr(attr, -1);
}

static int open_in_cgroup(struct perf_event_attr attr)
{
	int cgroup = open(CGROUP, O_RDONLY);
	int fd = syscall(SYS_perf_event_open, &attr, cgroup, CORE_CPU, -1,
			 PERF_FLAG_PID_CGROUP);

	assert_return_code(fd, errno);
	close(cgroup);
	return fd;
}

/* Some kernels start a cgroup's clock only at a switch to it, with an event on. */
static int open_for_cgroup(struct perf_event_attr attr)
{
	open_in_cgroup(core_attr(EVENT_A ",counter_mask=2"));
	sleep_ms(1);
	return open_in_cgroup(attr);
}

static void try_each(int (*open_event)(struct perf_event_attr), uint64_t period,
		     bool stop)
{
	for_each_disturbance(d) {
		struct perf_event_attr attr = core_attr("%s", d->event);
		uint64_t before = conflicts();
		int fd;

		attr.sample_period = period;
		attr.disabled = 1;
		fd = open_event(attr);
		event_enable(fd);
		work();
		assert_parts(event_read(fd), 1, 1);
		disturbed_work(d);
		if (stop)
			event_disable(fd);
		assert_parts(event_read(fd), 1, 3);
		assert_int_equal(conflicts(), before + 1);
		clean_up();
	}
}

static void loss_shows_at_a_read(void **state)
{
	try_each(open_for_cpu, 0, false);
	try_each(open_for_task, 0, false);
}

static void loss_shows_at_a_stop(void **state)
{
	try_each(open_for_cpu, 0, true);
	try_each(open_for_task, 0, true);
}

static void sampling_event_shows_its_loss(void **state)
{
	try_each(open_for_cpu, 10 * PART, false);
	try_each(open_for_task, 10 * PART, true);
}

static void cgroup_event_shows_its_loss(void **state)
{
	assert_return_code(mkdir(CGROUPS, 0700), errno);
	assert_return_code(mount("none", CGROUPS, "cgroup2", 0, NULL), errno);
	/* perf's controller reaches the children only along with another. */
	file_write(CGROUPS "/cgroup.subtree_control", "+pids");
	assert_return_code(mkdir(CGROUP, 0700), errno);
	file_write(CGROUP "/cgroup.procs", "0");
	try_each(open_for_cgroup, 0, false);
	try_each(open_for_cgroup, 0, true);
	file_write(CGROUPS "/cgroup.procs", "0");
	assert_return_code(rmdir(CGROUP), errno);
	assert_return_code(umount(CGROUPS), errno);
}

static void loss_shows_at_a_context_switch(void **state)
{
	for_each_disturbance(d) {
		int fd = core_open(-1, "%s", d->event);

		disturbed_work(d);
		sleep_ms(20);
		work();
		work();
		assert_parts(event_read(fd), 2, 4);
		clean_up();
	}
}

static void loss_of_a_child_reaches_the_parent(void **state)
{
	for_each_disturbance(d) {
		struct perf_event_attr attr = core_attr("%s", d->event);
		struct event_reading reading;
		int fd;

		attr.inherit = 1;
		fd = open_for_task(attr);
		if (!fork()) {
			sleep_ms(5);
			disturbed_work(d);
			_exit(0);
		}
		assert_int_equal(child_status(), 0);
		reading = event_read(fd);
		assert_true(reading.count < PART / 10);
		assert_true(reading.running < reading.enabled / 2);
		clean_up();
	}
}

static void loss_shows_at_an_overflow(void **state)
{
	for_each_disturbance(d) {
		int sampler = open_for_cpu(core_attr(EVENT_A ",period=2"));
		int fd = open_for_cpu(core_attr("%s", d->event));

		disturbed_work(d);
		happen(CONFIG_A, 2);
		work();
		work();
		assert_parts(event_read(fd), 2, 4);
		assert_int_equal(event_count(sampler), 2);
		assert_true(event_scaled(sampler) == 2);
		clean_up();
	}
}

static void try_group(bool software_leads, bool stop)
{
	for_each_disturbance(d) {
		struct perf_event_attr attr = core_attr(ON_OTHER);
		struct {
			uint64_t members, enabled, running, count[3];
		} group;
		int leader;

		if (software_leads) {
			attr.type = PERF_TYPE_SOFTWARE;
			attr.config = PERF_COUNT_SW_DUMMY;
		}
		attr.read_format |= PERF_FORMAT_GROUP;
		attr.disabled = 1;
		leader = open_for_cpu(attr);
		core_open_on(CORE_CPU, core_attr("arch_instructions,counter_mask=4"),
			     leader);
		core_open_on(CORE_CPU, core_attr("%s", d->event), leader);
		event_enable(leader);
		work();
		assert_int_equal(read(leader, &group, sizeof(group)), sizeof(group));
		disturbed_work(d);
		if (stop)
			event_disable(leader);
		assert_int_equal(read(leader, &group, sizeof(group)), sizeof(group));

		for (int i = software_leads; i < 3; i++) {
			struct event_reading member = {
				group.count[i], group.enabled, group.running
			};

			assert_parts(member, 1, 3);
		}
		clean_up();
	}
}

static void group_loses_as_one(void **state)
{
	try_group(false, false);
	try_group(false, true);
	try_group(true, false);
	try_group(true, true);
}

static void counter_is_zeroed_again_and_again(void **state)
{
	int fd = open_for_cpu(core_attr(ON_GENERAL));

	for (int i = 0; i < 3; i++) {
		work();
		lab_core_poke(CORE_CPU, MSR_COUNTER(0), 0);
		event_read(fd);
		work();
		event_read(fd);
	}
	assert_parts(event_read(fd), 3, 6);
}

static void zeroed_counter_samples_again(void **state)
{
	int fd = open_for_cpu(core_attr(EVENT_A ",counter_mask=1,period=100"));

	ring_attach(fd);
	lab_core_poke(CORE_CPU, MSR_COUNTER(0), 0);
	happen(CONFIG_A, 5);
	assert_int_equal(event_count(fd), 0);
	assert_int_equal(ring_drain(), 0);
	happen(CONFIG_A, 200);
	assert_int_equal(event_count(fd), 200);
	assert_int_equal(ring_drain(), 2);
}

static void old_status_hides_no_zeroing(void **state)
{
	int fd;

	if (has_global_registers())
		lab_core_poke(CORE_CPU, MSR_STATUS_SET, 1);
	fd = open_for_cpu(core_attr(EVENT_A ",counter_mask=1"));
	lab_core_poke(CORE_CPU, MSR_COUNTER(0), 0);
	assert_int_equal(event_count(fd), 0);
}

static void set_is_not_active_while_disturbed(void **state)
{
	int leader = open_for_cpu(core_attr(EVENT_A ",period=2,switch_after=9"));
	uint64_t start, part;

	core_open_on(CORE_CPU, core_attr(ON_GENERAL), leader);
	ring_attach(leader);
	happen(CONFIG_A, 2);
	start = ring_next().set[0].active_ns;
	work();
	happen(CONFIG_A, 2);
	part = ring_next().set[0].active_ns - start;

	disturbed_work(&disturbances[0]);
	happen(CONFIG_A, 2);
	assert_within(ring_next().set[0].active_ns - start, part, 10);
}

/* Until then the driver writes nothing, and afterwards it counts again. */
static void tool_puts_the_register_back(void **state)
{
	for_each_disturbance(d) {
		uint64_t old, theirs;
		int fd;

		if (d->msr == MSR_COUNTER(0) || d->msr == MSR_FIXED_COUNTER)
			continue;
		fd = open_for_cpu(core_attr("%s", d->event));
		old = disturb(d);
		theirs = lab_core_peek(CORE_CPU, d->msr);
		work();
		event_read(fd);
		work();
		assert_int_equal(lab_core_peek(CORE_CPU, d->msr), theirs);
		lab_core_poke(CORE_CPU, d->msr, old);
		assert_int_equal(event_count(fd), 0);
		work();
		work();
		assert_parts(event_read(fd), 2, 4);
		clean_up();
	}
}

/* As a tool would, for a test that uses only counter 0. */
static void stop_all(void)
{
	lab_core_poke(CORE_CPU, has_global_registers() ? MSR_GLOBAL_CONTROL : MSR_SELECT(0), 0);
}

/* On Linux 6.1, perf disables and enables the built-in PMU at each new event. */
static void built_in_driver_hides_no_gate(void **state)
{
	int fd = open_for_cpu(core_attr(ON_GENERAL));

	work();
	event_read(fd);
	stop_all();
	work();
	work();
	open_clock(-1, CORE_CPU);
	assert_parts(event_read(fd), 1, 3);
}

static void built_in_driver_counts_afterwards(void **state)
{
	struct perf_event_attr attr = event_attr("cpu/instructions/u");
	int fd = open_for_cpu(core_attr(ON_GENERAL));

	stop_all();
	close(fd);
	fd = open_for_cpu(attr);
	work();
	assert_parts(event_read(fd), 1, 1);
}

/* A context switch is a check, so there must be none but those of the test. */
static int avoid_preemption(void **state)
{
	/* Its thread preempts any task, every four seconds. */
	file_write(SOFT_WATCHDOG, "0");
	return sched_setscheduler(0, SCHED_FIFO,
				  &(struct sched_param){ .sched_priority = 1 });
}

static int restore_watchdog(void **state)
{
	file_write(SOFT_WATCHDOG, "1");
	return 0;
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		core_test(loss_shows_at_a_read),
		core_test(loss_shows_at_a_stop),
		core_test(sampling_event_shows_its_loss),
		core_test(cgroup_event_shows_its_loss),
		core_test(loss_shows_at_a_context_switch),
		core_test(loss_of_a_child_reaches_the_parent),
		core_test(loss_shows_at_an_overflow),
		core_test(group_loses_as_one),
		core_test(counter_is_zeroed_again_and_again),
		core_test(zeroed_counter_samples_again),
		core_test(old_status_hides_no_zeroing),
		core_test(set_is_not_active_while_disturbed),
		core_test(tool_puts_the_register_back),
		core_test(built_in_driver_hides_no_gate),
		core_test(built_in_driver_counts_afterwards),
	};

	list_disturbances();
	return cmocka_run_group_tests(tests, avoid_preemption, restore_watchdog);
}
