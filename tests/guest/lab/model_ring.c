// SPDX-License-Identifier: GPL-2.0
/*
 * The filters, errata and workloads of the model's Xeons from Sandy Bridge to
 * Broadwell, seen through the in-tree driver and through raw MSRs.  The clients
 * of those years share the case of the absent CBOX.
 *
 * lab-all: --driver in-tree --kernel newest --machine {hsx|hsx,bdx,ex}
 * lab-all: --driver in-tree --kernel newest --machine {snbep|snbep,ivbep} -- !erratum*
 * lab-all: --driver in-tree --machine {hsx|snbep|snb,cores=2},absent-{holds|faults} -- absent*
 * lab-all: --driver in-tree --machine snb,cores=2 -- absent*
 */
#include <fcntl.h>

#include "boxes.h"

#define CBOX LAB_BOX("cbox", 0, 1)
#define SBOX LAB_BOX("sbox", 0, 0)
#define LINK LAB_BOX("qpi", 1, 1)
#define EVENT LAB_EVENT(PLAIN_CODE)
#define ENABLE (1 << 22)

static bool is_sandy_bridge(void)
{
	return !pmu_exists("uncore_irp");
}

/* An occurrence that differs in the field's lowest bit does not count. */
static void assert_filters(const char *terms, const char *field)
{
	struct perf_event_attr attr =
		event_attr("uncore_cbox_1/%s,%s=3/", terms, field);
	struct perf_event_attr other = event_attr("uncore_cbox_1/%s=2/", field);
	int fd = event_open_attr(&attr, -1, 0, -1);

	assert_return_code(fd, -fd);
	lab_inject(CBOX, LAB_FILTERED(attr.config, attr.config1), 1);
	lab_inject(CBOX, LAB_FILTERED(attr.config, other.config1), 2);
	assert_int_equal(event_count(fd), 1);
	close(fd);
}

static void cbox_events_obey_their_filters(void **state)
{
	assert_filters("event=0x70,tid_en=1", "filter_tid");
	assert_filters("event=0x34,umask=0x03", "filter_state");
	assert_filters("event=0x35,umask=0x44", "filter_nid");
	assert_filters("event=0x37,umask=0x40", "filter_nid");
	assert_filters("event=0x35,umask=0x01", "filter_opc");
	assert_filters("event=0x36,umask=0x03", "filter_opc");
}

static void link_counts_the_packets_that_match(void **state)
{
	int fd = event_open(1, "uncore_qpi_1/event=0x138,%s,%s/",
			    "match0=0x1c00,match1=0x10000",
			    "mask0=0x1e00,mask1=0xf0000");
	uint64_t config = 1 << 21 | 0x38, packet = 0x1000000001c00;

	lab_inject(LINK, LAB_FILTERED(config, packet), 1);
	lab_inject(LINK, LAB_FILTERED(config, packet | 0x100000001), 2);
	lab_inject(LINK, LAB_FILTERED(config, packet ^ 0x200), 4);
	lab_inject(LINK, LAB_FILTERED(config, packet ^ 1ULL << 49), 8);
	assert_int_equal(event_count(fd), 1 + 2);
}

static void box_control_freezes_whether_or_not_it_reads_back(void **state)
{
	uint32_t msr = lab_address(CBOX, LAB_BOX_CONTROL, 0);
	int fd = event_open(0, "uncore_cbox_1/event=0x70/");
	bool needs_bit_16 = machine_is("hsx") || is_sandy_bridge();

	msr_write(0, msr, 0x100);
	lab_inject(CBOX, EVENT, 1);
	msr_write(0, msr, 0x10100);
	lab_inject(CBOX, EVENT, 2);
	assert_int_equal(msr_read(0, msr), machine_is("hsx") ? 0x10100 : 0);
	lab_option("write-only-boxes=0");
	assert_int_equal(msr_read(0, msr), 0x10100);

	msr_write(0, msr, 0x10000);
	lab_inject(CBOX, EVENT, 4);
	assert_int_equal(event_count(fd), needs_bit_16 + 4);
}

static void erratum_loses_an_event_that_is_written_once(void **state)
{
	uint32_t msr = lab_address(SBOX, LAB_CONTROL, 0);

	lab_option("write-twice");
	lab_reset_box(SBOX);
	msr_write(0, msr, ENABLE | PLAIN_CODE);
	assert_int_equal(lab_find_counter(SBOX, PLAIN_CODE), -1);
	msr_write(0, msr, PLAIN_CODE);
	msr_write(0, msr, ENABLE | PLAIN_CODE);
	assert_int_equal(lab_find_counter(SBOX, PLAIN_CODE), 0);
	lab_reset_box(SBOX);
}

static void erratum_faults_on_two_new_bits_of_an_sbox(void **state)
{
	uint32_t msr = lab_address(SBOX, LAB_BOX_CONTROL, 0);
	uint64_t value = 0x10003;
	int fd;

	msr_write(0, msr, 0);
	fd = open("/dev/cpu/0/msr", O_WRONLY);
	assert_return_code(fd, errno);
	lab_allow_complaints(true);
	assert_int_equal(pwrite(fd, &value, sizeof(value), msr), -1);
	assert_contains(lab_last_complaint(), "several bits");
	close(fd);

	msr_write(0, msr, 1);
	msr_write(0, msr, 3);
	msr_write(0, msr, value);
}

static bool has_option(const char *option)
{
	return strstr(getenv("LAB_MACHINE") ?: "", option);
}

/* The machine has two cores, and so two CBOXes.  Event 0 is a Xeon's clock. */
static void absent_cbox_never_counts(void **state)
{
	struct lab_box all = LAB_BOX("cbox", 0, LAB_ALL);
	uint32_t control = lab_address(CBOX, LAB_CONTROL, 0);
	uint32_t counter = lab_address(CBOX, LAB_COUNTER, 0);
	uint32_t step = control - lab_address(LAB_BOX("cbox", 0, 0), LAB_CONTROL, 0);
	bool holds = has_option("absent-holds");
	uint64_t value;
	int fd;

	assert_int_equal(lab_count_boxes(all), 2);
	lab_lose_registers();
	if (machine_is("snb"))
		lab_poke(CBOX, LAB_GLOBAL_CONTROL, 0, 1 << 29);
	msr_write(0, control, ENABLE);
	if (has_option("absent-faults")) {
		fd = open("/dev/cpu/0/msr", O_RDONLY);
		assert_return_code(fd, errno);
		assert_int_equal(pread(fd, &value, sizeof(value), control + step), -1);
		close(fd);
	} else {
		msr_write(0, counter + step, 77);
		msr_write(0, control + step, ENABLE);
		lab_inject(all, LAB_EVENT(0), 5);
		sleep_ms(10);
		assert_true(msr_read(0, counter) >= (machine_is("snb") ? 5 : 1000));
		assert_int_equal(msr_read(0, control + step), holds ? ENABLE : 0);
		assert_int_equal(msr_read(0, counter + step), holds ? 77 : 0);
	}
	lab_lose_registers();
}

/* What the boxes of socket 0 count of an event in a second. */
static double rate_of(const char *unit, const char *terms)
{
	double rate = 0;

	for (unsigned int n = 0; n < lab_count_boxes(LAB_BOX(unit, 0, LAB_ALL)); n++) {
		int fd = event_open(0, "uncore_%s_%u/%s/", unit, n, terms);
		struct event_reading reading;

		sleep_ms(50);
		reading = event_read(fd);
		rate += 1e9 * reading.count / reading.running;
		close(fd);
	}
	return rate;
}

static double requests(const char *terms)
{
	return rate_of("cbox", text("event=0x35,umask=1,%s", terms));
}

static void workload_shows_in_intels_events(void **state)
{
	const char *miss = "umask=3,filter_opc=0x182";
	double cycles;

	lab_workload(0, LAB_ALL,
		     "read=2e10 write=5e9 lookups=2e8 remote=0.25 pcie-read=4e8 pcie-write=2e9 upi-transmit=8e9 upi-receive=3e9");
	assert_within(64 * rate_of("imc", "event=4,umask=0x3"), 2e10, 1);
	assert_within(64 * rate_of("imc", "event=4,umask=0xc"), 5e9, 1);
	assert_within(8 * rate_of("qpi", "event=0,umask=2"), 8e9, 1);
	assert_within(8 * (rate_of("qpi", "event=0x102,umask=8") +
			   rate_of("qpi", "event=0x103,umask=4")), 3e9, 1);
	assert_within(rate_of("cbox", "event=0x34,umask=3,filter_state=1"),
		      0.75 * 1e8, 1);

	cycles = rate_of("cbox", text("event=0x36,%s", miss)) /
		 rate_of("cbox", text("event=0x35,%s", miss));
	assert_within(1e9 * cycles / lab_fact(0, LAB_ALL, LAB_UNCORE_HZ), 125, 1);

	if (machine_is("snbep")) {
		assert_within(64 * (requests("filter_opc=0x19e") +
				    requests("filter_opc=0x1e4")), 4e8, 1);
		return;
	}
	assert_within(64 * requests("filter_opc=0x19e"), 4e8, 1);
	assert_within(64 * (requests("tid_en=1,filter_tid=0x3e,filter_opc=0x1c8") +
			    requests("tid_en=1,filter_tid=0x3e,filter_opc=0x180")),
		      2e9, 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(cbox_events_obey_their_filters),
		guest_test(link_counts_the_packets_that_match),
		guest_test(box_control_freezes_whether_or_not_it_reads_back),
		guest_test(erratum_loses_an_event_that_is_written_once),
		guest_test(erratum_faults_on_two_new_bits_of_an_sbox),
		guest_test(workload_shows_in_intels_events),
		guest_test(absent_cbox_never_counts),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
