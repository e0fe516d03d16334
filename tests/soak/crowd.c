// SPDX-License-Identifier: GPL-2.0
/* Events that multiplex throughout, on boxes that only socket events disturb. */
#include <sys/ioctl.h>

#include "engine.h"
#include "soak.h"

#define FIRST_BOX 2
#define BOXES 2
#define EVENTS 6
/* With so many boxes in use, each rotates at about every third tick. */
#define PACED_BOXES 18
#define WATCH_MS 640
#define WRITES_PER_ROTATION 2

static int fds[BOXES * EVENTS], idle;

void open_crowd(void)
{
	/* It keeps every box in use. */
	idle = open_config(0, "socket_cha", PLAIN(0));
	assert_return_code(ioctl(idle, PERF_EVENT_IOC_DISABLE, 0), errno);
	for (int i = 0; i < BOXES * EVENTS; i++)
		fds[i] = open_config(0, text("uncore_cha_%d", FIRST_BOX + i / EVENTS),
				     PLAIN(i % EVENTS));
}

/* Once all else has ended, each must still get its turns, at the pace of its box. */
void close_crowd(void)
{
	uint64_t ticks = WATCH_MS / pmu_number("uncore_cha_0", "perf_event_mux_interval_ms");
	struct event_reading before[BOXES * EVENTS], after;
	struct lab_box box = CHA(0, FIRST_BOX);
	uint64_t rotations;

	sleep_ms(WATCH_MS);
	for (int i = 0; i < BOXES * EVENTS; i++)
		before[i] = event_read(fds[i]);
	rotations = lab_meter(box, LAB_WRITES);
	sleep_ms(WATCH_MS);
	rotations = (lab_meter(box, LAB_WRITES) - rotations) / WRITES_PER_ROTATION;

	for (int i = 0; i < BOXES * EVENTS; i++) {
		after = event_read(fds[i]);
		assert_in_range(100 * (after.running - before[i].running) /
				(after.enabled - before[i].enabled), 50, 80);
		assert_within(1e9 * (after.count - before[i].count) /
			      (after.running - before[i].running), RATE, 3);
	}
	if (lab_count_boxes(CHA(0, LAB_ALL)) >= PACED_BOXES)
		assert_in_range(rotations, 1, ticks * 2 / 3);
	for (int i = 0; i < BOXES * EVENTS; i++)
		close(fds[i]);
	close(idle);
}
