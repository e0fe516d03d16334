/* SPDX-License-Identifier: GPL-2.0 */
/* What the tests of the lab's core PMU share. */
#ifndef MODEL_CORE_H
#define MODEL_CORE_H

#include <cpuid.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <x86intrin.h>

#include "cpu.h"
#include "guest.h"

#define SELECT_USR_ENABLE 0x410000
#define COUNTER_MASK ((1ULL << 48) - 1)

#define TURNS 100000
#define LOOP_LENGTH 10
#define RING_PAGES 16

struct sample {
	struct perf_event_header header;
	uint64_t ip;
};

/* Runs LOOP_LENGTH instructions @turns times. */
static inline void spin(uint64_t turns)
{
	__asm__ volatile("1: .rept %c1; nop; .endr; dec %0; jnz 1b"
			 : "+r"(turns)
			 : "i"(LOOP_LENGTH - 2));
}

static inline int open_attr(pid_t pid, int cpu, struct perf_event_attr attr)
{
	int fd = event_open_attr(&attr, pid, cpu, -1);

	assert_true(fd >= 0);
	return fd;
}

/* The difference between two loops leaves out the cost of reading. */
static inline uint64_t count_in_loop(int fd)
{
	uint64_t count[3];
	unsigned int i;

	event_count(fd);
	for (i = 0; i < ARRAY_SIZE(count); i++) {
		spin(1 + i * TURNS);
		count[i] = event_count(fd);
	}
	return (count[2] - count[1]) - (count[1] - count[0]);
}

static inline struct perf_event_mmap_page *map_ring(int fd)
{
	void *ring = mmap(NULL, (1 + RING_PAGES) * 4096, PROT_READ | PROT_WRITE,
			  MAP_SHARED, fd, 0);

	assert_true(ring != MAP_FAILED);
	return ring;
}

static inline void unmap_ring(struct perf_event_mmap_page *ring)
{
	munmap(ring, (1 + RING_PAGES) * 4096);
}

/* @fd counts the thread's instructions in user mode. */
static inline void check_rdpmc(int fd)
{
	struct perf_event_mmap_page *ring = map_ring(fd);
	uint64_t before, after;

	assert_true(ring->cap_user_rdpmc && ring->index);
	before = __rdpmc(ring->index - 1);
	spin(TURNS);
	after = __rdpmc(ring->index - 1);
	unmap_ring(ring);
	assert_within((after - before) & COUNTER_MASK, TURNS * LOOP_LENGTH,
		      0.01);
}

/* Samples the loop, and returns the commonest address and its percentage. */
static inline unsigned int commonest_sample(const char *pmu, uint64_t period,
					    uint64_t *address)
{
	struct perf_event_attr attr = event_attr("%s/event=0xc0/u", pmu);
	const struct sample *samples;
	struct perf_event_mmap_page *ring;
	size_t i, j, count, most = 0;
	int fd;

	attr.sample_period = period;
	attr.sample_type = PERF_SAMPLE_IP;
	attr.disabled = 1;
	fd = open_attr(0, -1, attr);
	ring = map_ring(fd);
	event_enable(fd);
	spin(20 * TURNS);
	event_disable(fd);

	samples = (const void *)((const char *)ring + ring->data_offset);
	count = ring->data_head / sizeof(*samples);
	assert_within(count, 20 * TURNS * LOOP_LENGTH / period, 1);
	for (i = 0; i < count; i++) {
		size_t equal = 0;

		for (j = 0; j < count; j++)
			equal += samples[j].ip == samples[i].ip;
		if (equal > most) {
			most = equal;
			*address = samples[i].ip;
		}
	}
	unmap_ring(ring);
	close_events();
	return 100 * most / count;
}

static inline void check_overflow(const char *pmu, int cpu)
{
	uint64_t exact, late;

	cpu_pin(cpu);
	assert_within(commonest_sample(pmu, 10000 * LOOP_LENGTH + 1, &exact),
		      100 / LOOP_LENGTH, 10);
	assert_int_equal(commonest_sample(pmu, 10000 * LOOP_LENGTH, &exact), 100);
	lab_core_skid(cpu, 3);
	/* Another interrupt may come during the skid. */
	assert_in_range(commonest_sample(pmu, 10000 * LOOP_LENGTH, &late), 98, 100);
	assert_int_not_equal(late, exact);
	lab_core_skid(cpu, 0);
}

static inline void check_watchdog(int cpu, uint64_t cycles_event)
{
	const char *watchdog = "/proc/sys/kernel/nmi_watchdog";
	uint64_t nmis = lab_cpu_meter(LAB_NMIS, cpu);
	unsigned int i;

	file_write(watchdog, "1");
	/* The second overflow interrupts only if the first was acknowledged. */
	for (i = 0; i < 2; i++) {
		lab_core_inject(cpu, cycles_event, 1ULL << 40);
		sleep_ms(5000);
	}
	file_write(watchdog, "0");
	assert_int_equal(lab_cpu_meter(LAB_NMIS, cpu) - nmis, 2);
}

/* Fills a group with events that any counter takes, and injects into each. */
static inline void check_counters(const char *pmu, int cpu, unsigned int count)
{
	struct perf_event_attr attr = event_attr("%s/event=0x2e/u", pmu);
	int fds[16] = { -1 };
	unsigned int i;

	cpu_pin(cpu);
	for (i = 0; i <= count; i++) {
		attr.config = 0x2e | i << 8;
		fds[i] = event_open_attr(&attr, -1, cpu, fds[0]);
		assert_true(i < count ? fds[i] >= 0 : fds[i] == -EINVAL);
	}
	for (i = 0; i < count; i++)
		lab_core_inject(cpu, 0x2e | i << 8, 1000 + i);
	for (i = 0; i < count; i++)
		assert_int_equal(event_count(fds[i]), 1000 + i);
	close_events();
}

/* Checks what @terms count for every 4 instructions on this thread's CPU. */
static inline void check_rate(const char *pmu, const char *terms, unsigned int rate)
{
	int fd = open_attr(0, -1, event_attr("%s/%s/u", pmu, terms));

	assert_within(count_in_loop(fd), TURNS * LOOP_LENGTH / 4 * rate, 0.01);
	close_events();
}

static inline bool access_faults(int cpu, uint32_t msr, const uint64_t *written)
{
	uint64_t value;
	ssize_t done;
	bool faults;
	int fd;

	if (!module_loaded("msr"))
		module_try_load("msr", NULL);
	fd = open(text("/dev/cpu/%d/msr", cpu), O_RDWR);
	assert_true(fd >= 0);
	done = written ? pwrite(fd, written, sizeof(value), msr) :
			 pread(fd, &value, sizeof(value), msr);
	faults = done < 0 && errno == EIO;
	close(fd);
	return faults;
}

static inline bool read_faults(int cpu, uint32_t msr)
{
	return access_faults(cpu, msr, NULL);
}

static inline bool write_faults(int cpu, uint32_t msr, uint64_t value)
{
	return access_faults(cpu, msr, &value);
}

struct leaf {
	uint32_t eax, ebx, ecx, edx;
};

/* Zeroes for a leaf above the CPU's last. */
static inline struct leaf leaf_of(int cpu, uint32_t number, uint32_t subleaf)
{
	struct leaf leaf = { 0 };

	cpu_pin(cpu);
	__get_cpuid_count(number, subleaf, &leaf.eax, &leaf.ebx, &leaf.ecx,
			  &leaf.edx);
	return leaf;
}

#endif
