// SPDX-License-Identifier: GPL-2.0
/*
 * How often perf rotates the events.
 *
 * lab: --kernel @ends
 * lab-all: --kernel @kernels
 */
#include "cpu.h"
#include "engine.h"

#define EVENTS 8
#define BOXES 48

static int fds[BOXES][EVENTS];

static void open_on(int boxes)
{
	for (int box = 0; box < boxes; box++) {
		struct perf_event_attr attr = event_attr("uncore_cha_%d/config=0/", box);

		for (int i = 0; i < EVENTS; i++) {
			attr.config = PLAIN(i);
			if (!box)
				lab_inject_steady(CHA(0, 0), LAB_EVENT(PLAIN(i)), RATE);
			fds[box][i] = event_open_attr(&attr, -1, 0, -1);
			assert_true(fds[box][i] >= 0);
		}
	}
}

/* A rotation writes two controls. */
static uint64_t rotations_in(unsigned int ms, int box)
{
	uint64_t before = lab_meter(CHA(0, box), LAB_WRITES);

	sleep_ms(ms);
	return (lab_meter(CHA(0, box), LAB_WRITES) - before) / 2;
}

static void one_box_keeps_the_pace_of_perf(void **state)
{
	open_on(1);
	sleep_ms(1000);
	assert_within(rotations_in(400, 0), 100, 5);
}

static void check_every_event_runs_in(unsigned int ms)
{
	struct event_reading before[EVENTS];

	for (int i = 0; i < EVENTS; i++)
		before[i] = event_read(fds[0][i]);
	sleep_ms(ms);
	for (int i = 0; i < EVENTS; i++) {
		struct event_reading after = event_read(fds[0][i]);

		assert_true(after.running > before[i].running);
		assert_within(1e9 * (after.count - before[i].count) /
			      (after.running - before[i].running), RATE, 3);
	}
}

static void many_boxes_slow_down_until_someone_needs_more(void **state)
{
	const char *interval = PMU_DIR "/uncore_cha_1/perf_event_mux_interval_ms";

	open_on(BOXES);
	sleep_ms(1500);
	/* Eight ticks, give or take a quarter. */
	assert_in_range(rotations_in(1000, 0), 24, 43);

	file_write(interval, "2");
	sleep_ms(50);
	assert_within(rotations_in(100, 1), 50, 5);
	file_write(interval, "4");

	for (int round = 0; round < 20; round++) {
		sleep_ms(50);
		for (int i = 0; i < EVENTS; i++)
			event_read(fds[0][i]);
	}
	for (int round = 0; round < 4; round++)
		check_every_event_runs_in(50);

	/* A newcomer does not wait for the slow pace. */
	event_disable(fds[2][0]);
	event_enable(fds[2][0]);
	assert_within(rotations_in(40, 2), 10, 20);
}

/* Each group needs counter 0, and the last event fits beside any of them. */
static void dear_socket_rotations_slow_down_and_scale_truly(void **state)
{
	int groups[4][3], loose = open_config(0, "socket_cha", PLAIN(20));
	uint64_t busy;

	for (int i = 0; i < 4; i++) {
		for (int j = 0; j < 3; j++) {
			int config = j ? PLAIN(2 * i + j) : COUNTER_0_ONLY + (i << 8);

			lab_inject_steady(CHA(0, LAB_ALL), LAB_EVENT(config), RATE);
			groups[i][j] = event_try(0, j ? groups[i][0] : -1, "socket_cha/config=%d/",
						 config);
		}
	}
	sleep_ms(1000);
	busy = lab_cpu_meter(LAB_KERNEL_INSTRUCTIONS, 0);
	sleep_ms(1000);
	/* An instruction takes 2 ns, so this is 6% of the CPU. */
	assert_in_range(lab_cpu_meter(LAB_KERNEL_INSTRUCTIONS, 0) - busy, 0, 30000000);

	for (int i = 0; i < 4; i++)
		for (int j = 0; j < 3; j++)
			assert_within(scaled_rate(groups[i][j]),
				      RATE * lab_count_boxes(CHA(0, LAB_ALL)), 1);
	assert_true(running_percent(loose) > 20);
}

/* A read of such a group shows the times of its leader. */
static void software_leader_scales_truly(void **state)
{
	struct perf_event_attr clock = { .type = PERF_TYPE_SOFTWARE, .size = sizeof(clock),
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING };
	int leaders[3], members[3];

	for (int i = 0; i < 3; i++) {
		int config = COUNTER_0_ONLY + (i << 8);

		lab_inject_steady(CHA(0, LAB_ALL), LAB_EVENT(config), RATE);
		leaders[i] = event_open_attr(&clock, -1, pmu_cpu("socket_cha", 0), -1);
		members[i] = event_try(0, leaders[i], "socket_cha/config=%d/", config);
	}
	sleep_ms(1000);
	for (int i = 0; i < 3; i++)
		event_disable(leaders[i]);
	for (int i = 0; i < 3; i++)
		assert_within(1e9 * event_count(members[i]) / event_read(leaders[i]).running,
			      RATE * lab_count_boxes(CHA(0, LAB_ALL)), 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(one_box_keeps_the_pace_of_perf),
		guest_test(many_boxes_slow_down_until_someone_needs_more),
		guest_test(dear_socket_rotations_slow_down_and_scale_truly),
		guest_test(software_leader_scales_truly),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
