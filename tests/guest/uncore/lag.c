// SPDX-License-Identifier: GPL-2.0
/*
 * Handing the counters of 56 boxes over between box and socket events takes long. The
 * running times of both kinds must still be those in which they counted.
 *
 * lab-all: --kernel @ends --machine spr
 */
#include "engine.h"

#define BOXES 56
#define MOST_EVENTS 16

static void check_estimates(int box, int box_events, int socket_events)
{
	int count = box_events + socket_events, fds[MOST_EVENTS];
	struct event_reading before[MOST_EVENTS];
	double sums[2] = {};

	for (int i = 0; i < count; i++)
		fds[i] = open_flow(CHA(0, LAB_ALL),
				   i < box_events ? text("uncore_cha_%d", box) : "socket_cha",
				   PLAIN(i), RATE);
	sleep_ms(200);
	for (int i = 0; i < count; i++)
		before[i] = event_read(fds[i]);
	sleep_ms(2000);
	for (int i = 0; i < count; i++) {
		struct event_reading after = event_read(fds[i]);

		sums[i >= box_events] += 1e9 * (after.count - before[i].count) /
					 (after.running - before[i].running);
	}
	assert_within(sums[0] / box_events, RATE, 0.5);
	assert_within(sums[1] / socket_events, BOXES * RATE, 0.5);
	close_events();
}

static void each_kind_fills_the_box(void **state)
{
	check_estimates(0, 4, 4);
	check_estimates(BOXES - 1, 4, 4);
}

static void each_kind_multiplexes_too(void **state)
{
	check_estimates(0, 8, 8);
	check_estimates(BOXES - 1, 8, 8);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(each_kind_fills_the_box),
		guest_test(each_kind_multiplexes_too),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
