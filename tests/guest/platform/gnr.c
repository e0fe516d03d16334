// SPDX-License-Identifier: GPL-2.0
/*
 * Granite Rapids and its kin, on a kernel that knows none of them.
 *
 * lab: --machine gnr
 * lab-all: --machine gnr --kernel 5.10
 * lab-all: --machine gnr,srf --kernel @ends
 */
#include "counters.h"

static void boxes_have_the_names_of_newer_kernels(void **state)
{
	static const char *const names[][2] = {
		{ "cha_35", "0_35" },	{ "iio_2", "1_2" },
		{ "irp_2", "2_2" },	{ "pcu_0", "4_0" },
		{ "ubox", "5" },	{ "imc_7", "6_7" },
		{ "upi_0", "8_0" },	{ "b2hot_0", "15_0" },
		{ "b2cmi_7", "16_7" },	{ "b2cxl_0", "17_0" },
		{ "b2upi_0", "18_0" },	{ "mdf_sbo_0", "20_0" },
	};
	int last = pmu_count("uncore_cha_*") - 1;

	assert_string_equal(file_read(PMU_DIR "/uncore_cha_%d/alias", last),
			    text("uncore_type_0_%d", last));
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		assert_string_equal(file_read(PMU_DIR "/uncore_%s/alias", names[i][0]),
				    text("uncore_type_%s", names[i][1]));
	assert_int_equal(pmu_count("uncore_type_*"), 0);
}

static void plain_cas_count_adds_both_schedulers(void **state)
{
	int first = event_open(1, "uncore_imc_4/cas_count_read_sch0/");
	int second = event_open(1, "uncore_imc_4/cas_count_read_sch1/");
	int reads = event_open(1, "uncore_imc_4/cas_count_read/");
	int writes = event_open(1, "uncore_imc_4/cas_count_write/");

	lab_inject(LAB_BOX("imc", 1, 4), LAB_EVENT(0xcf05), 1000);
	lab_inject(LAB_BOX("imc", 1, 4), LAB_EVENT(0xcf06), 3000);
	lab_inject(LAB_BOX("imc", 1, 4), LAB_EVENT(0xf005), 10);
	lab_inject(LAB_BOX("imc", 1, 4), LAB_EVENT(0xf006), 30);
	assert_int_equal(event_count(first), 1000);
	assert_int_equal(event_count(second), 3000);
	assert_int_equal(event_count(reads), 4000);
	assert_int_equal(event_count(writes), 40);
}

/* A channel's controls are four bytes apart. */
static void upper_umask_of_a_channel_is_refused(void **state)
{
	assert_int_equal(event_try(0, -1, "uncore_imc_0/event=5,umask=0x1cf/"),
			 -EINVAL);
}

static void upper_umask_reaches_a_wide_mmio_control(void **state)
{
	int fd = event_open(0, "uncore_b2cxl_1/event=7,umask=0x301/");

	lab_inject(LAB_BOX("b2cxl", 0, 1), LAB_EVENT(0x107), 5);
	lab_inject(LAB_BOX("b2cxl", 0, 1), LAB_EVENT(0x300000107), 700);
	assert_int_equal(event_count(fd), 700);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(boxes_have_the_names_of_newer_kernels),
		guest_test(plain_cas_count_adds_both_schedulers),
		guest_test(upper_umask_of_a_channel_is_refused),
		guest_test(upper_umask_reaches_a_wide_mmio_control),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
