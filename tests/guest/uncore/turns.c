// SPDX-License-Identifier: GPL-2.0
/*
 * Who gives way when box events, socket events, pinned events and claims all want
 * the same counters.
 *
 * lab: --kernel @ends --machine spr,small
 * lab-all: --kernel {5.10|6.12|backports|rt|debug} --machine spr,small
 */
#include "claims.h"
#include "engine.h"

/* A socket PMU whose rotations are dear, as on the debug kernel, takes up to 12 ticks. */
#define LONGEST_TURN_MS 50
#define MAX_FLOWS 44
#define BOX_PMU "uncore_cha_1"
#define SOCKET_PMU "socket_cha"
#define BOX CHA(0, 1)

static int end_claims(void **state)
{
	close_claims();
	return guest_teardown(state);
}

#define turn_test(function) cmocka_unit_test_teardown(function, end_claims)

static const char *const pmus[] = { BOX_PMU, SOCKET_PMU };

/* Events @first and up, each with a rate of its own. */
static void open_flows(int *fds, const char *pmu, int first, int count)
{
	for (int i = first; i < first + count; i++)
		fds[i] = open_flow(BOX, pmu, PLAIN(i), RATE * (i + 1));
}

/*
 * Checks the percentage of the time that each gets from now on, and that its running
 * time is true. Returns the sum of the percentages.
 */
static double assert_shares(const int *fds, int first, int count, int least, int most)
{
	struct event_reading before[MAX_FLOWS] = {}, after;
	double share, sum = 0;

	for (int i = first; i < first + count; i++)
		before[i] = event_read(fds[i]);
	sleep_ms(640);
	for (int i = first; i < first + count; i++) {
		uint64_t running;

		after = event_read(fds[i]);
		running = after.running - before[i].running;
		share = 100.0 * running / (after.enabled - before[i].enabled);
		assert_in_range(share, least, most);
		sum += share;
		assert_within(1e9 * (after.count - before[i].count) / running, RATE * (i + 1),
			      kernel_is("debug") ? 10 : 3);
	}
	return sum;
}

static uint64_t starvations(void)
{
	return pmu_number(BOX_PMU, "stats/starved") + pmu_number(SOCKET_PMU, "stats/starved");
}

static void both_kinds_take_turns(void **state)
{
	uint64_t starved = starvations();

	for (int first = 0; first < 2; first++) {
		int fds[8];

		open_flows(fds, pmus[first], 0, 4);
		open_flows(fds, pmus[!first], 4, 1);
		assert_shares(fds, 0, 4, 75, 95);
		assert_shares(fds, 4, 1, 35, 65);

		open_flows(fds, pmus[!first], 5, 3);
		assert_shares(fds, 0, 8, 35, 65);

		for (int i = 4; i < 8; i++)
			close(fds[i]);
		sleep_ms(LONGEST_TURN_MS);
		assert_shares(fds, 0, 4, 100, 100);
		close_events();
	}
	assert_int_equal(starvations(), starved);
}

static void both_kinds_multiplex_within_their_turns(void **state)
{
	int fds[12];

	open_flows(fds, BOX_PMU, 0, 6);
	open_flows(fds, SOCKET_PMU, 6, 6);
	assert_within(assert_shares(fds, 0, 12, 15, 50), 400, 5);
}

/* A round of 16 events takes as long as two turns. Of 40, each has few rounds to miss. */
static void no_event_misses_its_place_in_the_queue(void **state)
{
	for (int kind = 0; kind < 2; kind++) {
		for (int count = 16; count <= 40; count += 24) {
			int fds[MAX_FLOWS], fair = 200 / count;

			open_flows(fds, pmus[!kind], 0, 4);
			open_flows(fds, pmus[kind], 4, count);
			assert_shares(fds, 4, count, fair / 2 - 1, fair * 2);
			close_events();
		}
	}
}

static void groups_of_both_kinds_take_turns_whole(void **state)
{
	int fds[6];

	for (int i = 0; i < 6; i++) {
		struct perf_event_attr attr = event_attr("%s/config=%#x/", pmus[i / 3], PLAIN(i));

		lab_inject_steady(BOX, LAB_EVENT(PLAIN(i)), RATE * (i + 1));
		attr.disabled = i % 3 == 0;
		fds[i] = event_open_attr(&attr, -1, 0, i % 3 ? fds[i - i % 3] : -1);
		assert_true(fds[i] >= 0);
	}
	event_enable(fds[0]);
	event_enable(fds[3]);
	assert_shares(fds, 0, 6, 35, 65);

	event_disable(fds[0]);
	event_disable(fds[3]);
	for (int i = 0; i < 6; i++)
		assert_within(event_read(fds[i]).running, event_read(fds[i - i % 3]).running, 1);
}

static void event_that_waits_holds_up_no_equal_of_a_running_one(void **state)
{
	int fds[5], equal;

	open_flows(fds, BOX_PMU, 0, 4);
	open_flows(fds, SOCKET_PMU, 4, 1);
	equal = open_config(0, SOCKET_PMU, PLAIN(0));
	assert_shares(fds, 4, 1, 35, 65);
	assert_shares(&equal, 0, 1, 97, 100);
}

static void starved_event_costs_its_own_pmu_nothing(void **state)
{
	for (int kind = 0; kind < 2; kind++) {
		int claim = claim_hold(BOX_PMU, EVERY_CPU, 0x1, NULL);
		int starved = open_flow(BOX, pmus[kind], COUNTER_0_ONLY, RATE), fds[3];

		open_flows(fds, pmus[kind], 0, 3);
		assert_shares(fds, 0, 3, 100, 100);
		assert_int_equal(event_read(starved).running, 0);
		assert_int_equal(event_count(starved), 0);

		close(claim);
		sleep_ms(10);
		assert_shares(&starved, 0, 1, 100, 100);
		assert_within(scaled_rate(starved), RATE, 1);
		close_events();
	}
}

static void starved_total_costs_other_boxes_nothing(void **state)
{
	int starved, fds[4];

	claim_hold("uncore_cha_2", EVERY_CPU, 0, NULL);
	open_flows(fds, BOX_PMU, 0, 4);
	starved = open_config(0, SOCKET_PMU, PLAIN(4));
	assert_shares(fds, 0, 4, 100, 100);
	assert_int_equal(event_read(starved).running, 0);
}

static void pinned_event_takes_from_both_kinds(void **state)
{
	for (int kinds = 0; kinds < 4; kinds++) {
		int pinned, fds[4];

		open_flows(fds, pmus[kinds % 2], 0, 4);
		pinned = open_pinned(0, pmus[kinds / 2], PLAIN(9));
		lab_inject(BOX, LAB_EVENT(PLAIN(9)), 5);
		assert_shares(fds, 0, 4, 65, 85);
		assert_whole(pinned, 5);

		close(pinned);
		sleep_ms(LONGEST_TURN_MS);
		assert_shares(fds, 0, 4, 100, 100);
		close_events();
	}
}

static void claim_takes_from_both_kinds(void **state)
{
	int claim, fds[4];

	open_flows(fds, BOX_PMU, 0, 2);
	open_flows(fds, SOCKET_PMU, 2, 2);
	claim = claim_hold("socket_cha", EVERY_CPU, 0x3, NULL);
	assert_int_equal(lab_peek(BOX, LAB_CONTROL, 0) | lab_peek(BOX, LAB_CONTROL, 1), 0);
	assert_shares(fds, 0, 4, 35, 65);
	close(claim);

	sleep_ms(10);
	claim = claim_hold("socket_cha", EVERY_CPU, 0, NULL);
	sleep_ms(500);
	close(claim);
	sleep_ms(LONGEST_TURN_MS);
	assert_shares(fds, 0, 4, 100, 100);
	for (int i = 0; i < 4; i++)
		assert_within(scaled_rate(fds[i]), RATE * (i + 1), 3);
}

static void copies_run_with_the_event_that_they_equal(void **state)
{
	int fds[4][5];

	for (int copy = 0; copy < 4; copy++)
		open_flows(fds[copy], BOX_PMU, 0, 5);
	/* Their order decides who gets how much, but no counter is ever idle. */
	for (int copy = 0; copy < 4; copy += 3)
		assert_within(assert_shares(fds[copy], 0, 5, 40, 100), 400, 1);
}

static void members_of_a_closed_pinned_leader_give_way(void **state)
{
	int leader = open_pinned(0, BOX_PMU, PLAIN(0));

	assert_true(event_try(0, leader, BOX_PMU "/config=%#x/", PLAIN(1)) >= 0);
	assert_int_equal(claim_try(BOX_PMU, EVERY_CPU, 0, NULL), -EBUSY);
	close(leader);
	sleep_ms(10);
	claim_hold(BOX_PMU, EVERY_CPU, 0, NULL);
}

/* The newest event is the last that perf puts on the new CPU. */
static void waiting_event_goes_on_trying_when_its_cpu_leaves(void **state)
{
	int cpu = pmu_cpu(BOX_PMU, 1), claim = claim_hold(BOX_PMU, EVERY_CPU, 0x1, NULL), fd;

	open_config(1, BOX_PMU, PLAIN(0));
	fd = open_flow(CHA(1, 1), BOX_PMU, COUNTER_0_ONLY, RATE);
	cpu_set_online(cpu, false);
	cpu_set_online(cpu, true);
	close(claim);
	sleep_ms(20);
	assert_shares(&fd, 0, 1, 100, 100);
}

static void fixed_counter_runs_beside_multiplexing(void **state)
{
	int clock = open_config(0, "uncore_imc_1", 0xff);

	for (int i = 0; i < 6; i++)
		open_config(0, "uncore_imc_1", PLAIN(i));
	sleep_ms(100);
	assert_within(running_percent(clock), 100, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		turn_test(both_kinds_take_turns),
		turn_test(both_kinds_multiplex_within_their_turns),
		turn_test(no_event_misses_its_place_in_the_queue),
		turn_test(groups_of_both_kinds_take_turns_whole),
		turn_test(event_that_waits_holds_up_no_equal_of_a_running_one),
		turn_test(starved_event_costs_its_own_pmu_nothing),
		turn_test(starved_total_costs_other_boxes_nothing),
		turn_test(pinned_event_takes_from_both_kinds),
		turn_test(claim_takes_from_both_kinds),
		turn_test(copies_run_with_the_event_that_they_equal),
		turn_test(members_of_a_closed_pinned_leader_give_way),
		turn_test(waiting_event_goes_on_trying_when_its_cpu_leaves),
		turn_test(fixed_counter_runs_beside_multiplexing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
