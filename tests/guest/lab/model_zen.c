// SPDX-License-Identifier: GPL-2.0
/*
 * The model's AMD machines, seen through raw MSRs and through amd_uncore.
 * model_boxes.c counts on every counter.
 *
 * lab-all: --driver in-tree --kernel newest --machine {rome|rome,naples|rome,milan} -- !umc*
 * lab-all: --driver in-tree --kernel newest --machine {genoa|turin}
 * lab-all: --driver in-tree --kernel {5.10|6.1} --machine {rome,naples|genoa} -- kernel*
 * lab-all: --driver in-tree --kernel newest --machine {genoa,bergamo|ryzen,threads=2} -- kernel*
 * lab-all: --driver in-tree --machine genoa,bergamo -- umc_traffic*
 */
#include <cpuid.h>
#include <fcntl.h>

#include "boxes.h"

#define DF_CONTROL 0xc0010240
#define UMC_CONTROL 0xc0010800
#define UMC_COUNTER (UMC_CONTROL + 1)
#define UMC_ENABLE (1ULL << 31)
#define TOP ((1ULL << 48) - 1)

#define UMC LAB_BOX("imc", 0, 0)
#define L3 LAB_BOX("l3", 0, 0)
#define EVENT LAB_EVENT(PLAIN_CODE)

static bool has_format(const char *pmu, const char *field)
{
	return file_exists(PMU_DIR "/%s/format/%s", pmu, field);
}

static int open_on(int cpu, const char *event)
{
	struct perf_event_attr attr = event_attr("%s", event);
	int fd = event_open_attr(&attr, -1, cpu, -1);

	if (fd < 0)
		fail_msg("%s: %s", event, strerror(-fd));
	return fd;
}

static bool msr_faults(uint32_t msr)
{
	uint64_t value;
	bool faulted;
	int fd;

	module_load("msr");
	fd = open("/dev/cpu/0/msr", O_RDONLY);
	assert_return_code(fd, errno);
	faulted = pread(fd, &value, sizeof(value), msr) < 0;
	close(fd);
	return faulted;
}

static void assert_cpumask(const char *unit)
{
	struct lab_box boxes = LAB_BOX(unit, LAB_ALL, LAB_ALL);
	struct lab_box_info info;
	const char *cpus = "";

	for (unsigned int i = 0; lab_describe(boxes, i, &info); i++)
		cpus = text("%s%s%d", cpus, i ? "," : "", info.cpu);
	assert_string_equal(file_read(PMU_DIR "/amd_%s/cpumask", unit), cpus);
}

static void kernel_finds_the_nodes_and_complexes(void **state)
{
	int last = sysconf(_SC_NPROCESSORS_ONLN) - 1;

	assert_cpumask("df");
	assert_cpumask("l3");
	assert_int_equal(cpu_socket(last), !machine_is("ryzen"));
	assert_int_equal(cpu_socket(last / 2), 0);
}

static void second_cpu_of_a_complex_reaches_its_counters(void **state)
{
	uint32_t msr = lab_address(L3, LAB_COUNTER, 5);

	for (int n = 0; n < 2; n++)
		lab_poke(LAB_BOX("l3", 0, n), LAB_COUNTER, 5, 10 + n);
	for (int cpu = 0; cpu < 4; cpu++)
		assert_int_equal(msr_read(cpu, msr), 10 + cpu / 2);
}

static uint64_t l3_share(const char *fields)
{
	int fd = open_on(0, text("amd_l3/event=%d%s/", PLAIN_CODE, fields));
	uint64_t count;

	lab_inject(L3, EVENT, 128);
	count = event_count(fd);
	close(fd);
	return count;
}

static void l3_counts_the_chosen_slices_and_threads(void **state)
{
	assert_int_equal(l3_share(""), 128);
	if (has_format("amd_l3", "slicemask")) {
		assert_int_equal(l3_share(",slicemask=1"), 32);
		assert_int_equal(l3_share(",threadmask=0x07"), 48);
		return;
	}
	assert_int_equal(l3_share(",threadmask=3"), 2);
	assert_int_equal(l3_share(",threadmask=3,enallcores=1,sliceid=2"), 16);
	assert_int_equal(l3_share(",threadmask=1,enallcores=1,enallslices=1"), 64);
}

static void msrs_past_the_last_counter_fault(void **state)
{
	struct lab_box_info df;

	assert_true(lab_describe(LAB_BOX("df", 0, 0), 0, &df));
	assert_int_equal(df.counters, machine_is("rome") ? 4 : 16);
	lab_allow_complaints(true);
	assert_false(msr_faults(DF_CONTROL + 2 * df.counters - 1));
	assert_true(msr_faults(DF_CONTROL + 2 * df.counters));
	assert_true(msr_faults(UMC_CONTROL + (machine_is("rome") ? 0 : 2 * 48)));
	assert_contains(lab_last_complaint(), "does not exist");
}

static void umc_counter_saturates(void **state)
{
	msr_write(0, UMC_CONTROL, UMC_ENABLE | PLAIN_CODE);
	msr_write(0, UMC_COUNTER, TOP - 1);
	lab_inject(UMC, EVENT, 1);
	assert_int_equal(msr_read(0, UMC_COUNTER), TOP);
	lab_inject(UMC, EVENT, 5);
	assert_int_equal(msr_read(0, UMC_COUNTER), 1ULL << 48 | TOP);

	msr_write(0, UMC_COUNTER, 0);
	lab_inject(UMC, EVENT, 5);
	assert_int_equal(msr_read(0, UMC_COUNTER), 5);
	lab_reset_box(UMC);
}

/* amd_uncore writes the counter first, and so reports what it held before. */
static void umc_drops_writes_while_idle(void **state)
{
	int fd;

	lab_poke(UMC, LAB_COUNTER, 0, 77);
	fd = open_on(0, "amd_umc_0/event=0x70/");
	assert_int_equal(event_count(fd), 77);
	close(fd);

	lab_option("idle-deaf-counters=imc:all:all:0");
	assert_int_equal(event_count(open_on(0, "amd_umc_0/event=0x70/")), 0);
}

static void umcs_follow_cpuid(void **state)
{
	struct lab_box node = LAB_BOX("imc", 0, LAB_ALL);
	struct lab_box last = LAB_BOX("imc", 0, 7);
	unsigned int eax, ebx, ecx, edx;

	lab_option("cpuid-ebx=0x204106");
	lab_option("cpuid-ecx=0x6db");
	__cpuid(0x80000022, eax, ebx, ecx, edx);
	assert_int_equal(ebx >> 10, 0x204106 >> 10);
	assert_int_equal(ecx, 0x6db);
	assert_int_equal(lab_count_boxes(node), 8);
	assert_int_equal(lab_address(last, LAB_CONTROL, 0), UMC_CONTROL + 56);

	/* Bergamo's. */
	lab_option("cpuid-ecx=0xfff");
	assert_int_equal(lab_count_boxes(node), 12);
	assert_false(msr_faults(UMC_CONTROL + 95));
	lab_option("umc-counters=2");
	assert_true(msr_faults(UMC_CONTROL + 4));
	lab_option("umc-stride=2");
	assert_int_equal(lab_address(last, LAB_CONTROL, 0), UMC_CONTROL + 28);

	lab_reset();
	lab_option("first-umc-mask=0x8");
	assert_int_equal(lab_count_boxes(node), 1);
	assert_int_equal(lab_count_boxes(LAB_BOX("imc", 1, LAB_ALL)), 12);
}

static double rate_of(int cpu, const char *event)
{
	int fd = open_on(cpu, event);
	struct event_reading reading;

	sleep_ms(50);
	reading = event_read(fd);
	close(fd);
	return 1e9 * reading.count / reading.running;
}

static double fabric(int event, int umask, int instances)
{
	double sum = 0;

	for (int n = 0; n < instances; n++)
		sum += rate_of(0, text("amd_df/event=%d,umask=%d/",
				       event + 0x40 * n, umask));
	return sum;
}

static double cache(const char *terms)
{
	return rate_of(0, text("amd_l3/%s/", terms)) +
	       rate_of(2, text("amd_l3/%s/", terms));
}

static double channels(int rdwrmask)
{
	double sum = 0;

	for (int n = 0; n < 12; n++)
		sum += rate_of(0, text("amd_umc_%d/event=0xa,rdwrmask=%d/", n,
				       rdwrmask));
	return sum;
}

static void check_early_workload(void)
{
	bool zen_3 = has_format("amd_l3", "sliceid");
	double misses = cache(zen_3 ? "event=0x9a,umask=0xff" :
				      "event=0x9a,umask=0x3f");

	assert_within(64 * fabric(0x07, 0x38, 8), 25e9, 1);
	assert_within(32 * fabric(0x7c7, 0x02, 4), 8e9, 1);
	assert_within(16 * cache("event=0x90") / misses, 2.5 * 125, 1);
}

static void check_later_workload(void)
{
	const char *all = "umask=0x3f,sliceid=3,threadmask=3,enallslices=1,enallcores=1";
	double samples = cache(text("event=0xad,%s", all));

	assert_within(10 * cache(text("event=0xac,%s", all)) / samples, 125, 1);
	assert_within(64 * channels(1), 2e10, 1);
	assert_within(64 * channels(2), 5e9, 1);
	assert_within(64 * channels(0), 25e9, 1);
	assert_within(64 * fabric(0x1f, 0x7fe, 12), 15e9, 1);
	assert_within(64 * fabric(0x81f, 0xbff, 8), 5e8, 1);
	if (machine_is("genoa")) {
		assert_within(64 * fabric(0xb5f, 0xf3e, 8), 8e9, 1);
		return;
	}
	assert_within(64 * fabric(0x81f, 0xffe, 8), 4e8, 1);
	assert_within(64 * fabric(0xd5f, 0xf3e, 6), 8e9, 1);
	assert_within(64 * fabric(0xd5f, 0xf3f, 6), 3e9, 1);
}

/* amd_uncore's formats place the bits of the events. */
static void workload_shows_in_perfs_events(void **state)
{
	lab_option("idle-deaf-counters=all:all:all:0");
	lab_workload(0, LAB_ALL,
		     "read=2e10 write=5e9 lookups=2e8 remote=0.25 pcie-read=4e8 pcie-write=2e9 upi-transmit=8e9 upi-receive=3e9");
	assert_within(cache("event=4,umask=0xff"), 2e8, 1);
	assert_within(cache("event=4,umask=1"), 1e8, 1);
	if (machine_is("rome"))
		check_early_workload();
	else
		check_later_workload();
}

/* Rome's fabric has the guest's loads as well, in the same event. */
static void stores_reach_a_channel_of_their_node(void **state)
{
	bool early = machine_is("rome");
	const char *event = early ? "amd_df/event=0x47,umask=0x38/" :
				    "amd_umc_1/event=0xa,rdwrmask=2/";
	unsigned int nodes = lab_count_boxes(LAB_BOX("df", LAB_ALL, 0));
	const size_t bytes = 8 << 20;
	char *memory = malloc(bytes);
	int fd;

	assert_non_null(memory);
	lab_option("idle-deaf-counters=all:all:all:0");
	fd = open_on(0, event);
	cpu_pin(2);
	explicit_bzero(memory, bytes);
	lab_real_traffic(true);
	explicit_bzero(memory, bytes);
	lab_real_traffic(false);
	cpu_pin(-1);
	/* Only Naples has four nodes, and two channels in each. */
	assert_within(event_count(fd),
		      bytes / 64 / (!early ? 12 : nodes == 4 ? 2 : 8), 5);
	free(memory);
}

/* amd_uncore places the bits of the events.  @mask has the channels with memory. */
static void check_fabric(unsigned int umask, uint32_t mask)
{
	const size_t bytes = 2 << 20;
	const unsigned int umcs = __builtin_popcount(mask);
	uint64_t *memory = malloc(bytes);
	unsigned int umc = 0;
	int fds[12];

	assert_non_null(memory);
	cpu_pin(2);
	explicit_bzero(memory, bytes);
	for (int n = 0; n < 12; n++)
		fds[n] = open_on(0, text("amd_df/event=%d,umask=%u/",
					 0x1f + 0x40 * n, umask));
	for (unsigned int n = 0; n < umcs; n++) {
		lab_poke(LAB_BOX("imc", 0, n), LAB_CONTROL, 0,
			 UMC_ENABLE | (umask & 1 ? 0x20a : 0x10a));
		lab_poke(LAB_BOX("imc", 0, n), LAB_COUNTER, 0, 0);
	}

	lab_real_traffic(true);
	for (size_t i = 0; i < bytes / sizeof(*memory); i++)
		__atomic_fetch_add(&memory[i], 1, __ATOMIC_RELAXED);
	lab_real_traffic(false);

	for (int n = 0; n < 12; n++) {
		uint64_t lines = 0;

		if (mask >> n & 1) {
			lines = lab_peek(LAB_BOX("imc", 0, umc++), LAB_COUNTER, 0);
			assert_true(lines >= bytes / 64 / umcs);
		}
		assert_int_equal(event_count(fds[n]), lines);
	}
	close_events();
	lab_reset_box(LAB_BOX("imc", 0, LAB_ALL));
	cpu_pin(-1);
	free(memory);
}

static void umc_traffic_passes_through_the_fabric(void **state)
{
	check_fabric(0x7fe, 0xfff);
	check_fabric(0x7ff, 0xfff);
	if (machine_is("turin")) {
		check_fabric(0xffe, 0xfff);
		check_fabric(0xfff, 0xfff);
	}

	lab_option("cpuid-ebx=0x204106");
	lab_option("cpuid-ecx=0x6db");
	check_fabric(0x7fe, 0xff);
	lab_option("fabric-gaps");
	check_fabric(0x7fe, 0x6db);
	lab_workload(0, LAB_ALL, "read=2e10");
	assert_within(64 * fabric(0x1f, 0x7fe, 12), 2e10, 1);
	assert_true(fabric(0x1f + 0x40 * 2, 0x7fe, 1) == 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(kernel_finds_the_nodes_and_complexes),
		guest_test(second_cpu_of_a_complex_reaches_its_counters),
		guest_test(l3_counts_the_chosen_slices_and_threads),
		guest_test(msrs_past_the_last_counter_fault),
		guest_test(umc_counter_saturates),
		guest_test(umc_drops_writes_while_idle),
		guest_test(umcs_follow_cpuid),
		guest_test(workload_shows_in_perfs_events),
		guest_test(stores_reach_a_channel_of_their_node),
		guest_test(umc_traffic_passes_through_the_fabric),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
