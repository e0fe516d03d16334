// SPDX-License-Identifier: GPL-2.0
/*
 * Reads that do not come from read(2): samples of a software leader, a
 * tracepoint inside the driver, and NMIs.
 *
 * lab:
 * lab-all: --kernel @stock
 * lab: --kernel debug --machine spr,small
 * lab-all: --kernel @kernels
 */
#include <sys/mman.h>

#include "cpu.h"
#include "engine.h"

#define PMU "uncore_cha_1"
#define BOX CHA(0, 1)
#define RING_BYTES (65 * 4096)

/* A sample of a leader with one member. */
struct sample {
	struct perf_event_header header;
	uint64_t members, leader, member;
};

struct sampler {
	int leader, member;
	struct perf_event_mmap_page *ring;
};

static struct sampler start_sampler(uint32_t type, uint64_t config,
				    uint64_t period)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = type,
		.config = config,
		.sample_period = period,
		.sample_type = PERF_SAMPLE_READ,
		.read_format = PERF_FORMAT_GROUP,
		.disabled = 1,
	};
	struct sampler sampler;

	sampler.leader = event_open_attr(&attr, -1, 0, -1);
	assert_true(sampler.leader >= 0);
	sampler.member = event_try(0, sampler.leader, PMU "/config=%#x/",
				   PLAIN(0));
	assert_true(sampler.member >= 0);
	sampler.ring = mmap(NULL, RING_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED,
			    sampler.leader, 0);
	assert_true(sampler.ring != MAP_FAILED);
	event_enable(sampler.leader);
	return sampler;
}

/* Checks that the member only rose, and returns its last sampled value. */
static uint64_t end_sampler(struct sampler sampler, unsigned int least)
{
	const char *data = (char *)sampler.ring + sampler.ring->data_offset;
	const struct sample *sample;
	unsigned int samples = 0;
	uint64_t last = 0;

	event_disable(sampler.leader);
	for (uint64_t at = 0; at < sampler.ring->data_head;
	     at += sample->header.size) {
		sample = (const void *)(data + at);
		if (sample->header.type != PERF_RECORD_SAMPLE)
			continue;
		assert_true(sample->member >= last);
		last = sample->member;
		samples++;
	}
	assert_true(samples >= least);
	munmap(sampler.ring, RING_BYTES);
	return last;
}

static void software_leader_samples_the_count(void **state)
{
	struct sampler sampler = start_sampler(PERF_TYPE_SOFTWARE,
					       PERF_COUNT_SW_CPU_CLOCK, 5000000);

	lab_inject_at(BOX, LAB_EVENT(PLAIN(0)), 1000000, 10000000);
	lab_wait();
	/* An idle CPU may take no samples. */
	cpu_pin(0);
	for (uint64_t end = now_ns() + 20000000; now_ns() < end;)
		;
	cpu_pin(-1);
	assert_int_equal(end_sampler(sampler, 3), 1000000);
}

static struct sampler sample_tracepoint(const char *name)
{
	const char *id = shell("mount -t tracefs none /run && "
			       "cat /run/events/%s/id && umount /run", name);

	return start_sampler(PERF_TYPE_TRACEPOINT, atoi(id), 1);
}

/* It fires under the timers' lock.  The debug kernel objects if we nest the other way. */
static void timer_tracepoint_reads_while_the_poll_is_armed(void **state)
{
	struct sampler sampler = sample_tracepoint("timer/hrtimer_start");

	cpu_pin(0);
	lab_inject(BOX, LAB_EVENT(PLAIN(0)), 7);
	sleep_ms(1100);
	sleep_ms(1);
	cpu_pin(-1);
	assert_int_equal(end_sampler(sampler, 2), 7);
}

static void tracepoint_reads_from_inside_the_driver(void **state)
{
	struct sampler sampler = sample_tracepoint("msr/read_msr");
	int other = open_config(0, PMU, PLAIN(1));

	cpu_pin(0);
	for (int round = 1; round <= 20; round++) {
		lab_inject(BOX, LAB_EVENT(PLAIN(0)), 3);
		lab_inject(BOX, LAB_EVENT(PLAIN(1)), 5);
		assert_int_equal(event_count(other), 5 * round);
		event_disable(other);
		event_enable(other);
	}
	cpu_pin(-1);
	assert_in_range(end_sampler(sampler, 40), 0, 60);
	assert_int_equal(event_count(sampler.member), 60);
}

/* Returns the CPU on which it reads. */
static int load_nmi_reader(const struct sample_box *sample)
{
	int cpu = pmu_cpu(sample->pmu, 1);

	assert_int_equal(module_try_load("nmi_reader",
					 text("type=%d cpu=%d config=%d",
					      (int)pmu_number(sample->pmu, "type"),
					      cpu, (int)sample->config)), 0);
	return cpu;
}

static uint64_t read_in_nmi(const struct sample_box *sample)
{
	int cpu = load_nmi_reader(sample);
	uint64_t count;

	lab_inject(sample->box, LAB_EVENT(sample->config), 44);
	sleep_ms(10);
	lab_nmi(cpu);
	sleep_ms(10);
	count = atoi(file_read("/sys/module/nmi_reader/parameters/count"));
	module_unload("nmi_reader");
	return count;
}

static void nmi_reads_all_but_pci_boxes(void **state)
{
	assert_int_equal(read_in_nmi(&sample_boxes[0]), 44);
	assert_int_equal(read_in_nmi(&sample_boxes[1]), 44);
	assert_int_equal(read_in_nmi(&sample_boxes[2]), 0);
}

/* The reader shares a counter with one event, and a box with the other. */
static void nmis_amid_starts_and_stops(void **state)
{
	const struct sample_box *sample = &sample_boxes[0];
	int twin = open_config(1, sample->pmu, sample->config);
	int other = open_config(1, sample->pmu, PLAIN(1));
	int cpu = load_nmi_reader(sample);
	uint64_t nmis = lab_cpu_meter(LAB_NMIS, cpu);
	const int rounds = 200;

	cpu_pin(cpu);
	lab_nmi_every(cpu, kernel_is("debug") ? 30011 : 4001);
	for (int i = 0; i < rounds; i++) {
		int fd = i % 2 ? twin : other;

		event_disable(fd);
		lab_inject(sample->box, LAB_EVENT(sample->config), 1);
		lab_inject(sample->box, LAB_EVENT(PLAIN(1)), 1);
		event_enable(fd);
	}
	lab_nmi_every(cpu, 0);
	cpu_pin(-1);
	lab_nmi(cpu);
	sleep_ms(10);

	assert_true(lab_cpu_meter(LAB_NMIS, cpu) - nmis > rounds);
	assert_int_equal(atoi(file_read("/sys/module/nmi_reader/parameters/count")),
			 rounds);
	assert_int_equal(event_count(twin), rounds / 2);
	assert_int_equal(event_count(other), rounds / 2);
	module_unload("nmi_reader");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(software_leader_samples_the_count),
		guest_test(tracepoint_reads_from_inside_the_driver),
		guest_test(timer_tracepoint_reads_while_the_poll_is_armed),
		guest_test(nmi_reads_all_but_pci_boxes),
		guest_test(nmis_amid_starts_and_stops),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
