// SPDX-License-Identifier: GPL-2.0
/*
 * Units that stand still until their global control is written count again
 * after a suspend, on the boot CPU's socket too.
 *
 * lab-all: --tmpfs --machine gnr,srf,small --kernel debug
 * lab-all: --tmpfs --machine {gnr,srf,small|dmr} --kernel @ends
 * lab-all: --tmpfs --machine {mtl,crossed-gates|lnl,frozen-sockets|ptl,two-globals,wide-freeze}
 */
#include "counters.h"

static void gated_units_count_after_suspend(void **state)
{
	struct lab_box_info info;
	unsigned int units = 0;

	suspend_to_ram();
	for_each_box(&info)
		if (!info.box && named_pmu(&info))
			assert_box_counts(&info, 100 + units++);
	assert_true(units >= (lab_count_boxes(LAB_BOX(NULL, 1, LAB_ALL)) ? 16 : 5));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(gated_units_count_after_suspend),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
