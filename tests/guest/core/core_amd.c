// SPDX-License-Identifier: GPL-2.0
/*
 * What is different on AMD's cores.  Genoa and Turin have PerfMonV2, and Rome has
 * not.  The tests of sampling, sets, claims and other tools run on AMD too.
 *
 * lab: --machine genoa
 * lab-all: --machine {rome|genoa} --kernel {5.10|6.1|newest}
 * lab-all: --machine turin,narrow-merge,status-needs-int
 * lab-all: --machine ryzen,no-carry,loose-merge --driver none -- *pair*
 * lab-all: --machine {ryzen|ryzen,perfmon-v2=0} --driver none --kernel debug
 */
#include "claims.h"
#include "core.h"

#define LOOPS 2000000
#define FLOPS "event=0x03,umask=0xff"
#define CONFIG_FLOPS 0xff03
#define SELECT_MERGE 0xf004000ffULL
#define WATCHDOG "/proc/sys/kernel/nmi_watchdog"

/* Events of one CPU, since a task's would pin the module on some kernels. */
#define open_here(group, ...) core_open_on(CORE_CPU, core_attr(__VA_ARGS__), group)

static uint64_t conflicts(void)
{
	return pmu_number("pmubox_core", "stats/conflicts");
}

static uint64_t measure(struct perf_event_attr attr)
{
	uint64_t count;
	int fd;

	attr.disabled = 1;
	fd = core_open_on(CORE_CPU, attr, -1);
	event_enable(fd);
	spin(LOOPS);
	event_disable(fd);
	count = event_count(fd);
	close(fd);
	return count;
}

static void named_events_agree_with_built_in(void **state)
{
	static const char *const names[][2] = {
		{ "arch_instructions", "instructions" },
		{ "arch_cycles", "cpu-cycles" },
		{ "arch_branches", "branch-instructions" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		uint64_t theirs = measure(event_attr("cpu/%s/u", names[i][1]));

		assert_true(theirs >= LOOPS / 2);
		assert_within(measure(core_attr("%s", names[i][0])), theirs, 0.5);
	}
	assert_int_equal(core_attr("arch_branch_misses").config,
			 event_attr("cpu/branch-misses/").config);
	if (has_global_registers())
		assert_within(measure(core_attr("arch_ref_cycles")), 1.5 * LOOPS, 0.5);
}

static void every_field_reaches_the_select(void **state)
{
	int fd = open_here(-1, "event=0xa2e,umask=0x41,edge,inv,cmask=0xa5,counter_mask=4");

	assert_int_equal(lab_core_peek(CORE_CPU, MSR_SELECT(2)), 0xaa5d5412e);
	close(fd);
	assert_int_equal(lab_core_peek(CORE_CPU, MSR_SELECT(2)), 0);
}

/* The model complains of a reserved bit, or a counter that does not exist. */
static void no_config_bit_reaches_a_register_unchecked(void **state)
{
	uint64_t refused = 0;

	for (int bit = 16; bit < 64; bit++) {
		struct perf_event_attr attr = core_attr(EVENT_A ",period=1000");
		int fd;

		attr.config |= 1ULL << bit;
		fd = event_open_attr(&attr, -1, CORE_CPU, -1);
		if (fd == -EINVAL)
			refused |= 1ULL << bit;
		else
			assert_int_equal(close(fd), 0);
	}
	/* usr, os, pc, int, any, en, and a seventh counter. */
	assert_int_equal(refused, 0x400007b0000);
}

static void count_has_64_bits_without_a_read(void **state)
{
	const uint64_t step = (1ULL << 46) + 1;
	int fd = open_here(-1, EVENT_A);

	for (int i = 0; i < 5; i++)
		happen_often(CONFIG_A, step);
	assert_int_equal(event_count(fd), 5 * step);
	assert_int_equal(conflicts(), 0);
}

static void counters_have_one_owner(void **state)
{
	struct perf_event_attr theirs = event_attr("cpu/" EVENT_A "/u");
	struct perf_event_attr ours = core_attr(EVENT_A);
	int fd = open_here(-1, EVENT_A);

	assert_int_equal(event_open_attr(&theirs, -1, 0, -1), -EBUSY);
	close(fd);
	fd = core_open_on(CORE_CPU, theirs, -1);
	assert_int_equal(event_open_attr(&ours, -1, 0, -1), -EBUSY);
	happen(CONFIG_A, 5);
	assert_int_equal(event_count(fd), 5);
	close(fd);

	file_write(WATCHDOG, "1");
	assert_int_equal(event_open_attr(&ours, -1, 0, -1), -EBUSY);
	file_write(WATCHDOG, "0");
}

static void flops_count_and_sample_on_a_pair(void **state)
{
	int fd = open_here(-1, FLOPS ",period=10");
	int counter = counter_of(CONFIG_FLOPS);

	assert_int_equal(counter % 2, 0);
	assert_int_equal(lab_core_peek(CORE_CPU, MSR_SELECT(counter + 1)), SELECT_MERGE);
	ring_attach(fd);
	happen(CONFIG_FLOPS, 35);
	assert_int_equal(event_count(fd), 35);
	assert_int_equal(ring_drain(), 3);
	ring_close();
	close(fd);
	assert_int_equal(lab_core_peek(CORE_CPU, MSR_SELECT(counter)), 0);
	assert_int_equal(lab_core_peek(CORE_CPU, MSR_SELECT(counter + 1)), 0);
}

static void pair_takes_two_counters(void **state)
{
	struct perf_event_attr flops = core_attr(FLOPS), single = core_attr(EVENT_A);
	int leader = open_here(-1, FLOPS), last;

	open_here(leader, FLOPS);
	last = open_here(leader, EVENT_A);
	assert_int_equal(event_open_attr(&flops, -1, CORE_CPU, leader), -EINVAL);
	open_here(leader, EVENT_A);
	assert_int_equal(event_open_attr(&single, -1, CORE_CPU, leader), -EINVAL);
	happen(CONFIG_FLOPS, 3);
	happen(CONFIG_A, 4);
	assert_int_equal(event_count(leader), 3);
	assert_int_equal(event_count(last), 4);
}

static void running_events_make_room_for_a_pair(void **state)
{
	int fds[3], flops;

	/* Each can stay in its half of a pair, or join another. */
	fds[0] = open_here(-1, EVENT_A ",counter_mask=0x02");
	fds[1] = open_here(-1, EVENT_A ",counter_mask=0x09");
	fds[2] = open_here(-1, EVENT_A ",counter_mask=0x20");
	happen(CONFIG_A, 3);
	flops = open_here(-1, FLOPS);
	assert_int_equal(counter_of(CONFIG_FLOPS), 2);
	happen(CONFIG_A, 4);
	happen(CONFIG_FLOPS, 5);
	for (int i = 0; i < 3; i++)
		assert_int_equal(event_count(fds[i]), 7);
	assert_int_equal(event_count(flops), 5);
}

static void pair_keeps_off_a_claimed_neighbour(void **state)
{
	int fd = open_here(-1, FLOPS);
	int claim = claim_hold("pmubox_core", CORE_CPU, 0x22, NULL);

	assert_int_equal(counter_of(CONFIG_FLOPS), 2);
	assert_int_equal(claim_try("pmubox_core", CORE_CPU, 0x08, NULL), -EBUSY);
	happen(CONFIG_FLOPS, 5);
	assert_int_equal(event_count(fd), 5);
	close(claim);
}

static void sets_switch_between_pairs_and_single_counters(void **state)
{
	struct perf_event_attr attr = core_attr(EVENT_A ",period=10,switch_after=1");
	int leader, flops[3];

	attr.disabled = 1;
	leader = core_open_on(CORE_CPU, attr, -1);
	for (int i = 1; i < 6; i++)
		open_here(leader, EVENT_B);
	for (int i = 0; i < 3; i++)
		flops[i] = open_here(leader, FLOPS ",set=1,period=4,switch_after=1");
	event_enable(leader);
	for (int round = 0; round < 3; round++) {
		happen(CONFIG_A, 15);
		happen(CONFIG_FLOPS, 6);
	}
	assert_int_equal(event_count(leader), 30);
	for (int i = 0; i < 3; i++)
		assert_int_equal(event_count(flops[i]), 12);
}

static void loss_of_the_merge_event_is_noticed(void **state)
{
	/* Still a Merge event, or the model would complain. */
	const uint64_t theirs = SELECT_MERGE | 0x10000;
	int fd = open_here(-1, FLOPS ",counter_mask=1");
	uint64_t before = conflicts();

	lab_core_poke(CORE_CPU, MSR_SELECT(1), theirs);
	event_disable(fd);
	assert_int_equal(conflicts(), before + 1);
	assert_int_equal(lab_core_peek(CORE_CPU, MSR_SELECT(0)), 0);
	assert_int_equal(lab_core_peek(CORE_CPU, MSR_SELECT(1)), theirs);
	lab_core_poke(CORE_CPU, MSR_SELECT(1), 0);
}

static unsigned int unknown_nmis(void)
{
	return atoi(file_read("/sys/module/nmi_sink/parameters/count"));
}

static void late_nmi_is_ours_only_after_an_overflow(void **state)
{
	int fd = open_here(-1, EVENT_A ",period=10");

	module_load("nmi_sink");
	ring_attach(fd);
	/* Another NMI finds the overflow first, and its own then finds nothing. */
	lab_core_skid(CORE_CPU, 100000);
	happen(CONFIG_A, 10);
	lab_nmi(CORE_CPU);
	spin(1000);
	assert_int_equal(ring_drain(), 1);
	spin(100000);
	lab_nmi(CORE_CPU);
	spin(1000);
	assert_int_equal(unknown_nmis(), 0);

	sleep_ms(150);
	lab_nmi(CORE_CPU);
	spin(1000);
	assert_int_equal(unknown_nmis(), 1);
	assert_int_equal(event_count(fd), 10);
	module_unload("nmi_sink");
}

static void read_before_a_late_nmi_loses_nothing(void **state)
{
	struct perf_event_attr attr = core_attr(EVENT_A ",period=10");
	uint64_t before = conflicts();
	int fd;

	/* The NMI may come in the kernel, where a user-only event takes no sample. */
	attr.exclude_kernel = 0;
	fd = core_open_on(CORE_CPU, attr, -1);
	ring_attach(fd);
	lab_core_skid(CORE_CPU, 20000);
	for (int round = 1; round <= 3; round++) {
		happen(CONFIG_A, 10);
		assert_int_equal(event_count(fd), 10 * round);
		spin(20000);
	}
	assert_int_equal(ring_drain(), 3);
	assert_int_equal(conflicts(), before);
}

/* Without PerfMonV2, no status tells the two apart. */
static void zeroed_counter_is_no_overflow_at_another_nmi(void **state)
{
	int fd = open_here(-1, EVENT_A ",counter_mask=1");

	module_load("nmi_sink");
	sleep_ms(10000);
	lab_core_poke(CORE_CPU, MSR_COUNTER(0), 0);
	lab_nmi(CORE_CPU);
	spin(1000);
	happen(CONFIG_A, 5);
	assert_int_equal(event_count(fd), 5);

	/* The time would have sufficed, but no overflow's NMI is so late. */
	sleep_ms(300000);
	lab_core_poke(CORE_CPU, MSR_COUNTER(0), 1ULL << 31);
	lab_nmi(CORE_CPU);
	spin(1000);
	assert_int_equal(event_count(fd), 5);
	module_unload("nmi_sink");
}

static void what_amd_lacks_is_refused(void **state)
{
	static const char *const cases[][2] = {
		{ "event=0xfff", "Merge event" },
		{ FLOPS ",counter_mask=2", "only on counters 0x15" },
		{ "config=0x800c0", "no pin control" },
		{ "config=0x2000c0", "any=1" },
	};

	/* The driver keeps quiet about a cause that it has just given. */
	sleep_ms(2100);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct perf_event_attr attr = core_attr("%s", cases[i][0]);

		assert_int_equal(event_open_attr(&attr, -1, CORE_CPU, -1), -EINVAL);
		assert_contains(log_text(), cases[i][1]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		core_test(named_events_agree_with_built_in),
		core_test(every_field_reaches_the_select),
		core_test(no_config_bit_reaches_a_register_unchecked),
		core_test(count_has_64_bits_without_a_read),
		core_test(counters_have_one_owner),
		core_test(flops_count_and_sample_on_a_pair),
		core_test(pair_takes_two_counters),
		core_test(running_events_make_room_for_a_pair),
		core_test(pair_keeps_off_a_claimed_neighbour),
		core_test(sets_switch_between_pairs_and_single_counters),
		core_test(loss_of_the_merge_event_is_noticed),
		core_test(late_nmi_is_ours_only_after_an_overflow),
		core_test(read_before_a_late_nmi_loses_nothing),
		core_test(zeroed_counter_is_no_overflow_at_another_nmi),
		core_test(what_amd_lacks_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
