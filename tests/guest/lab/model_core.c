// SPDX-License-Identifier: GPL-2.0
/*
 * The lab's core PMU, judged by the kernel's own "cpu" PMU.
 *
 * lab: --driver in-tree --kernel newest -- !sibling*
 * lab-all: --driver in-tree --kernel @stock -- !sibling*
 * lab-all: --driver in-tree --machine icx -- !sibling*
 * lab-all: --driver in-tree --machine spr,no-full-width -- !sibling*
 * lab-all: --driver in-tree --machine skx --kernel @ends
 * reads: tests/guest/lab/model_core.h
 */
#include "model_core.h"

#define CPU 1
#define SIBLING 0

#define MSR_PMC0 0xc1
#define MSR_SELECT0 0x186
#define MSR_STATUS 0x38e
#define MSR_CONTROL 0x38f
#define MSR_STATUS_CLEAR 0x390
#define MSR_IN_USE 0x392

static void make_system_calls(void)
{
	unsigned int i;

	for (i = 0; i < TURNS / 5; i++)
		assert_true(getppid() > 0);
}

static int open_on(pid_t pid, int cpu, struct perf_event_attr attr)
{
	cpu_pin(CPU);
	return open_attr(pid, cpu, attr);
}

static int open_self(const char *event)
{
	return open_on(0, -1, event_attr("%s", event));
}

static void loop_is_counted_exactly(void **state)
{
	assert_int_equal(count_in_loop(open_self("cpu/event=0xc0/u")),
			 TURNS * LOOP_LENGTH);
}

static void every_field_changes_the_count(void **state)
{
	static const struct {
		const char *terms;
		unsigned int per_4_instructions;
	} cases[] = {
		{ "event=0x3c", 8 },
		{ "event=0x00,umask=3", 3 },
		{ "event=0xc4", 1 },
		{ "event=0xc5", 0 },
		{ "event=0xc0,cmask=1", 3 },
		{ "event=0xc0,cmask=2", 1 },
		{ "event=0xc0,cmask=1,inv=1", 5 },
		{ "event=0xc0,cmask=1,edge=1", 2 },
	};
	size_t i;

	cpu_pin(CPU);
	for (i = 0; i < ARRAY_SIZE(cases); i++)
		check_rate("cpu", cases[i].terms, cases[i].per_4_instructions);
}

static void kernel_count_agrees_with_the_meter(void **state)
{
	int fd = open_on(-1, CPU, event_attr("cpu/event=0xc0/k"));
	uint64_t counted = event_count(fd);
	uint64_t metered = lab_cpu_meter(LAB_KERNEL_INSTRUCTIONS, CPU);

	make_system_calls();
	spin(TURNS);
	metered = lab_cpu_meter(LAB_KERNEL_INSTRUCTIONS, CPU) - metered;
	assert_within(event_count(fd) - counted, metered, 0.5);
}

static void injection_needs_the_event_and_ring(void **state)
{
	int user = open_self("cpu/event=0x2e,umask=0x41/u");
	int kernel = open_self("cpu/event=0x2e,umask=0x41/k");
	int other = open_self("cpu/event=0x2e,umask=0x4f/");

	lab_core_inject(CPU, 0x412e, 1234);
	lab_core_inject(CPU, 0x412e | LAB_CORE_IN_KERNEL, 56);
	lab_core_inject(SIBLING, 0x412e, 7);
	assert_int_equal(event_count(user), 1234);
	assert_int_equal(event_count(kernel), 56);
	assert_int_equal(event_count(other), 0);
}

static void sibling_counts_with_any_thread(void **state)
{
	int own = open_on(-1, CPU, event_attr("cpu/event=0xc0/u"));
	int both = open_on(-1, CPU, event_attr("cpu/event=0xc0,any=1/u"));

	cpu_pin(SIBLING);
	assert_int_equal(count_in_loop(own), 0);
	assert_int_equal(count_in_loop(both), TURNS * LOOP_LENGTH);
}

static void rdpmc_reads_the_counter(void **state)
{
	check_rdpmc(open_self("cpu/event=0xc0/u"));
}

static void overflow_is_exact_unless_it_skids(void **state)
{
	check_overflow("cpu", CPU);
}

static void perf_counts_and_records(void **state)
{
	const char *work =
		"dd if=/dev/zero of=/dev/null count=2000 status=none";
	const char *output =
		shell("perf stat -x ';' -e '{instructions,cycles}' %s", work);
	double instructions =
		perf_stat_find(output, NULL, "instructions").value;

	assert_within(perf_stat_find(output, NULL, "cycles").value,
		      2 * instructions, 0.1);
	output = shell("perf record -B -e instructions -c 50000 -o /tmp/p %s",
		       work);
	assert_contains(output, "Captured and wrote");
	output = shell("perf script -i /tmp/p -F period | wc -l");
	assert_within(atof(output), instructions / 50000, 25);
}

static void watchdog_takes_its_nmi(void **state)
{
	check_watchdog(CPU, 0x3c);
}

static void reserved_bits_fault(void **state)
{
	assert_false(write_faults(CPU, MSR_SELECT0, 0));
	assert_true(write_faults(CPU, MSR_SELECT0, 1ULL << 40));
	assert_true(write_faults(CPU, MSR_CONTROL, 1ULL << 20));
	assert_true(write_faults(CPU, MSR_STATUS, 0));
	assert_true(write_faults(CPU, 0x4c1, 1ULL << 48));
}

static void registers_follow_the_counter(void **state)
{
	const uint64_t llc_misses = 0x412e;

	lab_core_poke(CPU, MSR_PMC0, 0x1fffffffe);
	assert_int_equal(lab_core_peek(CPU, MSR_PMC0), COUNTER_MASK - 1);
	lab_core_poke(CPU, MSR_SELECT0, SELECT_USR_ENABLE | llc_misses);
	assert_true(lab_core_peek(CPU, MSR_IN_USE) & 1);

	lab_core_poke(CPU, MSR_CONTROL, 0);
	lab_core_inject(CPU, llc_misses, 100);
	lab_core_poke(CPU, MSR_CONTROL, 1);
	lab_core_inject(CPU, llc_misses, 5);
	assert_int_equal(lab_core_peek(CPU, MSR_PMC0), 3);
	assert_int_equal(lab_core_peek(CPU, MSR_STATUS), 1);

	lab_core_poke(CPU, MSR_STATUS_CLEAR, 1);
	lab_core_poke(CPU, MSR_SELECT0, 0);
	assert_int_equal(lab_core_peek(CPU, MSR_STATUS), 0);
	assert_false(lab_core_peek(CPU, MSR_IN_USE) & 1);
}

static void wrong_counter_is_a_complaint(void **state)
{
	/* Skylake has 4 counters here, and the others keep 0xd0 on those 4. */
	bool skx = machine_is("skx");
	uint32_t select = MSR_SELECT0 + (skx ? 3 : 4);

	lab_allow_complaints(true);
	lab_core_poke(CPU, select, SELECT_USR_ENABLE | (skx ? 0x01c0 : 0x81d0));
	lab_core_poke(CPU, select, 0);
	assert_contains(lab_last_complaint(), "cannot count");
}

static void trace_accounts_for_the_kernel(void **state)
{
	uint64_t metered, traced = 0;
	struct lab_stretch block;
	unsigned int i;

	lab_trace(true);
	metered = lab_cpu_meter(LAB_KERNEL_INSTRUCTIONS, LAB_ALL);
	make_system_calls();
	metered = lab_cpu_meter(LAB_KERNEL_INSTRUCTIONS, LAB_ALL) - metered;
	lab_trace(false);

	for (i = 0; (block = lab_trace_block(i)).address; i++)
		traced += block.instructions;
	assert_within(traced, metered, 0.5);
	/* A timer interrupt is longer than this, and the loop far longer. */
	assert_in_range(lab_trace_longest().instructions, 100, metered / 10);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(loop_is_counted_exactly),
		guest_test(every_field_changes_the_count),
		guest_test(kernel_count_agrees_with_the_meter),
		guest_test(injection_needs_the_event_and_ring),
		guest_test(sibling_counts_with_any_thread),
		guest_test(rdpmc_reads_the_counter),
		guest_test(overflow_is_exact_unless_it_skids),
		guest_test(perf_counts_and_records),
		guest_test(watchdog_takes_its_nmi),
		guest_test(reserved_bits_fault),
		guest_test(registers_follow_the_counter),
		guest_test(wrong_counter_is_a_complaint),
		guest_test(trace_accounts_for_the_kernel),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
