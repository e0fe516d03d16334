// SPDX-License-Identifier: GPL-2.0
/*
 * The global controls of the model's clients stop counters where Linux says
 * that they do, and the in-tree driver's remedies work.
 *
 * lab-all: --driver in-tree --kernel newest --machine adl
 * lab-all: --driver in-tree --kernel newest --machine skl -- package*
 * lab-all: --driver in-tree --kernel newest --machine ptl -- frozen*
 */
#include "boxes.h"

#define IMC LAB_BOX("imc", 0, 0)

static bool counts_with_no_driver(void)
{
	uint64_t before = lab_peek(IMC, LAB_COUNTER, 0);

	lab_poke(IMC, LAB_CONTROL, 0, PLAIN_CODE);
	lab_inject(IMC, LAB_EVENT(PLAIN_CODE), 1);
	lab_poke(IMC, LAB_CONTROL, 0, 0);
	return lab_peek(IMC, LAB_COUNTER, 0) != before;
}

static void frozen_memory_counters_wait_for_the_driver(void **state)
{
	int fd;

	use_driver("none");
	lab_lose_registers();
	assert_int_equal(counts_with_no_driver(), machine_is("adl"));
	if (machine_is("adl"))
		lab_option("frozen-sockets");
	assert_false(counts_with_no_driver());

	use_driver("in-tree");
	fd = open_raw("uncore_imc_0", 0, LAB_EVENT(PLAIN_CODE));
	lab_inject(IMC, LAB_EVENT(PLAIN_CODE), 42);
	assert_int_equal(event_count(fd), 42);
}

static void package_c7_stops_counts_until_the_next_enable(void **state)
{
	struct lab_box cbox = LAB_BOX("cbox", 0, 1);
	int fd = open_raw("uncore_cbox_1", 0, LAB_EVENT(PLAIN_CODE));

	sleep_ms(100);
	lab_inject(cbox, LAB_EVENT(PLAIN_CODE), 1);
	lab_option("package-c7");
	sleep_ms(100);
	lab_option("package-c7=0");
	assert_int_equal(lab_peek(cbox, LAB_GLOBAL_CONTROL, 0), 0);
	lab_inject(cbox, LAB_EVENT(PLAIN_CODE), 2);

	event_disable(fd);
	event_enable(fd);
	lab_inject(cbox, LAB_EVENT(PLAIN_CODE), 4);
	assert_int_equal(event_count(fd), 1 + 4);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(frozen_memory_counters_wait_for_the_driver),
		guest_test(package_c7_stops_counts_until_the_next_enable),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
