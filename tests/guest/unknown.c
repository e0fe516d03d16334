// SPDX-License-Identifier: GPL-2.0
/*
 * A CPU that the driver does not know runs on its discovery tables alone.
 *
 * lab: --machine unknown
 * lab-all: --machine unknown --kernel {6.12|newest}
 * lab-all: --machine unknown,numa-off
 */
#include "counters.h"

static void log_names_the_model(void **state)
{
	const char *model = shell("awk '$1 == \"model\" { print $3; exit }' %s",
				  "/proc/cpuinfo");

	use_driver("pmubox");
	assert_contains(log_text(),
			text("unknown CPU (family 6, model %#x)", atoi(model)));
}

static void boxes_count_under_their_type_ids(void **state)
{
	static const struct {
		const char *unit;
		int id;
	} types[] = { { "cha", 0 }, { "imc", 6 }, { "m2m", 7 } };
	struct lab_box_info info;

	for (size_t t = 0; t < ARRAY_SIZE(types); t++) {
		struct lab_box boxes = LAB_BOX(types[t].unit, LAB_ALL, LAB_ALL);

		assert_int_equal(2 * pmu_count(text("uncore_type_%d_*", types[t].id)),
				 lab_count_boxes(boxes));
		for (int i = 0; lab_describe(boxes, i, &info); i++)
			assert_box_counts(&info, 1000 + i);
	}
	assert_int_equal(pmu_count("uncore_type_*"), pmu_count("uncore_*"));
}

static void only_the_common_fields_are_offered(void **state)
{
	assert_string_equal(shell("cd " PMU_DIR "/uncore_type_0_0/format; echo *"),
			    "edge event inv thresh umask");
	assert_int_equal(pmu_count("uncore_*/alias"), 0);
	assert_int_equal(pmu_count("uncore_*/events/*"), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(log_names_the_model),
		guest_test(boxes_count_under_their_type_ids),
		guest_test(only_the_common_fields_are_offered),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
