// SPDX-License-Identifier: GPL-2.0
/*
 * Core Ultra and Snow Ridge, with each answer to the questions that no source settles.
 *
 * lab: --machine ptl -- cold*
 * lab-all: --machine ptl -- former*
 * lab-all: --machine mtl --clients -- perf*
 * lab-all: --machine mtl,{model=0xc5,crossed-gates,high-mchbar|open-gates,one-controller} -- cold*
 * lab-all: --machine lnl,frozen-sockets,high-safbar,slices=2,absent-faults -- cold*
 * lab-all: --machine ptl,model=0xd5,two-globals,wide-freeze,slices=2 -- cold*
 * lab-all: --machine nvl,model=3,two-globals,slices=8,absent-faults -- cold*
 * lab-all: --machine ptl,model=0xe5,no-table -- no_table*
 * lab-all: --machine snr,chas=4{|,absent-faults|,absent-holds} -- cold_slices*
 */
#include "counters.h"

#define GATE (machine_is("nvl") ? 0x202e : 0x240e)
#define READS 2e9
#define WRITES 5e8

/* Every gate is closed, and every freeze that firmware leaves is set. */
static void boot_cold(void)
{
	use_driver("none");
	lab_lose_registers();
	use_driver("pmubox");
}

/* The first event must do, whichever unit it is for. */
static void cold_unit_counts_alone(void **state)
{
	struct lab_box_info info;
	unsigned int units = 0;

	for_each_box(&info) {
		if (is_left_out_of_driver(&info) || info.fault != LAB_HEALTHY || info.box > 1)
			continue;
		lab_lose_registers();
		assert_box_counts(&info, 100 + units++);
	}
	assert_true(units >= 8);
}

static void cold_gate_stays_open_when_another_unit_stops(void **state)
{
	struct lab_box slice = LAB_BOX("cbox", 0, 0);
	struct lab_box_info info;
	uint64_t total = 0;
	int fd;

	lab_quirk(LAB_EVERY_BOX, LAB_WRITE_ONLY_FREEZE, 1);
	boot_cold();
	fd = open_raw("uncore_cbox_0", 0, LAB_EVENT(PLAIN_CODE + 1));
	for_each_box(&info) {
		if (is_left_out_of_driver(&info) || !box_is_first(&info))
			continue;
		assert_box_counts(&info, 42);
		lab_inject(slice, LAB_EVENT(PLAIN_CODE + 1), 100);
		assert_int_equal(event_count(fd), total += 100);
	}
}

static void cold_gate_that_a_tool_closes_shows_as_lost_time(void **state)
{
	int fd;

	boot_cold();
	fd = open_raw("uncore_cbox_0", 0, LAB_EVENT(PLAIN_CODE));
	sleep_ms(100);
	log_mark();
	msr_write(0, GATE, 0);
	sleep_ms(100);
	assert_int_equal(event_read(fd).running, 0);
	sleep_ms(10);
	assert_int_equal(log_count("another tool froze the whole die"), 1);
}

static void cold_slices_make_a_whole_total(void **state)
{
	const char *unit = machine_is("snr") ? "cha" : "cbox";
	struct lab_box slices = LAB_BOX(unit, 0, LAB_ALL);
	struct lab_box_info info;
	unsigned int present = 0;
	int fd;

	boot_cold();
	fd = open_raw(text("socket_%s", unit), 0, LAB_EVENT(PLAIN_CODE));
	for (unsigned int i = 0; lab_describe(slices, i, &info); i++)
		present += info.fault == LAB_HEALTHY;
	lab_inject(slices, LAB_EVENT(PLAIN_CODE), 100);
	assert_int_equal(event_count(fd), 100 * present);
	assert_int_equal(pmu_count(text("uncore_%s_*", unit)), present);
}

/* Bytes a second, as perf scales them. */
static double rate_of(const char *event)
{
	double scale = atof(file_read(PMU_DIR "/socket_imc/events/%s.scale", event));
	int fd = event_open(0, "socket_imc/%s/", event);
	struct event_reading got;

	sleep_ms(200);
	got = event_read(fd);
	return scale * got.count * 1e9 / got.enabled;
}

/* Some commands move half a line, so the free-running counters give too much. */
static void cold_memory_totals_give_the_true_bytes(void **state)
{
	int commands;

	boot_cold();
	lab_workload(0, LAB_ALL, text("read=%g write=%g", READS, WRITES));
	assert_within(rate_of("memory_read_bytes"), READS, 1);
	assert_within(rate_of("memory_write_bytes"), WRITES, 1);

	commands = event_open(0, "socket_imc_free_running/event=0xff,umask=0x20/");
	sleep_ms(1000);
	assert_true(64 * event_count(commands) > 1.2 * READS);
}

/* The free-running counters must not stand in for the memory totals. */
static void no_table_leaves_the_other_units_but_no_total(void **state)
{
	struct command_result top;
	struct lab_box_info info;

	boot_cold();
	assert_true(first_box("cbox", &info));
	assert_box_counts(&info, 42);
	assert_true(first_box("imc_free_running", &info));
	assert_box_counts(&info, 43);
	assert_int_equal(pmu_count("socket_*/events/memory_*"), 0);
	top = shell_try("pmubox top -n 1 -i 0.1");
	assert_int_equal(top.status, 1);
	assert_contains(top.output, "no event is known");
}

/* The last release knew Panther Lake's units only by their numbers. */
static void former_names_still_count(void **state)
{
	static const struct {
		const char *pmu, *unit;
		int box;
	} names[] = {
		{ "uncore_type_6_1", "imc", 1 }, { "socket_type_6", "imc", LAB_ALL },
		{ "uncore_type_41_0", "hbo", 0 }, { "socket_type_41", "hbo", LAB_ALL },
		{ "uncore_type_34", "sncu", 0 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		const char *inject = text("labctl inject %s %d 100", names[i].unit, PLAIN_CODE);
		const char *output = shell("perf stat -a -x ';' -e %s/event=%d,name=former/ %s",
					   names[i].pmu, PLAIN_CODE, inject);

		assert_int_equal(perf_stat_find(output, NULL, "former").value,
				 100 * lab_count_boxes(LAB_BOX(names[i].unit, 0, names[i].box)));
	}
}

/* perf has HAC_CBO for the unit, and cmask for the threshold. */
static void perf_counts_under_its_own_names(void **state)
{
	const char *output = shell("perf-newest stat -a -x ';' -e %s,%s sh -c '%s; %s'",
				   "unc_hac_cbo_tor_allocation.all",
				   "uncore_arb/event=0x70,cmask=2,name=deep/",
				   "labctl inject hac_cbox 0x0835 100",
				   "labctl inject arb 0x2000070 7");

	assert_int_equal(perf_stat_find(output, NULL, "tor_allocation").value, 2 * 100);
	assert_int_equal(perf_stat_find(output, NULL, "deep").value, 2 * 7);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(cold_unit_counts_alone),
		guest_test(cold_gate_stays_open_when_another_unit_stops),
		guest_test(cold_gate_that_a_tool_closes_shows_as_lost_time),
		guest_test(cold_slices_make_a_whole_total),
		guest_test(cold_memory_totals_give_the_true_bytes),
		guest_test(no_table_leaves_the_other_units_but_no_total),
		guest_test(former_names_still_count),
		guest_test(perf_counts_under_its_own_names),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
