// SPDX-License-Identifier: GPL-2.0
/*
 * Client CPUs, with each answer to the questions that no source settles.
 *
 * lab: --machine {skl|adl}
 * lab-all: --machine {@desktops|adl,slices=12|adl,slices=2|adl,slice-count=5}
 * lab-all: --machine skl,{slice-count=5|slice-count=0|cores=8,slice-count=9}
 * lab-all: --machine skl,slices=6{|,slice-count=7}
 * lab-all: --machine skl,{cores=10|cores=10,slice-count=11|slices=10}
 * lab-all: --machine @desktops,high-mchbar
 * lab-all: --machine {tgl|adl},one-controller
 * lab-all: --machine {snb,model=0x3c,cores=2,slices=3|icl,open-gates=0}
 */
#include "counters.h"
#include "engine.h"

#define SLICES LAB_BOX("cbox", 0, LAB_ALL)

static void cache_total_has_every_slice_or_none(void **state)
{
	unsigned int slices = lab_count_boxes(SLICES);
	/* Only eight of a Skylake's slices have a known address. */
	bool reachable = !machine_is("skl") || slices <= 8;
	int fd = -ENOENT;

	if (pmu_exists("socket_cbox"))
		fd = open_raw("socket_cbox", 0, LAB_EVENT(PLAIN_CODE));
	assert_int_equal(fd >= 0, reachable);
	lab_inject(SLICES, LAB_EVENT(PLAIN_CODE), 100);
	if (reachable)
		assert_whole(fd, 100 * slices);
}

static void global_control_may_start_open_or_closed(void **state)
{
	struct lab_box_info info;

	for (int closed = 0; closed < 2; closed++) {
		uint64_t before;

		use_driver("none");
		lab_freeze(SLICES, closed);
		before = lab_peek(LAB_BOX("cbox", 0, 0), LAB_GLOBAL_CONTROL, 0);
		use_driver("pmubox");
		assert_true(first_box("cbox", &info));
		assert_box_counts(&info, 42);
		assert_int_equal(lab_peek(box_of(&info), LAB_GLOBAL_CONTROL, 0),
				 before);
	}
}

static void memory_total_has_every_controller(void **state)
{
	struct lab_box imcs = LAB_BOX("imc", 0, LAB_ALL);
	uint64_t reads = machine_is("adl") ? 0x22 : 0x01, controllers = 0;
	int fd = event_open(0, "socket_imc/memory_read_bytes/");
	struct lab_box_info info;

	if (machine_is("tgl")) {
		imcs.unit = "imc_free_running";
		reads = 0x20ff;
	}
	for (unsigned int i = 0; lab_describe(imcs, i, &info); i++)
		controllers += info.fault == LAB_HEALTHY;
	lab_inject(imcs, LAB_EVENT(reads), 100);
	sleep_ms(1500);
	assert_whole(fd, 100 * controllers);
}

/* This package sleeps although the driver has asked for a short latency. */
static void unavoidable_package_c7_is_named_as_the_cause(void **state)
{
	struct lab_box cbox = LAB_BOX("cbox", 0, 1);
	uint64_t before;
	int fd;

	use_driver("pmubox");
	fd = open_flow(cbox, "uncore_cbox_1", PLAIN_CODE, RATE);
	sleep_ms(2500);
	lab_option("package-c7");
	sleep_ms(3000);
	lab_option("package-c7=0");
	sleep_ms(2500);
	assert_contains(log_text(), "a deep sleep of the package");
	assert_true(running_percent(fd) < 70);
	assert_within(scaled_rate(fd), RATE, 2);

	lab_stop(cbox, LAB_EVENT(PLAIN_CODE));
	before = event_count(fd);
	lab_inject(cbox, LAB_EVENT(PLAIN_CODE), 42);
	assert_int_equal(event_count(fd) - before, 42);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(cache_total_has_every_slice_or_none),
		guest_test(global_control_may_start_open_or_closed),
		guest_test(memory_total_has_every_controller),
		guest_test(unavoidable_package_c7_is_named_as_the_cause),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
