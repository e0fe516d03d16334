// SPDX-License-Identifier: GPL-2.0
#include "counters.h"
#include "internal.h"

#define FREE_RUNNING_EVENT 0x20ff
#define CLIENT_READS_EVENT 0x01
#define MAX_COUNTERS 64

bool first_box(const char *unit, struct lab_box_info *info)
{
	for (int i = 0; lab_describe(LAB_BOX(unit, 0, LAB_ALL), i, info); i++)
		if (info->fault == LAB_HEALTHY && named_pmu(info))
			return true;
	return false;
}

static uint64_t some_event(const struct lab_box_info *info)
{
	if (!info->free_running)
		return info->counters ? PLAIN_CODE : FIXED_CONFIG;
	return strcmp(info->unit, "imc") ? FREE_RUNNING_EVENT :
					   CLIENT_READS_EVENT;
}

void assert_box_counts(const struct lab_box_info *info, uint64_t amount)
{
	const char *pmu = any_pmu(info);
	uint64_t config = some_event(info), count;
	int fd;

	require(pmu, "%s %d has no PMU", info->unit, info->box);
	lab_clocks(false);
	fd = event_open(info->socket, "%s/config=%#" PRIx64 "/", pmu, config);
	lab_inject(box_of(info), LAB_EVENT(config), amount);
	count = event_count(fd);
	require(count == amount, "%s on socket %d counted %" PRIu64 " of %" PRIu64,
		pmu, info->socket, count, amount);
	close(fd);
}

/*
 * Fills the box with a group of events that differ only in a field which has
 * no say in their placement, so that none can share a counter.
 */
uint64_t reachable_counters(const struct lab_box_info *info, uint64_t config)
{
	const char *pmu = named_pmu(info);
	bool has_threshold = !file_exists(PMU_DIR "/%s/format/chmask", pmu);
	struct perf_event_attr attr = event_attr("%s/config=0/", pmu);
	int cpu = pmu_cpu(pmu, info->socket), shift = has_threshold ? 24 : 8;
	int fds[MAX_COUNTERS];
	unsigned int count;
	uint64_t mask = 0;

	config &= ~(0xfULL << shift);
	for (count = 0; count < info->counters; count++) {
		attr.config = config | (count + 1ULL) << shift;
		fds[count] = event_open_attr(&attr, -1, cpu, count ? fds[0] : -1);
		if (fds[count] < 0)
			break;
	}
	for (uint64_t i = 1; i <= count; i++) {
		int counter = lab_find_counter(box_of(info), config | i << shift);

		mask |= counter < 0 ? DEAF_COUNTER : 1ULL << counter;
	}
	while (count)
		close(fds[--count]);
	return mask;
}
