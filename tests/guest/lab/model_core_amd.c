// SPDX-License-Identifier: GPL-2.0
/*
 * The lab's core PMU of AMD, judged by the kernel's own "cpu" PMU.
 *
 * lab-all: --driver none --machine {rome|genoa} --kernel @ends
 * lab-all: --driver none --machine turin,core-counters=4,narrow-merge --kernel newest
 * lab-all: --driver none --machine genoa,status-needs-int
 * lab-all: --driver none --machine genoa,loose-merge,no-carry -- *merge*
 * lab-all: --driver none --machine {rome,naples|rome,milan|turin,venice} --kernel newest
 * lab-all: --driver none --machine {rome,perfctr-core=0|genoa,perfmon-v2=0}
 * reads: tests/guest/lab/model_core.h
 */
#include "model_core.h"
#include "svm.h"

#define CPU 1

#define MSR_LEGACY_SELECT(n) (0xc0010000 + (n))
#define MSR_LEGACY_COUNTER(n) (0xc0010004 + (n))
#define MSR_SELECT(n) (0xc0010200 + 2 * (n))
#define MSR_COUNTER(n) (0xc0010201 + 2 * (n))
#define MSR_STATUS 0xc0000300
#define MSR_CONTROL 0xc0000301
#define MSR_STATUS_CLEAR 0xc0000302

#define SELECT_GUEST (1ULL << 40)
#define SELECT_HOST (1ULL << 41)
#define SELECT_MERGE 0xf004000ff
#define FLOPS 0xff03

static bool has_option(const char *option)
{
	return strstr(getenv("LAB_MACHINE") ?: "", option);
}

static bool has_extension(void)
{
	return !has_option("perfctr-core=0");
}

static bool has_perfmon_v2(void)
{
	return !machine_is("rome") && !has_option("perfmon-v2=0");
}

static unsigned int pmu_size(void)
{
	return has_extension() && !has_option("core-counters=4") ? 6 : 4;
}

static void cpuid_and_registers_agree(void **state)
{
	struct leaf leaf = leaf_of(CPU, 0x80000022, 0);

	assert_int_equal(leaf_of(CPU, 0x80000001, 0).ecx >> 23 & 1, has_extension());
	assert_int_equal(leaf.eax & 1, has_perfmon_v2());
	assert_int_equal(leaf.ebx & 0xf, has_perfmon_v2() ? pmu_size() : 0);
	assert_int_equal(read_faults(CPU, MSR_STATUS), !has_perfmon_v2());
	assert_int_equal(read_faults(CPU, MSR_COUNTER(pmu_size() - 1)),
			 !has_extension());
	assert_true(read_faults(CPU, MSR_SELECT(pmu_size())));

	lab_core_poke(CPU, MSR_LEGACY_COUNTER(3), 1234);
	if (has_extension())
		assert_int_equal(lab_core_peek(CPU, MSR_COUNTER(3)), 1234);
}

static void every_counter_counts(void **state)
{
	check_counters("cpu", CPU, pmu_size());
}

static void every_field_changes_the_count(void **state)
{
	cpu_pin(CPU);
	check_rate("cpu", "event=0xc0", 4);
	check_rate("cpu", "event=0x76", 8);
	check_rate("cpu", "event=0xc2", 1);
	check_rate("cpu", "event=0x120,umask=1", machine_is("rome") ? 0 : 3);
	check_rate("cpu", "event=0x20,umask=1", 0);
	check_rate("cpu", "event=0x1c0", 0);
	check_rate("cpu", "event=0x3c", 0);
	check_rate("cpu", "event=0xc0,cmask=2", 1);
	check_rate("cpu", "event=0xc0,cmask=1,inv=1", 5);
	check_rate("cpu", "event=0xc0,cmask=1,edge=1", 2);
}

static void injection_needs_all_12_bits_and_the_ring(void **state)
{
	int high = open_attr(-1, CPU, event_attr("cpu/event=0x18e/u"));
	int low = open_attr(-1, CPU, event_attr("cpu/event=0x8e/u"));
	int kernel = open_attr(-1, CPU, event_attr("cpu/event=0x18e/k"));

	lab_core_inject(CPU, 0x10000008e, 1234);
	lab_core_inject(CPU, 0x10000008e | LAB_CORE_IN_KERNEL, 56);
	assert_int_equal(event_count(high), 1234);
	assert_int_equal(event_count(low), 0);
	assert_int_equal(event_count(kernel), 56);
}

static void overflow_is_exact_unless_it_skids(void **state)
{
	check_overflow("cpu", CPU);
}

static void rdpmc_reads_the_counter(void **state)
{
	cpu_pin(CPU);
	check_rdpmc(open_attr(0, -1, event_attr("cpu/event=0xc0/u")));
}

static void watchdog_takes_its_nmi(void **state)
{
	check_watchdog(CPU, 0x76);
}

static void kernel_counts_the_host_and_no_guest(void **state)
{
	struct perf_event_attr attr = event_attr("cpu/event=0xc0/u");

	cpu_pin(CPU);
	attr.exclude_guest = 1;
	assert_int_equal(count_in_loop(open_attr(0, -1, attr)), TURNS * LOOP_LENGTH);
	attr.exclude_guest = 0;
	attr.exclude_host = 1;
	assert_int_equal(count_in_loop(open_attr(0, -1, attr)), 0);
}

static int open_excluding(bool host, bool guest)
{
	struct perf_event_attr attr = event_attr("cpu/event=0xc0/");

	attr.exclude_host = host;
	attr.exclude_guest = guest;
	return open_attr(0, -1, attr);
}

static void kernel_tells_a_kvm_guest_from_its_host(void **state)
{
	const uint64_t work = TURNS * LOOP_LENGTH;
	uint64_t before;
	int host, guest, both;

	cpu_pin(CPU);
	kvm_start();
	kvm_run(1);
	host = open_excluding(false, true);
	guest = open_excluding(true, false);
	both = open_excluding(false, false);
	assert_true(lab_core_peek(CPU, MSR_LEGACY_SELECT(0)) & SELECT_HOST);

	kvm_run(10 * TURNS);
	assert_within(event_count(guest), 10 * work, 0.001);
	assert_true(event_count(host) < work);
	assert_in_range(event_count(both), 10 * work, 11 * work);

	before = event_count(guest);
	spin(10 * TURNS);
	assert_int_equal(event_count(guest), before);
	assert_in_range(event_count(host), 10 * work, 11 * work);
	close_events();
	kvm_stop();
}

/* Without the extension Linux pairs nothing, and the event is a complaint. */
static void kernel_merges_pairs_of_counters(void **state)
{
	const uint64_t step = 1ULL << 46;
	unsigned int i, pairs = pmu_size() / 2;
	int fds[3];

	cpu_pin(CPU);
	lab_allow_complaints(!has_extension());
	for (i = 0; i < pairs; i++)
		fds[i] = open_attr(-1, CPU, event_attr("cpu/config=%#x/u", FLOPS));
	/* No read comes between, so the count needs the overflow's interrupt. */
	for (i = 0; i < 9; i++)
		lab_core_inject(CPU, FLOPS, step);
	for (i = 0; i < pairs; i++)
		assert_int_equal(event_count(fds[i]), has_extension() ? 9 * step : 0);
}

/* Starts counter 0 from @value, injects 5 events, and reads the counter. */
static uint64_t run_counter(uint64_t select, uint64_t value)
{
	lab_core_poke(CPU, MSR_LEGACY_COUNTER(0), value);
	lab_core_poke(CPU, MSR_LEGACY_SELECT(0), SELECT_USR_ENABLE | select);
	lab_core_inject(CPU, select & 0xffff, 5);
	value = lab_core_peek(CPU, MSR_LEGACY_COUNTER(0));
	lab_core_poke(CPU, MSR_LEGACY_SELECT(0), 0);
	return value;
}

static void registers_follow_the_counter(void **state)
{
	bool narrow = has_option("narrow-merge");

	lab_core_options("");
	lab_core_poke(CPU, MSR_LEGACY_SELECT(1), SELECT_MERGE);
	assert_int_equal(run_counter(FLOPS, COUNTER_MASK),
			 4 + (narrow ? 0 : 1ULL << 48));
	assert_int_equal(lab_core_peek(CPU, MSR_LEGACY_COUNTER(1)), 1);
	lab_core_poke(CPU, MSR_LEGACY_SELECT(1), 0);
	if (!has_perfmon_v2())
		return;

	assert_int_equal(lab_core_peek(CPU, MSR_STATUS), 0);
	assert_int_equal(run_counter(0x2e, COUNTER_MASK), 4);
	assert_int_equal(lab_core_peek(CPU, MSR_STATUS), !has_option("status-needs-int"));
	lab_core_poke(CPU, MSR_STATUS_CLEAR, UINT64_MAX);
	assert_int_equal(lab_core_peek(CPU, MSR_STATUS), 0);
	lab_core_poke(CPU, MSR_CONTROL, 0);
	assert_int_equal(run_counter(0x2e, 0), 0);
}

static void check_host_and_guest_bits(uint64_t host_only, uint64_t guest_only)
{
	assert_int_equal(run_counter(0x2e | SELECT_HOST, 0), host_only);
	assert_int_equal(run_counter(0x2e | SELECT_GUEST, 0), guest_only);
	assert_int_equal(run_counter(0x2e | SELECT_HOST | SELECT_GUEST, 0), 5);
	assert_int_equal(run_counter(0x2e, 0), 5);
}

static void host_and_guest_bits_follow_svm(void **state)
{
	for (int ignored = 0; ignored < 2; ignored++) {
		lab_core_options(text("ignore-host-guest=%d", ignored));
		svm_set(CPU, true);
		check_host_and_guest_bits(5, 0);
		svm_set(CPU, false);
		check_host_and_guest_bits(5 * ignored, 5 * ignored);
	}

	/* A counter that already runs needs no new write. */
	lab_core_options("");
	lab_core_poke(CPU, MSR_LEGACY_SELECT(0), SELECT_USR_ENABLE | SELECT_HOST | 0xc0);
	cpu_pin(CPU);
	for (int turn = 0; turn < 3; turn++) {
		svm_set(CPU, turn == 1);
		spin(10 * TURNS);
	}
	assert_within(lab_core_peek(CPU, MSR_LEGACY_COUNTER(0)),
		      10 * TURNS * LOOP_LENGTH, 1);
	lab_core_options("");
}

static void merge_may_skip_the_carry_or_the_global_bit(void **state)
{
	lab_core_options("no-carry");
	lab_core_poke(CPU, MSR_LEGACY_SELECT(1), SELECT_MERGE);
	assert_int_equal(run_counter(FLOPS, COUNTER_MASK), 4);
	assert_int_equal(lab_core_peek(CPU, MSR_LEGACY_COUNTER(1)), 0);
	if (!has_perfmon_v2())
		return;
	assert_int_equal(lab_core_peek(CPU, MSR_STATUS), !has_option("status-needs-int"));

	for (int loose = 1; loose >= 0; loose--) {
		lab_allow_complaints(!loose);
		lab_core_options(text("loose-merge=%d", loose));
		lab_core_poke(CPU, MSR_CONTROL, 1);
		lab_core_poke(CPU, MSR_LEGACY_SELECT(1), SELECT_MERGE);
		assert_int_equal(run_counter(FLOPS, 0), 5 * loose);
	}
	assert_contains(lab_last_complaint(), "unmerged");
}

static void misuse_is_a_complaint(void **state)
{
	lab_core_options("");
	lab_allow_complaints(true);
	assert_int_equal(run_counter(FLOPS, 0), 0);
	assert_contains(lab_last_complaint(), "unmerged");
	assert_false(write_faults(CPU, MSR_LEGACY_SELECT(0), 1 << 21));
	assert_contains(lab_last_complaint(), "cannot take the bits 0x200000");
	assert_int_equal(lab_core_peek(CPU, MSR_LEGACY_SELECT(0)), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(cpuid_and_registers_agree),
		guest_test(every_counter_counts),
		guest_test(every_field_changes_the_count),
		guest_test(injection_needs_all_12_bits_and_the_ring),
		guest_test(overflow_is_exact_unless_it_skids),
		guest_test(rdpmc_reads_the_counter),
		guest_test(watchdog_takes_its_nmi),
		guest_test(kernel_counts_the_host_and_no_guest),
		guest_test(kernel_tells_a_kvm_guest_from_its_host),
		guest_test(kernel_merges_pairs_of_counters),
		guest_test(registers_follow_the_counter),
		guest_test(host_and_guest_bits_follow_svm),
		guest_test(merge_may_skip_the_carry_or_the_global_bit),
		guest_test(misuse_is_a_complaint),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
