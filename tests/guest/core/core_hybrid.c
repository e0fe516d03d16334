// SPDX-License-Identifier: GPL-2.0
/*
 * A CPU with two kinds of core: CPUs 0 and 1 are big, and 2 and 3 small.
 *
 * lab: --machine adl -- !perf_*
 * lab-all: --machine adl --kernel {@kernels|backports|debug} -- !perf_*
 * lab-all: --machine {mtl|lnl} --driver none -- !perf_*
 * lab-all: --machine adl --driver none -- perf_*
 * lab-all: --machine adl --kernel newest --driver none --clients --env PERF=perf-newest -- perf_*
 */
#include <sys/ioctl.h>
#include <sys/prctl.h>

#include "claims.h"
#include "core.h"

#define BIG "pmubox_core"
#define SMALL "pmubox_atom"
#define BIG_CPU CORE_CPU
#define SMALL_CPU 2
#define CPUS 4

#define PERIODIC "build/examples/periodic"
/* 2e7 instructions on a big core, and 4e7 on a small one. */
#define TRAVELLER "sh -c 'taskset -c 1 " PERIODIC " 200; taskset -c 2 " PERIODIC " 400'"

#define open_for_task(...) core_open_attr(core_attr_of(__VA_ARGS__), -1)

static void happen_on(int cpu, unsigned int times)
{
	cpu_pin(cpu);
	while (times--)
		lab_core_inject(cpu, CONFIG_A, 1);
}

static void each_pmu_lists_its_cpus(void **state)
{
	assert_string_equal(file_read(PMU_DIR "/" BIG "/cpulist"), "0-1");
	assert_string_equal(file_read(PMU_DIR "/" SMALL "/cpulist"), "2-3");
	cpu_set_online(SMALL_CPU, false);
	assert_string_equal(file_read(PMU_DIR "/" SMALL "/cpulist"), "3");
	cpu_set_online(SMALL_CPU, true);
	assert_string_equal(file_read(PMU_DIR "/" SMALL "/cpulist"), "2-3");
}

static void first_cpu_of_a_kind_brings_its_pmu(void **state)
{
	int claim, fd;

	module_unload("pmubox_core");
	cpu_set_online(2, false);
	cpu_set_online(3, false);
	module_load("pmubox_core");
	assert_false(pmu_exists(SMALL));
	claim = claim_hold(BIG, EVERY_CPU, 0, NULL);

	cpu_set_online(2, true);
	sleep_ms(100);
	fd = core_open_on(2, core_attr_of(SMALL, EVENT_A), -1);
	lab_core_inject(2, CONFIG_A, 7);
	assert_int_equal(event_count(fd), 7);
	close(claim);

	/* CPU 3 has not said yet what it is. */
	claim = claim_hold(SMALL, EVERY_CPU, 1, NULL);
	cpu_set_online(3, true);
	fd = core_open_on(3, core_attr_of(SMALL, EVENT_A ",counter_mask=1"), -1);
	sleep_ms(10);
	assert_int_equal(event_read(fd).running, 0);
	close(claim);
}

static void each_kind_has_its_own_rules(void **state)
{
	struct perf_event_attr big = core_attr_of(BIG, "event=0xd0,umask=5");
	struct perf_event_attr small = core_attr_of(SMALL, "event=0xd0,umask=5");

	assert_true(event_open_attr(&big, -1, BIG_CPU, -1) >= 0);
	assert_int_equal(event_open_attr(&small, -1, SMALL_CPU, -1), -EOPNOTSUPP);
	assert_contains(log_text(), SMALL ": event=0xd0,umask=0x5 needs an extra MSR");
	assert_true(file_exists(PMU_DIR "/" BIG "/events/fixed_topdown_slots"));
	assert_false(file_exists(PMU_DIR "/" SMALL "/events/fixed_topdown_slots"));
}

static void group_has_one_kind(void **state)
{
	int leader = core_open_on(BIG_CPU, core_attr_of(BIG, EVENT_A), -1);
	struct perf_event_attr attr = core_attr_of(SMALL, EVENT_A);

	assert_int_equal(event_open_attr(&attr, -1, BIG_CPU, leader), -EINVAL);
	assert_contains(log_text(), "has an event of " BIG);
}

/* Old versions of perf stat add up the CPUs' times before they scale. */
static void other_kinds_cpus_add_neither_count_nor_time(void **state)
{
	int own = core_open_on(BIG_CPU, core_attr_of(BIG, EVENT_A), -1);
	int other = core_open_on(SMALL_CPU, core_attr_of(BIG, EVENT_A), -1);

	sleep_ms(1000);
	lab_core_inject(LAB_ALL, CONFIG_A, 5);
	assert_int_equal(event_count(own), 5);
	assert_int_equal(event_count(other), 0);
	assert_true(event_read(other).enabled < event_read(own).enabled / 100);
	/* With none at all, perf stat would void the sum of the socket. */
	assert_int_not_equal(event_read(other).running, 0);
}

static void event_on_only_the_other_kind_does_not_run(void **state)
{
	struct perf_event_attr attr = core_attr_of(BIG, EVENT_A);
	int leader, member, opened[2];

	/* Neither another kind's event nor another process's is added to it. */
	core_open_on(SMALL_CPU, core_attr_of(SMALL, EVENT_A), -1);
	close(core_open_on(BIG_CPU, attr, -1));
	assert_return_code(pipe(opened), errno);
	if (!fork()) {
		int fd = event_open_attr(&attr, -1, BIG_CPU, -1);

		close(opened[1]);
		sleep_ms(1000);
		_exit(fd < 0 ? EXIT_FAILURE : EXIT_SUCCESS);
	}
	close(opened[1]);
	assert_int_equal(read(opened[0], &(char){ 0 }, 1), 0);
	close(opened[0]);

	attr.disabled = 1;
	leader = core_open_on(SMALL_CPU, attr, -1);
	member = core_open_on(SMALL_CPU, core_attr_of(BIG, EVENT_B), leader);
	for (int round = 0; round < 2; round++) {
		event_enable(leader);
		sleep_ms(10);
		assert_int_equal(event_read(leader).running, 0);
		assert_int_equal(event_read(member).running, 0);
	}
	assert_int_equal(child_status(), 0);
}

static void built_in_pmus_and_ours_exclude_each_other(void **state)
{
	/* A kernel that does not know this CPU has one PMU for all cores. */
	struct perf_event_attr theirs =
		event_attr("%s/" EVENT_A "/u", pmu_exists("cpu") ? "cpu" : "cpu_atom");
	struct perf_event_attr ours = core_attr_of(BIG, EVENT_A);
	int fd = core_open_on(BIG_CPU, ours, -1);

	assert_int_equal(event_open_attr(&theirs, -1, SMALL_CPU, -1), -EBUSY);
	close(fd);
	fd = core_open_on(SMALL_CPU, theirs, -1);
	assert_int_equal(event_open_attr(&ours, -1, BIG_CPU, -1), -EBUSY);
	lab_core_inject(SMALL_CPU, CONFIG_A, 5);
	assert_int_equal(event_count(fd), 5);
}

static void claim_takes_the_counters_of_one_kind(void **state)
{
	int claim = claim_hold(SMALL, EVERY_CPU, 0, "small only");
	int big = core_open_on(BIG_CPU, core_attr_of(BIG, EVENT_A), -1);
	int small = core_open_on(SMALL_CPU, core_attr_of(SMALL, EVENT_A), -1);

	lab_core_inject(LAB_ALL, CONFIG_A, 5);
	assert_int_equal(event_count(big), 5);
	assert_int_equal(event_read(small).running, 0);
	assert_int_not_equal(pmu_number(SMALL, "stats/starved"), 0);
	assert_int_equal(pmu_number(BIG, "stats/starved"), 0);

	assert_int_equal(claim_try(SMALL, EVERY_CPU, 1, NULL), -EBUSY);
	assert_contains(log_text(), "counter 0 of CPU 2 is claimed by \"small only\"");
	assert_int_equal(claim_try(BIG, SMALL_CPU, 1, NULL), -ENODEV);
	assert_contains(log_text(), "CPU 2 is another kind of core");
	close(claim_hold(BIG, EVERY_CPU, 1, NULL));
	close(claim);
}

/* The tests from here on open per-task events, which pin the module on 6.1. */

/* An older built-in driver sets only the bits that it knows, if perf lets it. */
static void claimed_counters_stay_enabled(void **state)
{
	uint64_t counters = counters_of_pmu(BIG);
	int claim = claim_hold(BIG, BIG_CPU, 0, NULL);

	open_for_task(SMALL, EVENT_A);
	sleep_ms(10);
	assert_int_equal(lab_core_peek(BIG_CPU, MSR_GLOBAL_CONTROL) & counters, counters);
	close(claim);
}

static void moving_task_is_counted_on_both(void **state)
{
	int big = open_for_task(BIG, EVENT_A), small = open_for_task(SMALL, EVENT_A);

	for (int round = 0; round < 3; round++) {
		for (int cpu = 0; cpu < CPUS; cpu++) {
			cpu_pin(cpu);
			lab_core_inject(LAB_ALL, CONFIG_A, 1 << 4 * cpu);
		}
	}
	assert_int_equal(event_count(big), 0x0033);
	assert_int_equal(event_count(small), 0x3300);
}

static void moving_task_is_sampled_on_both(void **state)
{
	int big = open_for_task(BIG, EVENT_A ",period=10");
	int small = open_for_task(SMALL, EVENT_A ",period=4");
	unsigned int of_big = 0, of_small = 0;
	struct sample sample;
	uint64_t big_id;

	assert_return_code(ioctl(big, PERF_EVENT_IOC_ID, &big_id), errno);
	ring_attach(big);
	ring_attach(small);
	/* No visit ends with a period, so each goes on at the next. */
	for (int visit = 0; visit < 5 * CPUS; visit++)
		happen_on(visit % CPUS, 6);

	while (ring_try_next(&sample)) {
		assert_int_equal(sample.period, sample.id == big_id ? 10 : 4);
		++*(sample.id == big_id ? &of_big : &of_small);
	}
	assert_int_equal(of_big, 6);
	assert_int_equal(of_small, 15);
}

/*
 * The task's time on each CPU. That includes the kernel's work for it, which on a slow
 * kernel is too much to tell the shares from the loops.
 */
static int clocks[CPUS];

/* Starts the clocks along with the events that are open. */
static void start_with_clocks(void)
{
	struct perf_event_attr attr = core_attr(EVENT_A);

	attr.type = PERF_TYPE_SOFTWARE;
	attr.config = PERF_COUNT_SW_DUMMY;
	attr.disabled = 1;
	for (int cpu = 0; cpu < CPUS; cpu++) {
		clocks[cpu] = event_open_attr(&attr, 0, cpu, -1);
		assert_return_code(clocks[cpu], -clocks[cpu]);
	}
	assert_return_code(prctl(PR_TASK_PERF_EVENTS_ENABLE), errno);
}

static int open_disabled(const char *pmu, const char *event)
{
	struct perf_event_attr attr = core_attr_of(pmu, "%s", event);

	attr.disabled = 1;
	return core_open_attr(attr, -1);
}

/* Of the task's time since the clocks were started. */
static double share_on_big(void)
{
	double big = 0, all = 0;

	for (int cpu = 0; cpu < CPUS; cpu++) {
		uint64_t ns = event_read(clocks[cpu]).running;

		big += cpu < SMALL_CPU ? ns : 0;
		all += ns;
	}
	assert_true(big > 0 && big < all);
	return big / all;
}

static void assert_share(int fd, double share)
{
	struct event_reading reading = event_read(fd);

	assert_within((double)reading.running / reading.enabled, share, 3);
}

static void running_time_is_that_on_the_own_kind(void **state)
{
	int big = open_disabled(BIG, "arch_instructions");
	int small = open_disabled(SMALL, "arch_instructions");
	double share;

	start_with_clocks();
	spin(10000000);
	assert_int_equal(event_read(small).running, 0);
	cpu_pin(SMALL_CPU);
	spin(30000000);
	assert_within(event_count(big), 20000000, 0.5);
	assert_within(event_count(small), 60000000, 0.5);
	share = share_on_big();
	assert_share(big, share);
	assert_share(small, 1 - share);

	/* The same when they are not on a CPU. */
	event_disable(big);
	event_disable(small);
	assert_share(big, share);
	assert_share(small, 1 - share);
}

static void software_leader_shows_the_time_of_its_members(void **state)
{
	struct perf_event_attr attr = core_attr_of(BIG, "arch_instructions");
	struct {
		uint64_t members, enabled, running, count[3];
	} group;
	int leader;

	attr.type = PERF_TYPE_SOFTWARE;
	attr.config = PERF_COUNT_SW_DUMMY;
	attr.read_format |= PERF_FORMAT_GROUP;
	attr.disabled = 1;
	leader = core_open_attr(attr, -1);
	core_open(leader, "arch_instructions");
	core_open(leader, "arch_cycles");
	start_with_clocks();
	for (int cpu = 0; cpu < CPUS; cpu++) {
		cpu_pin(cpu);
		spin(10000000);
	}
	assert_int_equal(read(leader, &group, sizeof(group)), sizeof(group));
	assert_within(group.count[1], 40000000, 0.5);
	assert_within((double)group.running / group.enabled, share_on_big(), 3);
}

static void pinned_event_survives_the_other_kind(void **state)
{
	struct perf_event_attr attr = core_attr_of(SMALL, EVENT_A);
	int fd;

	attr.pinned = 1;
	fd = core_open_attr(attr, -1);
	happen_on(BIG_CPU, 100);
	happen_on(SMALL_CPU, 3);
	happen_on(BIG_CPU, 100);
	assert_int_equal(event_count(fd), 3);
}

static void child_is_counted_on_both(void **state)
{
	struct perf_event_attr big = core_attr_of(BIG, EVENT_A);
	struct perf_event_attr small = core_attr_of(SMALL, EVENT_A);
	int fds[2];

	big.inherit = 1;
	small.inherit = 1;
	fds[0] = core_open_attr(big, -1);
	fds[1] = core_open_attr(small, -1);
	if (!fork()) {
		happen_on(SMALL_CPU, 7);
		happen_on(BIG_CPU, 5);
		_exit(0);
	}
	assert_int_equal(child_status(), 0);
	assert_int_equal(event_count(fds[0]), 5);
	assert_int_equal(event_count(fds[1]), 7);
}

static void sets_keep_their_turn_while_away(void **state)
{
	struct perf_event_attr attr = core_attr(EVENT_A ",period=10,switch_after=1");
	int first, second;

	attr.disabled = 1;
	first = core_open_attr(attr, -1);
	second = core_open(first, EVENT_A ",period=10,switch_after=1,set=1");
	event_enable(first);
	happen_on(BIG_CPU, 14);
	happen_on(SMALL_CPU, 50);
	happen_on(0, 9);
	assert_int_equal(event_count(first), 13);
	assert_int_equal(event_count(second), 10);
}

static void multiplexing_on_one_kind_leaves_the_other_alone(void **state)
{
	int small = open_disabled(SMALL, "arch_instructions");
	uint64_t sum = 0;
	double share;
	int big[4];

	for (int i = 0; i < 4; i++)
		big[i] = open_disabled(BIG, "arch_instructions,counter_mask=1");
	start_with_clocks();
	spin(100000000);
	cpu_pin(SMALL_CPU);
	spin(100000000);
	assert_within(event_count(small), 200000000, 0.5);
	share = share_on_big();
	assert_share(small, 1 - share);
	/* As on the built-in PMUs, scaling gives the count of a whole run on that kind. */
	for (int i = 0; i < 4; i++) {
		sum += event_count(big[i]);
		assert_within(event_scaled(big[i]), 200000000 / share, 5);
	}
	assert_within(sum, 200000000, 0.5);
}

static const char *perf(void)
{
	return getenv("PERF") ?: "perf";
}

static void assert_traveller(const char *options, const char *big, const char *small)
{
	const char *output =
		shell("%s stat -x ';' %s -e %s,name=big/u -e %s,name=small/u " TRAVELLER, perf(),
		      options, big, small);

	print_message("%s\n", output);
	assert_within(perf_stat_find(output, NULL, "big").value, 2e7, 10);
	assert_within(perf_stat_find(output, NULL, "small").value, 4e7, 10);
}

static void perf_counts_ordinary_events_beside_the_idle_module(void **state)
{
	const char *output = shell("%s stat -x ';' -a -e instructions:u " TRAVELLER, perf());

	print_message("%s\n", output);
	assert_null(strstr(output, "pmubox"));
	assert_within(perf_stat_find(output, NULL, "cpu_core").value, 2e7, 10);
	assert_within(perf_stat_find(output, NULL, "cpu_atom").value, 4e7, 10);
}

static void perf_counts_on_both(void **state)
{
	assert_traveller("-a", BIG "/arch_instructions", SMALL "/arch_instructions");
	assert_traveller("--no-scale", BIG "/arch_instructions", SMALL "/arch_instructions");
}

static void perf_sums_the_cpus_of_a_socket(void **state)
{
	assert_traveller("-a --per-socket", BIG "/arch_instructions", SMALL "/arch_instructions");
	assert_traveller("-C 1,2", BIG "/arch_instructions", SMALL "/arch_instructions");
}

static void perf_does_not_count_on_the_other_kind(void **state)
{
	const char *output = shell("%s stat -x ';' -C 2 -e %s,name=big/u -e %s,name=small/u %s",
				   perf(), BIG "/arch_instructions", SMALL "/arch_instructions",
				   TRAVELLER);

	assert_contains(output, "<not counted>;;big");
	assert_within(perf_stat_find(output, NULL, "small").value, 4e7, 10);
}

static void perf_samples_on_both(void **state)
{
	const char *script = "script -i /tmp/hybrid.data -F event,ip,sym";

	shell("%s record -q -B -N --no-bpf-event -o /tmp/hybrid.data -c 100003 -e %s -e %s %s",
	      perf(), BIG "/arch_instructions/u", SMALL "/arch_instructions/u", TRAVELLER);
	shell("%s %s | grep -E 'm(aj|in)or' >/tmp/hybrid.txt", perf(), script);
	assert_within(atoi(shell("grep -c " BIG " /tmp/hybrid.txt")), 200, 2);
	assert_within(atoi(shell("grep -c " SMALL " /tmp/hybrid.txt")), 400, 2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		core_test(each_pmu_lists_its_cpus),
		core_test(first_cpu_of_a_kind_brings_its_pmu),
		core_test(each_kind_has_its_own_rules),
		core_test(group_has_one_kind),
		core_test(other_kinds_cpus_add_neither_count_nor_time),
		core_test(event_on_only_the_other_kind_does_not_run),
		core_test(built_in_pmus_and_ours_exclude_each_other),
		core_test(claim_takes_the_counters_of_one_kind),
		core_test(claimed_counters_stay_enabled),
		core_test(moving_task_is_counted_on_both),
		core_test(moving_task_is_sampled_on_both),
		core_test(running_time_is_that_on_the_own_kind),
		core_test(software_leader_shows_the_time_of_its_members),
		core_test(pinned_event_survives_the_other_kind),
		core_test(child_is_counted_on_both),
		core_test(sets_keep_their_turn_while_away),
		core_test(multiplexing_on_one_kind_leaves_the_other_alone),
		core_test(perf_counts_ordinary_events_beside_the_idle_module),
		core_test(perf_counts_on_both),
		core_test(perf_sums_the_cpus_of_a_socket),
		core_test(perf_does_not_count_on_the_other_kind),
		core_test(perf_samples_on_both),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
