// SPDX-License-Identifier: GPL-2.0
#include "engine.h"

const struct sample_box sample_boxes[3] = {
	{ { "cha", 1, 1 }, "uncore_cha_1", PLAIN(0) },
	{ { "imc", 1, 1 }, "uncore_imc_1", CAS_READ },
	{ { "m2m", 1, 1 }, "uncore_m2m_1", PLAIN(0) },
};

int open_config(int socket, const char *pmu, uint64_t config)
{
	return event_open(socket, "%s/config=%#" PRIx64 "/", pmu, config);
}

int open_pinned(int socket, const char *pmu, uint64_t config)
{
	struct perf_event_attr attr = event_attr("%s/config=%#" PRIx64 "/", pmu, config);
	int fd;

	attr.pinned = 1;
	fd = event_open_attr(&attr, -1, pmu_cpu(pmu, socket), -1);
	assert_true(fd >= 0);
	return fd;
}

int open_flow(struct lab_box box, const char *pmu, uint64_t config,
	      uint64_t rate)
{
	lab_inject_steady(box, LAB_EVENT(config), rate);
	return open_config(box.socket, pmu, config);
}

void assert_whole(int fd, uint64_t count)
{
	struct event_reading reading = event_read(fd);

	assert_int_equal(reading.count, count);
	assert_int_equal(reading.running, reading.enabled);
}

double running_percent(int fd)
{
	struct event_reading reading = event_read(fd);

	return 100.0 * reading.running / reading.enabled;
}

double scaled_rate(int fd)
{
	struct event_reading reading = event_read(fd);

	assert_true(reading.running);
	return 1e9 * reading.count / reading.running;
}

uint64_t register_accesses(void)
{
	return lab_meter(LAB_EVERY_BOX, LAB_READS) +
	       lab_meter(LAB_EVERY_BOX, LAB_WRITES);
}
