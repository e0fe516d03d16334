// SPDX-License-Identifier: GPL-2.0
/*
 * The guest and the tests' library, judged by the in-tree driver.
 *
 * lab: --driver in-tree --kernel newest
 * lab-all: --driver in-tree --kernel 6.12
 */
#include "guest.h"

#define CAS_READ LAB_EVENT(0xcf05)

static void named_event_counts_on_its_socket(void **state)
{
	int near = event_open(0, "uncore_imc_3/cas_count_read/");
	int far = event_open(1, "uncore_imc_3/event=5,umask=0xcf/");

	lab_inject(LAB_BOX("imc", 1, 3), CAS_READ, 12345);
	assert_int_equal(event_count(near), 0);
	assert_int_equal(event_count(far), 12345);
}

static void split_field_is_encoded(void **state)
{
	const char *terms = "event=0x35,umask=0xc817fe01,filter_tid=3";
	struct perf_event_attr attr = event_attr("uncore_cha_0/%s/u", terms);

	assert_int_equal(attr.config, 0xc817fe00000135);
	assert_int_equal(attr.config1, 3);
	assert_true(attr.exclude_kernel && !attr.exclude_user);
}

static void perf_stat_is_parsed(void **state)
{
	const char *output = shell("perf stat -x ';' -a --per-socket -e %s %s",
				   "uncore_imc_0/event=5,umask=0xcf/",
				   "labctl inject imc:1:0 0xcf05 777");

	assert_within(perf_stat_find(output, "S0", "imc_0").value, 0, 0);
	assert_within(perf_stat_find(output, "S1", "imc_0").value, 777, 0);
}

static void log_starts_at_the_mark(void **state)
{
	file_write("/dev/kmsg", "a line before\n");
	log_mark();
	file_write("/dev/kmsg", "a line after\n");
	assert_int_equal(log_count("a line"), 1);
	assert_contains(log_text(), "a line after");
}

static void drivers_come_and_go(void **state)
{
	use_driver("none");
	assert_int_equal(pmu_count("uncore_*"), 0);
	use_driver("in-tree");
	assert_int_equal(pmu_count("uncore_imc_[0-9]"), 8);
	assert_int_equal(module_try_load("intel_uncore", NULL), -EEXIST);
}

static void msr_is_per_cpu(void **state)
{
	const uint32_t tsc_aux = 0xc0000103;

	assert_int_equal(msr_read(0, tsc_aux) & 0xfff, 0);
	assert_int_equal(msr_read(3, tsc_aux) & 0xfff, 3);
}

/* Garbage there crashes the kernel, if an interrupt follows its allocator's exchange. */
static void wide_exchange_keeps_the_other_flags(void **state)
{
	unsigned __int128 pair = 0;
	uint64_t flags, low = 0, high = 0;

	/* Below the red zone. popf ends a block, with the flags in their plain form. */
	asm volatile("sub $128, %%rsp; pushf; popf; cmp $0x7f000000, %%rax\n"
		     "cmpxchg16b (%3); pushf; pop %0; add $128, %%rsp"
		     : "=&r"(flags), "+a"(low), "+d"(high) : "r"(&pair) : "cc", "memory");
	/* The carry of the comparison, and no reserved bit. */
	assert_int_equal(flags & ~0x3ffffeULL, 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(named_event_counts_on_its_socket),
		guest_test(split_field_is_encoded),
		guest_test(perf_stat_is_parsed),
		guest_test(log_starts_at_the_mark),
		guest_test(drivers_come_and_go),
		guest_test(msr_is_per_cpu),
		guest_test(wide_exchange_keeps_the_other_flags),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
