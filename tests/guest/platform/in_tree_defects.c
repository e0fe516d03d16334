// SPDX-License-Identifier: GPL-2.0
/*
 * Each defect that Documentation/reference/comparison.rst claims of the newest in-tree
 * driver, as one check that it must fail and ours must pass.
 *
 * lab: --driver in-tree --kernel newest --machine {spr|gnr}
 * lab-all: --driver in-tree --kernel newest --machine @servers
 * lab-all: --driver in-tree --kernel newest --machine {skl|adl|@rings|snr|snb|mtl}
 * lab-all: --driver in-tree --kernel newest --machine {skx,dies=2|hsx,ex|hsx,chas=3}
 */
#include "boxes.h"

#define AMOUNT 1000
#define PLAIN LAB_EVENT(PLAIN_CODE)
#define HIGH_UMASK LAB_EVENT(1ULL << 32 | PLAIN_CODE)

/* Prints the two numbers, so that the output shows what each driver gave. */
static bool gives(uint64_t got, uint64_t right)
{
	printf("#   %" PRIu64 ", where %" PRIu64 " is right\n", got, right);
	return got == right;
}

static int open_on(struct lab_box box, struct lab_event event)
{
	struct lab_box_info info;
	int fd;

	assert_true(lab_describe(box, 0, &info));
	assert_non_null(named_pmu(&info));
	fd = open_raw(named_pmu(&info), box.socket, event);
	assert_return_code(fd, -fd);
	return fd;
}

static bool counts(struct lab_box box, struct lab_event event)
{
	int fd = open_on(box, event);

	lab_inject(box, event, AMOUNT);
	return gives(event_count(fd), AMOUNT);
}

static bool second_upi_link(void)
{
	return counts(LAB_BOX("upi", 1, 1), PLAIN);
}

static bool second_m3upi_link(void)
{
	return counts(LAB_BOX("m3upi", 1, 1), PLAIN);
}

static bool fourth_m2pcie(void)
{
	return gives(pmu_count("uncore_m2pcie_*"), 4) &&
	       counts(LAB_BOX("m2pcie", 1, 3), PLAIN);
}

static bool high_dword_of_upi(void)
{
	return counts(LAB_BOX("upi", 0, 0), HIGH_UMASK);
}

static bool high_dword_of_m2m(void)
{
	return counts(LAB_BOX("m2m", 0, 0), HIGH_UMASK);
}

static bool high_dword_of_cxlcm(void)
{
	return counts(LAB_BOX("cxlcm", 0, 0), HIGH_UMASK);
}

static bool high_dword_of_pcie(void)
{
	return counts(LAB_BOX("pcie6", 0, 0), HIGH_UMASK);
}

static bool third_pcu_band(void)
{
	return counts(LAB_BOX("pcu", 0, 0), LAB_FILTERED(0x0d, 24 << 16));
}

static bool control_written_twice(void)
{
	lab_option("write-twice");
	return counts(LAB_BOX("sbox", 0, 0), PLAIN);
}

static bool filter_of_third_qpi_link(void)
{
	int fd = event_open(0, "uncore_qpi_2/event=0x138,match0=1,mask0=1/");

	lab_inject(LAB_BOX("qpi", 0, 2), LAB_FILTERED(0x200038, 0), AMOUNT);
	return gives(event_count(fd), 0);
}

static bool ninth_bit_of_pcu_event(void)
{
	return counts(LAB_BOX("pcu", 0, 0), LAB_EVENT(1 << 21 | PLAIN_CODE));
}

static bool thread_without_its_enable_bit(void)
{
	struct lab_box cbox = LAB_BOX("cbox", 0, 0);
	int fd = open_on(cbox, LAB_FILTERED(PLAIN_CODE, 1));

	lab_inject(cbox, LAB_FILTERED(PLAIN_CODE, 2), AMOUNT);
	return gives(event_count(fd), 0);
}

static bool slice_without_a_core(void)
{
	return gives(pmu_count("uncore_cbox_*"), 3);
}

static bool constraint_of_intels_list(void)
{
	return counts(LAB_BOX("iio", 0, 0), LAB_EVENT(0x01c1));
}

static bool read_from_the_other_die(void)
{
	bool right;

	cpu_pin(0);
	right = counts(LAB_BOX("cha", 1, 0), PLAIN);
	cpu_pin(-1);
	return right;
}

static const char *loaded_driver(void)
{
	return module_loaded("pmubox") ? "pmubox" : "in-tree";
}

static bool load_writes_only_registers(void)
{
	uint64_t before = lab_meter(LAB_EVERY_BOX, LAB_STRAY_WRITES);

	use_driver(loaded_driver());
	return gives(lab_meter(LAB_EVERY_BOX, LAB_STRAY_WRITES) - before, 0);
}

static bool load_spares_other_tools(void)
{
	struct lab_box cha = LAB_BOX("cha", 0, 0);
	const char *driver = loaded_driver();

	use_driver("none");
	lab_poke(cha, LAB_CONTROL, 3, PLAIN_CODE);
	lab_inject(cha, PLAIN, AMOUNT);
	use_driver(driver);
	return gives(lab_peek(cha, LAB_COUNTER, 3), AMOUNT);
}

/* 8 GB/s in units of 4 bytes, for 100 s with no read. */
static bool wraps_of_36_bits(void)
{
	const uint64_t rate = 2000000000, amount = 100 * rate;
	struct lab_box stack = LAB_BOX("iio_free_running", 0, 1);
	int fd = open_on(stack, LAB_EVENT(0x20ff));

	lab_inject_at(stack, LAB_EVENT(0x20ff), amount, rate);
	lab_wait();
	return gives(event_count(fd), amount);
}

static bool carry_between_halves(void)
{
	struct lab_box m2m = LAB_BOX("m2m", 0, 0);
	int fd = open_on(m2m, PLAIN);

	lab_carry_mid_read(m2m, PLAIN, 1);
	event_count(fd);
	return gives(event_count(fd), lab_injected(m2m, PLAIN));
}

/* Thread 1 is idle and thread 2 busy, so any count for thread 1 is wrong. */
static bool two_thread_filters(void)
{
	struct lab_box cha = LAB_BOX("cha", 0, 0);
	int idle = event_open(0, "uncore_cha_0/event=%d,tid_en=1,filter_tid=1/",
			      PLAIN_CODE);
	int busy = event_open(0, "uncore_cha_0/event=%d,tid_en=1,filter_tid=2/",
			      PLAIN_CODE);

	lab_inject_steady(cha, LAB_FILTERED(PLAIN_CODE, 2), 1000000);
	sleep_ms(500);
	assert_true(event_count(busy));
	return gives(event_count(idle), 0);
}

static bool thread_filter_beside_state_filter(void)
{
	int leader = event_open(0, "uncore_cha_0/event=1,tid_en,filter_tid=1/");
	int fd = event_try(0, leader,
			   "uncore_cha_0/event=0x34,umask=3,filter_state=1/");

	return gives(fd < 0 ? -fd : 0, 0);
}

/* perf's metrics divide by the number of PMUs. */
static bool dead_channels_have_no_pmu(void)
{
	return gives(pmu_count("uncore_imc_[0-9]*"), 8);
}

static bool channel_dies_while_counting(void)
{
	struct lab_box channel = LAB_BOX("imc", 0, 0);
	int fd = open_on(channel, PLAIN);

	lab_inject(channel, PLAIN, AMOUNT);
	event_count(fd);
	lab_fault(channel, LAB_DEAD);
	return gives(event_count(fd), AMOUNT);
}

/* Disabled, or the in-tree driver would use MSRs that do not exist. */
static int open_disabled(const char *event)
{
	struct perf_event_attr attr = event_attr("%s", event);

	attr.disabled = 1;
	return event_open_attr(&attr, -1, 0, -1);
}

/* A group can have as many members as the driver believes there are counters. */
static bool cbox_has_two_counters(void)
{
	int leader = open_disabled("uncore_cbox_1/event=0x70/");
	unsigned int members = 1;
	int fd;

	assert_return_code(leader, -leader);
	do {
		fd = event_try(0, leader, "uncore_cbox_1/event=%d/",
			       PLAIN_CODE + members);
	} while (fd >= 0 && ++members < 8);
	return gives(members, 2);
}

/* A little over one wrap of 44 bits, at 4 GHz. */
static bool clock_wraps_at_44_bits(void)
{
	const uint64_t amount = (1ULL << 44) + AMOUNT;
	struct lab_box cbox = LAB_BOX("cbox", 0, 0);
	int fd = open_on(cbox, LAB_EVENT(FIXED_CONFIG));

	lab_inject_at(cbox, LAB_EVENT(FIXED_CONFIG), amount, 4000000000);
	lab_wait();
	return gives(event_count(fd), amount);
}

static bool clock_refuses_other_events(void)
{
	int fd = open_disabled(text("uncore_%s/event=1/", machine_is("mtl") ? "cncu" : "clock"));

	return gives(fd < 0 ? -fd : 0, EINVAL);
}

static const struct defect {
	const char *name;
	bool (*is_right)(void);
	const char *machines;
} defects[] = {
#define DEFECT(check, machines)         \
	{                               \
#check, check, machines \
	}
	DEFECT(second_upi_link, "spr"),
	DEFECT(second_m3upi_link, "spr"),
	DEFECT(fourth_m2pcie, "skx"),
	DEFECT(high_dword_of_upi, "skx icx"),
	DEFECT(high_dword_of_m2m, "icx snr"),
	DEFECT(high_dword_of_cxlcm, "spr gnr"),
	DEFECT(high_dword_of_pcie, "dmr"),
	DEFECT(third_pcu_band, "hsx skx icx snr"),
	DEFECT(control_written_twice, "hsx"),
	DEFECT(filter_of_third_qpi_link, "hsx,ex"),
	DEFECT(ninth_bit_of_pcu_event, "snbep"),
	DEFECT(thread_without_its_enable_bit, "snbep hsx"),
	DEFECT(slice_without_a_core, "hsx,chas=3"),
	DEFECT(constraint_of_intels_list, "gnr"),
	DEFECT(read_from_the_other_die, "skx,dies=2"),
	DEFECT(load_writes_only_registers, "icx"),
	DEFECT(load_spares_other_tools, "spr"),
	DEFECT(wraps_of_36_bits, "skx"),
	DEFECT(carry_between_halves, "skx icx spr"),
	DEFECT(two_thread_filters, "icx snr"),
	DEFECT(thread_filter_beside_state_filter, "skx"),
	DEFECT(dead_channels_have_no_pmu, "icx"),
	DEFECT(channel_dies_while_counting, "spr"),
	DEFECT(cbox_has_two_counters, "skl"),
	DEFECT(clock_wraps_at_44_bits, "snb skl"),
	DEFECT(clock_refuses_other_events, "adl mtl"),
};

static bool is_right_with(const struct defect *defect, const char *driver)
{
	bool right;

	printf("# %s with %s:\n", defect->name, driver);
	use_driver("none");
	lab_reset();
	lab_lose_registers();
	lab_clocks(false);
	lab_allow_complaints(strcmp(driver, "pmubox"));
	use_driver(driver);

	right = defect->is_right();
	close_events();
	return right;
}

static void only_ours_is_right(void **state)
{
	assert_false(is_right_with(*state, "in-tree"));
	assert_true(is_right_with(*state, "pmubox"));
}

int main(void)
{
	struct CMUnitTest tests[ARRAY_SIZE(defects)];
	size_t count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(defects); i++) {
		if (!strstr(text(" %s ", defects[i].machines),
			    text(" %s ", getenv("LAB_MACHINE"))))
			continue;
		tests[count] =
			(struct CMUnitTest)guest_test(only_ours_is_right);
		tests[count].name = defects[i].name;
		tests[count++].initial_state = (void *)&defects[i];
	}
	return _cmocka_run_group_tests("defects", tests, count, NULL, NULL);
}
