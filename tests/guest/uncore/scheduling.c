// SPDX-License-Identifier: GPL-2.0
/*
 * Events that share counters, or compete for them.
 *
 * lab:
 * lab-all: --kernel debug --machine spr,small
 * lab-all: --kernel @kernels
 */
#include <sys/wait.h>

#include "engine.h"

#define PMU "uncore_cha_1"
#define BOX CHA(0, 1)

static void eight_events_scale_on_four_counters(void **state)
{
	for_each_sample() {
		int fds[8];

		for (int i = 0; i < 8; i++)
			fds[i] = open_flow(sample->box, sample->pmu, PLAIN(i),
					   RATE * (i + 1));
		sleep_ms(1000);
		for (int i = 0; i < 8; i++) {
			assert_within(scaled_rate(fds[i]), RATE * (i + 1), 3);
			assert_within(running_percent(fds[i]), 50, 20);
		}
		close_events();
	}
}

static void constrained_event_opened_last_runs(void **state)
{
	int fds[3], last;

	for (int i = 0; i < 3; i++) {
		fds[i] = open_config(0, PMU, PLAIN(i));
		lab_inject(BOX, LAB_EVENT(PLAIN(i)), 10);
	}
	assert_int_equal(lab_find_counter(BOX, PLAIN(0)), 0);
	last = open_config(0, PMU, COUNTER_0_ONLY);
	sleep_ms(50);

	lab_inject(BOX, LAB_EVENT(COUNTER_0_ONLY), 7);
	assert_whole(last, 7);
	for (int i = 0; i < 3; i++) {
		lab_inject(BOX, LAB_EVENT(PLAIN(i)), 5);
		assert_whole(fds[i], 15);
	}
	/* Only the event that was in the way has moved. */
	assert_int_equal(lab_find_counter(BOX, PLAIN(1)), 1);
	assert_int_equal(lab_find_counter(BOX, PLAIN(2)), 2);
}

static int open_thread(uint64_t config, unsigned int thread, uint64_t rate)
{
	lab_inject_steady(BOX, LAB_FILTERED(config, thread), rate);
	return event_open(0, PMU "/config=%#" PRIx64 ",tid_en=1,filter_tid=%u/",
			  config, thread);
}

static void events_that_disagree_on_the_filter_take_turns(void **state)
{
	int one = open_thread(PLAIN(0), 1, RATE);
	int two = open_thread(PLAIN(1), 2, 3 * RATE);
	int plain = open_flow(BOX, PMU, PLAIN(2), 5 * RATE);

	sleep_ms(1000);
	assert_within(scaled_rate(one), RATE, 3);
	assert_within(scaled_rate(two), 3 * RATE, 3);
	assert_within(scaled_rate(plain), 5 * RATE, 3);
	assert_within(running_percent(one) + running_percent(two), 100, 5);
	assert_true(running_percent(one) > 25 && running_percent(two) > 25);

	close(one);
	close(two);
	assert_int_equal(lab_peek(BOX, LAB_FILTER, 0), 0);
}

/* With more events than counters, each counter serves both kinds in turn. */
static void plain_events_follow_filtered_ones(void **state)
{
	int fds[6];

	for (int i = 0; i < 6; i++)
		fds[i] = i % 3 ? open_flow(BOX, PMU, PLAIN(i), (i + 1) * RATE) :
				 open_thread(PLAIN(i), 7, (i + 1) * RATE);
	sleep_ms(1000);
	for (int i = 0; i < 6; i++) {
		assert_within(scaled_rate(fds[i]), (i + 1) * RATE, 3);
		assert_true(running_percent(fds[i]) < 90);
	}
}

static void events_that_agree_on_the_filter_run_together(void **state)
{
	int one = open_thread(PLAIN(0), 5, RATE);
	int two = open_thread(PLAIN(1), 5, RATE);
	/* As PCM does: a filter on an event that takes none. */
	int three = event_open(0, PMU "/config=%#x,filter_tid=9/", PLAIN(2));

	sleep_ms(100);
	assert_within(running_percent(one), 100, 0);
	assert_within(running_percent(two), 100, 0);
	assert_within(running_percent(three), 100, 0);
	assert_within(scaled_rate(two), RATE, 3);
}

static void five_equal_events_share_a_counter(void **state)
{
	int fds[5];

	for (int i = 0; i < 5; i++) {
		fds[i] = open_config(0, PMU, PLAIN(0));
		lab_inject(BOX, LAB_EVENT(PLAIN(0)), 100);
	}
	sleep_ms(50);
	for (int i = 0; i < 5; i++)
		assert_whole(fds[i], 100 * (5 - i));
	assert_int_equal(lab_peek(BOX, LAB_CONTROL, 1), 0);
}

static void other_user_resets_and_exits(void **state)
{
	const struct lab_event read = LAB_EVENT(CAS_READ);
	int status, fd = open_config(0, "uncore_imc_1", CAS_READ);
	pid_t other;

	lab_inject_at(IMC(0, 1), read, 500000000, 1000000000);
	other = fork();
	if (!other) {
		int same = open_config(0, "uncore_imc_1", CAS_READ);
		int different = open_config(0, "uncore_imc_1", 0xf005);

		sleep_ms(20);
		event_reset(same);
		event_reset(different);
		event_disable(same);
		event_enable(same);
		sleep_ms(20);
		_exit(event_count(same) ? EXIT_SUCCESS : EXIT_FAILURE);
	}
	assert_int_equal(waitpid(other, &status, 0), other);
	assert_int_equal(status, 0);
	lab_wait();
	assert_whole(fd, 500000000);
}

/*
 * Each toggle makes perf take all events of the CPU off and put them back, in
 * transactions that nest from Linux 6.12 on.  Both PMUs use the same counters.
 */
static void nested_transactions_keep_busy_counters(void **state)
{
	static const char *const pmus[] = { "socket_cha", PMU, "socket_cha", PMU };
	struct perf_event_attr clock = {
		.size = sizeof(clock),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.pinned = 1,
	};
	int toggles[3], fds[4];

	toggles[0] = event_open_attr(&clock, -1, pmu_cpu(PMU, 0), -1);
	for (int i = 0; i < 4; i++)
		fds[i] = open_config(0, pmus[i], PLAIN(i));
	toggles[1] = fds[2];
	toggles[2] = fds[3];
	for (int i = 0; i < 2; i++)
		lab_inject_at(BOX, LAB_EVENT(PLAIN(i)), 100000000 + i,
			      1000000000);

	for (int round = 0; round < 30; round++) {
		event_disable(toggles[round % 3]);
		event_disable(toggles[(round + 1) % 3]);
		event_enable(toggles[round % 3]);
		event_enable(toggles[(round + 1) % 3]);
		for (int i = 2; i < 4; i++)
			lab_inject(BOX, LAB_EVENT(PLAIN(i)), i);
	}
	lab_wait();
	assert_whole(fds[0], 100000000);
	assert_whole(fds[1], 100000001);
	assert_whole(fds[2], 60);
	assert_whole(fds[3], 90);
	assert_int_equal(pmu_number(PMU, "stats/conflicts"), 0);
}

static void groups_take_turns_whole(void **state)
{
	int fds[6];

	for (int i = 0; i < 6; i++) {
		lab_inject_steady(BOX, LAB_EVENT(PLAIN(i)), RATE);
		fds[i] = event_try(0, i % 3 ? fds[i - i % 3] : -1,
				   PMU "/config=%#x/", PLAIN(i));
		assert_true(fds[i] >= 0);
	}
	sleep_ms(1000);
	for (int i = 0; i < 6; i++) {
		assert_within(scaled_rate(fds[i]), RATE, 3);
		assert_within(running_percent(fds[i]), 50, 20);
	}
	assert_int_equal(pmu_number(PMU, "stats/starved"), 0);
}

static void closed_events_leave_nothing_behind(void **state)
{
	uint64_t accesses;

	for_each_sample()
		open_config(1, sample->pmu, sample->config);
	close_events();

	for_each_sample()
		assert_int_equal(lab_peek(sample->box, LAB_CONTROL, 0), 0);
	accesses = register_accesses();
	sleep_ms(2500);
	assert_int_equal(register_accesses(), accesses);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(eight_events_scale_on_four_counters),
		guest_test(constrained_event_opened_last_runs),
		guest_test(events_that_disagree_on_the_filter_take_turns),
		guest_test(plain_events_follow_filtered_ones),
		guest_test(events_that_agree_on_the_filter_run_together),
		guest_test(five_equal_events_share_a_counter),
		guest_test(other_user_resets_and_exits),
		guest_test(nested_transactions_keep_busy_counters),
		guest_test(groups_take_turns_whole),
		guest_test(closed_events_leave_nothing_behind),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
