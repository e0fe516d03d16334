// SPDX-License-Identifier: GPL-2.0
/*
 * What no dump of CPUID settles: subleaves 0 and 3 of leaf 0x23, and the counters
 * of Lakefield's big core.  The kernel's own PMU counts under each choice.
 *
 * lab-all: --driver none --machine {ptl|ptl,leaf-23-0=3:0,leaf-23-3=0} --kernel newest -- *23*
 * lab-all: --driver none --machine adl,model=0x8a,hybrid,leaf-a=07300405:4:7:8603 -- lake*
 * reads: tests/guest/lab/model_core.h
 */
#include "model_core.h"

#define BIG 1
#define ATOM 3

#define MSR_SELECT0 0x186
#define MSR_FIXED0 0x309
#define MSR_CONTROL 0x38f
#define MSR_FULL_COUNTER0 0x4c1

#define SELECT_EQUAL (1ULL << 36)
#define SELECT_UMASK2 (1ULL << 40)

static void kernel_follows_leaf_23(void **state)
{
	bool extended = leaf_of(BIG, 0x23, 0).ebx;

	assert_int_equal(extended, !strstr(getenv("LAB_MACHINE") ?: "", "leaf-23-0"));
	check_counters("cpu_core", BIG, 10);
	check_rate("cpu_core", "event=0xc4", 1);
	/* The kernel drops a field that the CPU does not announce. */
	check_rate("cpu_core", "config=0x100000000c4", !extended);
	check_rate("cpu_core", "config=0x10010000c0", extended ? 2 : 3);
	check_counters("cpu_atom", ATOM, 8);
}

static void select_has_the_fields_of_leaf_23(void **state)
{
	for (unsigned int ebx = 0; ebx < 4; ebx++) {
		lab_core_options(text("leaf-23-0=b:%x", ebx));
		assert_int_equal(leaf_of(ATOM, 0x23, 0).ebx, ebx);
		assert_int_equal(write_faults(ATOM, MSR_SELECT0, SELECT_UMASK2), !(ebx & 1));
		assert_int_equal(write_faults(ATOM, MSR_SELECT0, SELECT_EQUAL), !(ebx & 2));
	}
}

static void leaf_23_has_only_the_subleaves_that_it_lists(void **state)
{
	static const uint32_t lists[] = { 0x1, 0x3, 0x9, 0x3f };

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
		lab_core_options(text("leaf-23-0=%x:3,leaf-23-3=5", lists[i]));
		assert_int_equal(leaf_of(BIG, 0x23, 0).eax, lists[i]);
		assert_int_equal(leaf_of(BIG, 0x23, 1).eax, lists[i] & 2 ? 0x3ff : 0);
		assert_int_equal(leaf_of(BIG, 0x23, 2).eax, 0);
		assert_int_equal(leaf_of(BIG, 0x23, 3).eax, lists[i] & 8 ? 5 : 0);
		assert_false(read_faults(BIG, MSR_FULL_COUNTER0 + 9));
	}
}

static void check_core(int cpu, unsigned int general, unsigned int fixed)
{
	assert_false(read_faults(cpu, MSR_SELECT0 + general - 1));
	assert_true(read_faults(cpu, MSR_SELECT0 + general));
	assert_false(read_faults(cpu, MSR_FIXED0 + fixed - 1));
	assert_true(read_faults(cpu, MSR_FIXED0 + fixed));
	assert_int_equal(lab_core_peek(cpu, MSR_CONTROL), (1 << general) - 1);
	/* The kernel drives every core by the leaf that it read at boot. */
	check_counters("cpu", cpu, 4);
}

static void check_leaf_a(int cpu, struct leaf expected)
{
	struct leaf leaf = leaf_of(cpu, 0xa, 0);

	assert_memory_equal(&leaf, &expected, sizeof(leaf));
}

static void lakefields_big_core_may_have_more_counters(void **state)
{
	const struct leaf dumped = { 0x07300405, 4, 7, 0x8603 };

	lab_core_options("");
	check_core(BIG, 4, 3);
	check_core(ATOM, 4, 3);

	lab_core_options("big-counters=ff-f");
	check_core(BIG, 8, 4);
	check_core(ATOM, 4, 3);
	check_leaf_a(BIG, dumped);

	lab_core_options("big-counters=ff-f,own-leaf-a");
	check_leaf_a(BIG, (struct leaf){ 0x07300805, 4, 0xf, 0x8604 });
	check_leaf_a(ATOM, dumped);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(kernel_follows_leaf_23),
		guest_test(select_has_the_fields_of_leaf_23),
		guest_test(leaf_23_has_only_the_subleaves_that_it_lists),
		guest_test(lakefields_big_core_may_have_more_counters),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
