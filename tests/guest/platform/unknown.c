// SPDX-License-Identifier: GPL-2.0
/*
 * A CPU that the driver does not know runs on its discovery tables alone.
 *
 * lab: --machine unknown
 * lab-all: --machine unknown --kernel @stock
 * lab-all: --machine unknown,numa-off
 * lab-all: --machine unknown,small,narrow-m3upi -- *step*
 * lab-all: --machine {unknown|spr},small,narrow-m3upi -- each_event_has_its_own*
 *
 * These units have no known clock event, and their controls reserve bit 17.
 * lab-all: --machine ptl,model=0xfa -- each_event_has_its_own*
 */
#include "counters.h"
#include "engine.h"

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

static void assert_own_counters(const struct lab_box_info *info)
{
	int fds[8];

	assert_in_range(info->counters, 1, ARRAY_SIZE(fds));
	for (unsigned int i = 0; i < info->counters; i++)
		fds[i] = event_open(info->socket, "%s/event=%d/", any_pmu(info),
				    PLAIN_CODE + i);
	for (unsigned int i = 0; i < info->counters; i++)
		lab_inject(box_of(info), LAB_EVENT(PLAIN_CODE + i), 1000 + i);
	for (unsigned int i = 0; i < info->counters; i++)
		assert_whole(fds[i], 1000 + i);
	close_events();
}

/* The table does not say whether controls are 4 or 8 bytes apart. */
static void each_event_has_its_own_control(void **state)
{
	struct lab_box_info info;
	unsigned int units = 0;

	for_each_box(&info) {
		if (info.type_id < 0 || !box_is_first(&info))
			continue;
		assert_own_counters(&info);
		units++;
	}
	assert_true(units >= (machine_is("ptl") ? 3 : 8));
}

static void step_is_found_in_frozen_boxes(void **state)
{
	use_driver("none");
	lab_freeze(LAB_EVERY_BOX, true);
	use_driver("pmubox");
	each_event_has_its_own_control(state);
}

static void step_is_found_where_counters_take_no_write(void **state)
{
	use_driver("none");
	lab_lose_registers();
	lab_quirk(LAB_EVERY_BOX, LAB_DEAF_COUNTERS, 1);
	lab_freeze_socket(LAB_ALL, true);
	use_driver("pmubox");
	each_event_has_its_own_control(state);
}

static void step_is_found_in_boxes_that_are_frozen_unseen(void **state)
{
	lab_quirk(LAB_EVERY_BOX, LAB_WRITE_ONLY_FREEZE, 1);
	step_is_found_in_frozen_boxes(state);
}

static void step_is_found_where_no_box_looks_idle(void **state)
{
	use_driver("none");
	lab_lose_registers();
	lab_stick(LAB_EVERY_BOX, LAB_CONTROL, LAB_READS_AS_1, 1);
	use_driver("pmubox");
	each_event_has_its_own_control(state);
}

static void assert_one_counter(const char *unit)
{
	struct lab_box_info info;
	int fd;

	assert_true(lab_describe(LAB_BOX(unit, 0, 0), 0, &info));
	assert_contains(log_text(),
			text("type_%d: using one of 4 counters", info.type_id));
	fd = event_open(0, "%s/event=%d/", any_pmu(&info), PLAIN_CODE);
	assert_int_equal(event_try(0, fd, "%s/event=%d/", any_pmu(&info),
				   PLAIN_CODE + 1), -EINVAL);
	lab_inject(box_of(&info), LAB_EVENT(PLAIN_CODE), 1000);
	assert_whole(fd, 1000);
}

static void unit_that_hides_its_step_has_one_counter(void **state)
{
	use_driver("none");
	lab_lose_registers();
	lab_clocks(false);
	use_driver("pmubox");
	assert_one_counter("cxldp");
	assert_one_counter("m3upi");
}

/* No source says that every unit can invert its threshold. */
static void step_is_found_by_a_clock_event_where_nothing_inverts(void **state)
{
	struct lab_box_info info;

	use_driver("none");
	lab_option("no-invert");
	use_driver("pmubox");
	assert_true(lab_describe(LAB_BOX("m3upi", 1, 1), 0, &info));
	assert_own_counters(&info);
	assert_one_counter("cxldp");
}

static void search_for_the_step_spares_other_tools(void **state)
{
	struct lab_box busy[] = { LAB_BOX("cxldp", 0, 0), LAB_BOX("imc", 0, 0) };

	use_driver("none");
	lab_lose_registers();
	for (int counter = 1; counter <= 2; counter++) {
		for (size_t i = 0; i < ARRAY_SIZE(busy); i++) {
			lab_poke(busy[i], LAB_CONTROL, counter, PLAIN_CODE);
			lab_poke(busy[i], LAB_COUNTER, counter, 77);
		}
		use_driver("pmubox");
		use_driver("none");
		for (size_t i = 0; i < ARRAY_SIZE(busy); i++) {
			assert_int_equal(lab_peek(busy[i], LAB_CONTROL, counter), PLAIN_CODE);
			assert_int_equal(lab_peek(busy[i], LAB_COUNTER, counter), 77);
		}
		lab_lose_registers();
	}
	use_driver("pmubox");
}

/* The MSR that holds a table's address on some CPUs is this filter on others. */
static void filter_is_not_taken_for_a_table(void **state)
{
	struct lab_box cha = LAB_BOX("cha", 0, 1);

	assert_int_equal(lab_address(cha, LAB_FILTER, 0), 0x201e);
	use_driver("none");
	lab_poke(cha, LAB_FILTER, 0, 0x3f);
	use_driver("pmubox");
	close(event_open(0, "socket_type_6/event=%d/", PLAIN_CODE));
	lab_poke(cha, LAB_FILTER, 0, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(log_names_the_model),
		guest_test(boxes_count_under_their_type_ids),
		guest_test(only_the_common_fields_are_offered),
		guest_test(each_event_has_its_own_control),
		guest_test(step_is_found_in_frozen_boxes),
		guest_test(step_is_found_where_counters_take_no_write),
		guest_test(step_is_found_in_boxes_that_are_frozen_unseen),
		guest_test(step_is_found_where_no_box_looks_idle),
		guest_test(unit_that_hides_its_step_has_one_counter),
		guest_test(step_is_found_by_a_clock_event_where_nothing_inverts),
		guest_test(search_for_the_step_spares_other_tools),
		guest_test(filter_is_not_taken_for_a_table),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
