// SPDX-License-Identifier: GPL-2.0
/*
 * The servers from Sandy Bridge-EP to Broadwell-EP: their errata and their filters.
 *
 * lab-all: --machine {snbep|snbep,ivb-ex} -- any_*
 * lab-all: --machine snbep,ivb-ex -- ivy_*
 * lab-all: --machine {hsx,ex|hsx,bdx,ex} -- any_*
 * lab-all: --machine {hsx,ex|hsx,bdx,ex} -- haswell_*
 * lab-all: --machine hsx,sboxes=2,chas=5,absent-faults -- any_slice*
 * lab-all: --machine {hsx|snbep|snbep,ivbep},chas=3,absent-holds -- any_slice*
 */
#include "counters.h"

#define PACKETS "event=0x138"
#define PACKET(bits) LAB_FILTERED(0x200038, bits)
/* Fields in both halves of a packet. */
#define OPCODE(value) ((uint64_t)(value) << 5)
#define RESPONSE(value) ((uint64_t)(value) << 48)
#define ENABLE (1 << 22)

static void assert_all_count(void)
{
	struct lab_box_info info;
	unsigned int tried = 0;

	for_each_box(&info)
		assert_box_counts(&info, 100 + tried++);
	assert_true(tried >= 20);
}

static void any_link_counts_the_packets_that_match(void **state)
{
	int links = lab_count_boxes(LAB_BOX("qpi", 1, LAB_ALL));

	/* Ivy Bridge's third has no known filter. */
	for (int link = 0; link < (machine_is("snbep") ? 2 : links); link++) {
		struct lab_box box = LAB_BOX("qpi", 1, link);
		int fd = event_open(1, "uncore_qpi_%d/" PACKETS
				    ",match_opc=5,mask_opc=0xf,match_rds=2,mask_rds=3/", link);

		lab_inject(box, PACKET(OPCODE(5) | RESPONSE(2)), 1);
		lab_inject(box, PACKET(OPCODE(5) | RESPONSE(6) | 1), 10);
		lab_inject(box, PACKET(OPCODE(4) | RESPONSE(2)), 100);
		lab_inject(box, PACKET(OPCODE(5) | RESPONSE(3)), 1000);
		assert_int_equal(event_count(fd), 11);
	}
}

static void any_link_gives_turns_to_events_whose_masks_differ(void **state)
{
	int narrow = event_open(0, "uncore_qpi_0/" PACKETS ",match_opc=4,mask_opc=0xf/");
	int wide = event_open(0, "uncore_qpi_0/" PACKETS ",match_opc=4,mask_opc=0xe/");

	lab_inject_steady(LAB_BOX("qpi", 0, 0), PACKET(OPCODE(5)), 1000000);
	sleep_ms(1000);
	assert_true(event_read(narrow).running);
	assert_int_equal(event_count(narrow), 0);
	assert_within(event_scaled(wide), 1000000, 2);
}

static void any_lookup_can_choose_its_node(void **state)
{
	bool sandy = machine_is("snbep") && !pmu_exists("uncore_irp");
	unsigned int node = sandy ? 10 : 32, invalid = sandy ? 18 : 17;
	int fd = event_open(0, "uncore_cbox_0/event=0x34,umask=0x41,filter_state=1,filter_nid=2/");

	for (uint64_t nid = 1; nid <= 2; nid++)
		lab_inject(LAB_BOX("cbox", 0, 0), LAB_FILTERED(0x4134, 1 << invalid | nid << node),
			   100 * nid);
	assert_int_equal(event_count(fd), 200);
}

/* Intel's lists have no lookup of reads by node, and no local request by node and opcode. */
static void any_mixture_of_unit_masks_gets_its_filters(void **state)
{
	static const char *const events[] = {
		"event=0x34,umask=0x43,filter_state=1,filter_nid=2",
		"event=0x35,umask=0x61,filter_opc=0x182,filter_nid=2",
		"event=0x36,umask=0xc3,filter_opc=0x182,filter_nid=2",
	};
	struct lab_box_info info;

	assert_true(first_box("cbox", &info));
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		int fd = event_open(0, "uncore_cbox_0/%s/", events[i]);
		uint64_t filter = 0;

		for (unsigned int reg = 0; reg < info.filters; reg++)
			filter |= lab_peek(box_of(&info), LAB_FILTER, reg) << 32 * reg;
		assert_int_equal(filter, event_attr("uncore_cbox_0/%s/", events[i]).config1);
		close(fd);
	}
}

/* PCM gives a box's filter to all of its events, in whole values of their controls. */
static void any_thread_filters_unless_pcm_left_it_there(void **state)
{
	int named = event_open(0, "uncore_cbox_0/event=%d,filter_tid=5/", PLAIN_CODE);
	int total = event_open(0, "socket_cbox/event=%d,filter_tid=5/", PLAIN_CODE);
	int plain = event_open(0, "uncore_cbox_0/event=%d/", PLAIN_CODE);
	int pcm = event_open(0, "uncore_cbox_0/config=%#x,config1=5/", ENABLE | PLAIN_CODE);

	lab_inject(LAB_BOX("cbox", 0, 0), LAB_FILTERED(PLAIN_CODE, 5), 1);
	lab_inject(LAB_BOX("cbox", 0, 0), LAB_FILTERED(PLAIN_CODE, 4), 10);
	assert_int_equal(event_count(named), 1);
	assert_int_equal(event_count(total), 1);
	assert_int_equal(event_count(plain), 11);
	assert_int_equal(event_count(pcm), 11);
}

/* The cores write with the same opcode. perf's event names a thread, but lacks tid_en. */
static void haswell_pcie_writes_of_perf_leave_the_cores_out(void **state)
{
	const uint64_t opcode = 0x1c8ULL << 52;
	const char *output =
		shell("perf stat -a -x ';' -e llc_references.pcie_write sh -c '"
		      "labctl inject cbox:0:0 0x135:%#" PRIx64 " 100; "
		      "labctl inject cbox:0:0 0x135:%#" PRIx64 " 1000'", opcode | 0x3e, opcode);

	assert_within(perf_stat_find(output, NULL, "pcie_write").value, 64 * 100, 0);
}

static void assert_whole_total(void)
{
	struct lab_box slices = LAB_BOX("cbox", 1, LAB_ALL);
	int fd = open_raw("socket_cbox", 1, LAB_EVENT(PLAIN_CODE));

	lab_inject(slices, LAB_EVENT(PLAIN_CODE), 100);
	assert_int_equal(event_count(fd), 100 * lab_count_boxes(slices));
	assert_int_equal(pmu_count("uncore_cbox_*"), lab_count_boxes(slices));
	close(fd);
}

/* A core that is turned off may keep its slice. Registers with no clock are none. */
static void any_slice_is_in_the_total(void **state)
{
	use_driver("pmubox");
	assert_whole_total();
}

static void any_slice_is_told_by_its_clock_under_a_freeze(void **state)
{
	for (int readable = 0; readable < 2; readable++) {
		use_driver("none");
		lab_option(text("write-only-boxes=%d", !readable));
		lab_freeze(LAB_BOX("cbox", LAB_ALL, LAB_ALL), true);
		lab_freeze_socket(LAB_ALL, true);
		use_driver("pmubox");
		assert_whole_total();
	}
}

static void any_slice_is_told_on_an_offline_socket(void **state)
{
	int cpus = sysconf(_SC_NPROCESSORS_ONLN), first = cpus / 2;

	assert_int_equal(cpu_socket(first), 1);
	use_driver("none");
	for (int cpu = first; cpu < cpus; cpu++)
		cpu_set_online(cpu, false);
	use_driver("pmubox");
	for (int cpu = first; cpu < cpus; cpu++)
		cpu_set_online(cpu, true);
	assert_whole_total();
}

static void any_slice_is_tried_without_harm_to_a_tool(void **state)
{
	struct lab_box slices = LAB_BOX("cbox", LAB_ALL, LAB_ALL);
	struct lab_box_info info;

	use_driver("none");
	for (unsigned int i = 0; lab_describe(slices, i, &info); i++) {
		lab_poke(box_of(&info), LAB_CONTROL, 3, ENABLE | PLAIN_CODE);
		for (unsigned int counter = 0; counter < info.counters; counter++)
			lab_poke(box_of(&info), LAB_COUNTER, counter, 77);
	}
	use_driver("pmubox");
	for (unsigned int i = 0; lab_describe(slices, i, &info); i++) {
		for (unsigned int counter = 0; counter < info.counters; counter++) {
			assert_int_equal(lab_peek(box_of(&info), LAB_COUNTER, counter), 77);
			assert_int_equal(lab_peek(box_of(&info), LAB_CONTROL, counter),
					 counter == 3 ? ENABLE | PLAIN_CODE : 0);
		}
		lab_poke(box_of(&info), LAB_CONTROL, 3, 0);
	}
	assert_whole_total();
}

static void any_freeze_that_a_tool_left_is_released(void **state)
{
	uint64_t strays = lab_meter(LAB_EVERY_BOX, LAB_STRAY_WRITES);

	for (int readable = 0; readable < 2; readable++) {
		use_driver("none");
		lab_option(text("write-only-boxes=%d", !readable));
		lab_freeze(LAB_EVERY_BOX, true);
		lab_freeze_socket(LAB_ALL, true);
		use_driver("pmubox");
		assert_all_count();
	}
	/* Ivy Bridge's channels want two bits in every write of their box control. */
	assert_int_equal(lab_meter(LAB_EVERY_BOX, LAB_STRAY_WRITES), strays);
}

static void ivy_bridges_third_link_refuses_only_its_filter(void **state)
{
	struct lab_box_info info;

	assert_true(event_try(0, -1, "uncore_qpi_2/" PACKETS ",mask_opc=1/") < 0);
	assert_true(event_try(0, -1, "socket_qpi/" PACKETS ",mask_opc=1/") < 0);
	assert_true(lab_describe(LAB_BOX("qpi", 0, 2), 0, &info));
	assert_box_counts(&info, 42);
}

static void haswell_counts_if_controls_must_be_written_twice(void **state)
{
	lab_option("write-twice");
	use_driver("pmubox");
	assert_all_count();
}

/* Each rotation gives a control another event. */
static void haswell_multiplexes_if_controls_must_be_written_twice(void **state)
{
	int fds[5];

	lab_option("write-twice");
	for (size_t i = 0; i < ARRAY_SIZE(fds); i++) {
		fds[i] = open_raw("uncore_sbox_1", 0, LAB_EVENT(PLAIN_CODE + i));
		lab_inject_steady(LAB_BOX("sbox", 0, 1), LAB_EVENT(PLAIN_CODE + i),
				  1000000 * (i + 1));
	}
	sleep_ms(1000);
	for (size_t i = 0; i < ARRAY_SIZE(fds); i++)
		assert_within(event_scaled(fds[i]), 1000000 * (i + 1), 2);
}

/* The lab objects to a write that would fault. */
static void haswell_sbox_counts_whatever_its_box_control_held(void **state)
{
	static const uint32_t left[] = { 0, 0x10003, 0x10100, 0x10103 };
	struct lab_box_info info;

	assert_true(first_box("sbox", &info));
	for (size_t i = 0; i < ARRAY_SIZE(left); i++) {
		use_driver("none");
		lab_poke(box_of(&info), LAB_BOX_CONTROL, 0, left[i]);
		use_driver("pmubox");
		assert_box_counts(&info, 100 + i);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(any_link_counts_the_packets_that_match),
		guest_test(any_link_gives_turns_to_events_whose_masks_differ),
		guest_test(any_lookup_can_choose_its_node),
		guest_test(any_mixture_of_unit_masks_gets_its_filters),
		guest_test(any_thread_filters_unless_pcm_left_it_there),
		guest_test(any_slice_is_in_the_total),
		guest_test(any_slice_is_told_by_its_clock_under_a_freeze),
		guest_test(any_slice_is_told_on_an_offline_socket),
		guest_test(any_slice_is_tried_without_harm_to_a_tool),
		guest_test(any_freeze_that_a_tool_left_is_released),
		guest_test(ivy_bridges_third_link_refuses_only_its_filter),
		guest_test(haswell_pcie_writes_of_perf_leave_the_cores_out),
		guest_test(haswell_counts_if_controls_must_be_written_twice),
		guest_test(haswell_multiplexes_if_controls_must_be_written_twice),
		guest_test(haswell_sbox_counts_whatever_its_box_control_held),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
