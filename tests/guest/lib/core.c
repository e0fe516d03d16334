// SPDX-License-Identifier: GPL-2.0
#include <cpuid.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "claims.h"
#include "core.h"
#include "internal.h"

#define CLOCK_SOURCE "/sys/devices/system/clocksource/clocksource0/current_clocksource"
#define PAGE_BYTES 4096
#define RING_BYTES (512 * PAGE_BYTES)

static struct perf_event_mmap_page *ring;
static int ring_fd;

struct leaf {
	unsigned int eax, ebx, ecx, edx;
};

/* All 0 if there is none. */
static struct leaf read_leaf(unsigned int number, unsigned int subleaf)
{
	struct leaf leaf = { 0 };

	__get_cpuid_count(number, subleaf, &leaf.eax, &leaf.ebx, &leaf.ecx, &leaf.edx);
	return leaf;
}

bool is_amd(void)
{
	return read_leaf(0, 0).ebx != signature_INTEL_ebx;
}

bool has_global_registers(void)
{
	return !is_amd() || read_leaf(0x80000022, 0).eax & 1;
}

static bool is_version_6(void)
{
	return (read_leaf(0xa, 0).eax & 0xff) == 6;
}

uint32_t counter_msr(unsigned int counter)
{
	if (is_amd())
		return 0xc0010201 + 2 * counter;
	return is_version_6() ? 0x1900 + 4 * counter : 0xc1 + counter;
}

uint32_t select_msr(unsigned int counter)
{
	if (is_amd())
		return 0xc0010200 + 2 * counter;
	return is_version_6() ? 0x1901 + 4 * counter : 0x186 + counter;
}

/*
 * If it has to measure the TSC, the kernel changes its clock a second after boot. That
 * stops every CPU, whatever the priority of its task, and so is a context switch.
 */
static void wait_for_the_final_clock(void)
{
	for (int tries = 0; !strcmp(file_read(CLOCK_SOURCE), "tsc-early"); tries++) {
		require(tries < 100, "the kernel keeps its early clock");
		sleep_ms(100);
	}
}

int core_setup(void **state)
{
	wait_for_the_final_clock();
	if (!module_loaded("pmubox"))
		assert_int_equal(module_try_load("pmubox", "uncore=0"), 0);
	if (!module_loaded("pmubox_core"))
		module_load("pmubox_core");
	cpu_pin(CORE_CPU);
	log_mark();
	return 0;
}

int core_teardown(void **state)
{
	ring_close();
	lab_core_skid(LAB_ALL, 0);
	return guest_teardown(state);
}

void happen(uint64_t config, unsigned int times)
{
	while (times--)
		lab_core_inject(CORE_CPU, config, 1);
}

void happen_often(uint64_t config, uint64_t times)
{
	/* 2^39 events a second, and a little less. */
	if (!has_global_registers())
		sleep_ms(times >> 29);
	lab_core_inject(CORE_CPU, config, times);
}

struct perf_event_attr core_attr_of(const char *pmu, const char *format, ...)
{
	struct perf_event_attr attr = event_attr("%s/%s/u", pmu, FORMATTED(format));

	attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_ID |
			   PERF_SAMPLE_PERIOD | PERF_SAMPLE_RAW;
	return attr;
}

static int opened(int fd)
{
	require(fd >= 0, "cannot open the event: %s\n%s", strerror(-fd),
		log_text());
	return fd;
}

int core_open_attr(struct perf_event_attr attr, int group)
{
	return opened(event_open_attr(&attr, 0, -1, group));
}

int core_open_on(int cpu, struct perf_event_attr attr, int group)
{
	return opened(event_open_attr(&attr, -1, cpu, group));
}

int core_open_for_host(struct perf_event_attr attr)
{
	attr.exclude_guest = 1;
	return core_open_on(CORE_CPU, attr, -1);
}

void assert_refused(struct perf_event_attr attr, int group, int error,
		    const char *cause)
{
	int fd;

	/* The driver keeps quiet about a cause that it has just given. */
	sleep_ms(2100);
	log_mark();
	fd = event_open_attr(&attr, 0, -1, group);
	require(fd == -error, "for '%s', the open gave %d and not %d", cause,
		fd, -error);
	assert_contains(log_text(), cause);
	assert_int_equal(log_count("pmubox: perf: pmubox_core: "), 1);
}

int child_status(void)
{
	int status;

	return wait(&status) > 0 && !status ? EXIT_SUCCESS : EXIT_FAILURE;
}

unsigned int general_counters(void)
{
	if (is_amd())
		return 6;
	return __builtin_popcount(read_leaf(0x23, 1).eax) ?: read_leaf(0xa, 0).eax >> 8 & 0xff;
}

uint64_t counters_of_pmu(const char *pmu)
{
	int claim = claim_hold(pmu, EVERY_CPU, 0, NULL);
	struct pmubox_claim_info info;

	claim_count(&info);
	close(claim);
	return info.counters;
}

int counter_of(uint64_t config)
{
	for (unsigned int i = 0; i < general_counters(); i++) {
		uint64_t select = lab_core_peek(CORE_CPU, MSR_SELECT(i));

		if (select & SELECT_ENABLE && (select & 0xffff) == config)
			return i;
	}
	return -1;
}

void ring_attach(int fd)
{
	void *map;

	if (ring) {
		assert_return_code(ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring_fd),
				   errno);
		return;
	}
	map = mmap(NULL, PAGE_BYTES + RING_BYTES, PROT_READ | PROT_WRITE,
		   MAP_SHARED, fd, 0);
	require(map != MAP_FAILED, "cannot map the ring: %s", strerror(errno));
	ring = map;
	ring_fd = fd;
}

void ring_close(void)
{
	if (ring)
		munmap(ring, PAGE_BYTES + RING_BYTES);
	ring = NULL;
}

/* Every field is of whole words but the raw data's size and header. */
static uint64_t next_word(uint64_t *at)
{
	const uint64_t *data = (const uint64_t *)ring + PAGE_BYTES / 8;
	uint64_t word = data[*at % RING_BYTES / 8];

	*at += 8;
	return word;
}

static void decode(struct sample *sample, uint64_t at, uint64_t end)
{
	uint64_t raw[2];

	*sample = (struct sample){ 0 };
	sample->ip = next_word(&at);
	sample->id = next_word(&at);
	sample->period = next_word(&at);

	raw[0] = next_word(&at);
	assert_int_equal((uint32_t)raw[0], end - at + 4);
	raw[1] = next_word(&at);
	memcpy(&sample->raw, (char *)raw + 4, sizeof(sample->raw));
	assert_int_equal(sample->raw.reserved, 0);

	for (int i = 0; i < PMUBOX_CORE_MAX_MEMBERS; i++)
		if (sample->raw.members & 1 << i)
			sample->value[i] = next_word(&at);
	for (int i = 0; i < PMUBOX_CORE_MAX_SETS; i++) {
		if (!(sample->raw.sets & 1 << i))
			continue;
		sample->set[i].runs = next_word(&at);
		sample->set[i].active_ns = next_word(&at);
	}
	assert_int_equal(at, end);
}

bool ring_try_next(struct sample *sample)
{
	uint64_t at = ring->data_tail, end, word;
	struct perf_event_header header;

	if (at == __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE))
		return false;

	word = next_word(&at);
	memcpy(&header, &word, sizeof(header));
	assert_int_equal(header.type, PERF_RECORD_SAMPLE);
	end = ring->data_tail + header.size;
	decode(sample, at, end);
	__atomic_store_n(&ring->data_tail, end, __ATOMIC_RELEASE);
	return true;
}

struct sample ring_next(void)
{
	struct sample sample;

	require(ring_try_next(&sample), "no sample has come");
	return sample;
}

unsigned int ring_drain(void)
{
	unsigned int count = 0;
	struct sample sample;

	while (ring_try_next(&sample))
		count++;
	return count;
}
