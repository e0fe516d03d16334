// SPDX-License-Identifier: GPL-2.0
/*
 * Events that stay open throughout, and must miss nothing.  They are pinned, so
 * that perf never rotates them, and are on the socket whose CPUs can all leave.
 */
#include "engine.h"
#include "soak.h"

#define SOCKET 1
/* Other events use this code too, and so share the counter. */
#define EVENT LAB_EVENT(PLAIN(0))
/* A move to another counter is exact if none happens during three reads. */
#define STEADY_RATE 1000

static struct steady {
	const char *pmu;
	struct lab_box box;
	int fd;
	uint64_t before;
} steadies[] = {
	{ "socket_cha", { "cha", SOCKET, LAB_ALL } },
	{ "uncore_imc_0", { "imc", SOCKET, 0 } },
	{ "socket_m2m", { "m2m", SOCKET, LAB_ALL } },
};

#define for_each_steady() \
	for (struct steady *steady = steadies; \
	     steady < steadies + ARRAY_SIZE(steadies); steady++)

void open_steady_events(void)
{
	for_each_steady() {
		struct perf_event_attr attr =
			event_attr("%s/config=%#x/", steady->pmu, PLAIN(0));

		attr.pinned = 1;
		lab_stop(steady->box, EVENT);
		steady->before = lab_injected(steady->box, EVENT);
		steady->fd = event_open_attr(&attr, -1,
					     pmu_cpu(steady->pmu, SOCKET), -1);
		assert_true(steady->fd >= 0);
		lab_inject_steady(steady->box, EVENT, STEADY_RATE);
	}
}

static uint64_t check(const struct steady *steady)
{
	struct event_reading reading;
	uint64_t injected;

	lab_stop(steady->box, EVENT);
	injected = lab_injected(steady->box, EVENT) - steady->before;
	expect(read(steady->fd, &reading, sizeof(reading)) == sizeof(reading),
	       "the steady event on %s has lost its counter", steady->pmu);
	expect(reading.count == injected,
	       "the steady event on %s counted %" PRIu64 " of %" PRIu64,
	       steady->pmu, reading.count, injected);
	lab_inject_steady(steady->box, EVENT, STEADY_RATE);
	return injected;
}

bool check_steady_event(struct actor *actor)
{
	check(pick_from(actor, steadies));
	return true;
}

void close_steady_events(struct actor *actor)
{
	for_each_steady() {
		uint64_t total = check(steady);

		expect(total, "nothing happened on %s", steady->pmu);
		printf("# %s counted exactly %" PRIu64 "\n", steady->pmu, total);
		close(steady->fd);
	}
}
