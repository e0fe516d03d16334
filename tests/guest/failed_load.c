// SPDX-License-Identifier: GPL-2.0
/*
 * Loading pmubox.ko while allocations fail.  The lab scans for leaks at the end.
 *
 * lab: --kernel debug --machine spr,small -- some*
 * lab-all: --kernel debug --machine spr,small,chas=2,channels=2 --timeout 3600 -- every*
 */
#include <pmubox.h>

#include "failing.h"
#include "spare.h"

static unsigned int pmus, mappings;

static unsigned int count_pmus(void)
{
	return pmu_count("uncore_*") + pmu_count("socket_*");
}

static int load(void)
{
	return module_try_load("pmubox", "");
}

static void unload(int result)
{
	/* A box that cannot be mapped is left out, but never in silence. */
	if (!result) {
		if (!log_count(" skipped")) {
			assert_int_equal(count_pmus(), pmus);
			assert_string_equal(file_read("/sys/module/pmubox/dead_boxes"), "");
		}
		module_unload("pmubox");
	}
	assert_false(module_loaded("pmubox"));
	assert_false(file_exists(PMUBOX_DEVICE));
	assert_int_equal(count_pmus(), 0);
	assert_int_equal(count_mappings(), mappings);
}

/* The work grows with the square of the PMUs, so keep a unit for each method. */
static void shrink_machine(void)
{
	struct lab_box_info info;

	for (unsigned int i = 0; lab_describe(LAB_EVERY_BOX, i, &info); i++) {
		if (!info.free_running && !strstr("cha imc m2m", info.unit))
			lab_fault(LAB_BOX(info.unit, info.socket, info.box),
				  LAB_UNLISTED);
	}
	use_driver("pmubox");
	assert_int_equal(log_count(" skipped"), 0);
}

static void fail_loads(unsigned int depth, unsigned int stride)
{
	const struct sweep sweep = { "load", load, unload };

	shrink_machine();
	pmus = count_pmus();
	module_unload("pmubox");
	mappings = count_mappings();
	fail_in_turn(&sweep, depth, stride);
	module_load("pmubox");
	assert_int_equal(count_pmus(), pmus);
	assert_pmu_counts("uncore_cha_0", "cha");
}

static void some_allocations_of_the_driver(void **state)
{
	fail_loads(OWN_ALLOCATIONS, 37);
}

static void every_allocation_of_the_driver(void **state)
{
	fail_loads(OWN_ALLOCATIONS, 1);
}

/* To the driver, these are all the same: a PMU that cannot be registered. */
static void every_so_often_one_of_the_kernel(void **state)
{
	fail_loads(ALL_ALLOCATIONS, 41);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(some_allocations_of_the_driver),
		guest_test(every_allocation_of_the_driver),
		guest_test(every_so_often_one_of_the_kernel),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
