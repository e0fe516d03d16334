// SPDX-License-Identifier: GPL-2.0
/*
 * Claims on uncore counters, and how perf events get on with them.
 *
 * lab:
 * lab-all: --kernel debug --machine spr,small
 * lab-all: --kernel @kernels
 */
#include <signal.h>
#include <sys/wait.h>

#include "claims.h"
#include "engine.h"

#define claim_test(function) cmocka_unit_test_teardown(function, teardown)

static int teardown(void **state)
{
	close_claims();
	return guest_teardown(state);
}

static int cpu_of(int socket)
{
	return pmu_cpu("uncore_cha_0", socket);
}

static int open_plain(int socket, int n)
{
	return open_config(socket, "uncore_cha_0", PLAIN(n));
}

static void inject(struct lab_box box, int n, uint64_t amount)
{
	lab_inject(box, LAB_EVENT(PLAIN(n)), amount);
}

/* As a tool would, through /dev/cpu/N/msr. */
static void drive(struct lab_box box, int counter, uint64_t config)
{
	int cpu = cpu_of(box.socket);

	msr_write(cpu, lab_address(box, LAB_COUNTER, counter), 0);
	msr_write(cpu, lab_address(box, LAB_CONTROL, counter), config);
}

static uint64_t driven_count(struct lab_box box, int counter)
{
	return msr_read(cpu_of(box.socket),
			lab_address(box, LAB_COUNTER, counter));
}

static void owner_and_perf_both_count_exactly(void **state)
{
	uint64_t conflicts = pmu_number("uncore_cha_0", "stats/conflicts");
	int fds[2];

	claim_hold("uncore_cha_0", EVERY_CPU, 0x3, "owner");
	drive(CHA(1, 0), 0, PLAIN(0));
	fds[0] = open_plain(1, 2);
	fds[1] = open_plain(1, 3);
	drive(CHA(1, 0), 1, PLAIN(1));

	/* Long enough for several polls. */
	for (int n = 0; n < 4; n++)
		lab_inject_at(CHA(1, 0), LAB_EVENT(PLAIN(n)), 3000001 + n, RATE);
	lab_wait();

	assert_whole(fds[0], 3000003);
	assert_whole(fds[1], 3000004);
	close_events();
	assert_int_equal(driven_count(CHA(1, 0), 0), 3000001);
	assert_int_equal(driven_count(CHA(1, 0), 1), 3000002);
	assert_int_equal(pmu_number("uncore_cha_0", "stats/conflicts"),
			 conflicts);
	assert_int_equal(log_count("pmubox"), 0);
}

static void perf_multiplexes_on_what_is_left(void **state)
{
	int fds[4];

	claim_hold("uncore_cha_0", cpu_of(0), 0x3, "owner");
	drive(CHA(0, 0), 0, PLAIN(0));
	for (int n = 0; n < 4; n++)
		fds[n] = open_flow(CHA(0, 0), "uncore_cha_0", PLAIN(n), RATE);
	sleep_ms(2000);

	for (int n = 0; n < 4; n++) {
		assert_within(running_percent(fds[n]), 50, 10);
		assert_within(scaled_rate(fds[n]), RATE, 5);
	}
	lab_stop(CHA(0, 0), LAB_EVENT(PLAIN(0)));
	assert_int_equal(driven_count(CHA(0, 0), 0),
			 lab_injected(CHA(0, 0), LAB_EVENT(PLAIN(0))));
}

static void running_events_move_aside(void **state)
{
	for_each_sample() {
		const struct lab_event event = LAB_EVENT(sample->config);
		int fd = open_config(1, sample->pmu, event.config);
		uint64_t injected = 0;

		for (int round = 0; round < 3; round++) {
			int counter = lab_find_counter(sample->box, event.config);
			int claim;

			lab_inject(sample->box, event, 1009);
			claim = claim_hold(sample->pmu, EVERY_CPU, 1 << counter,
					   NULL);
			assert_int_equal(lab_peek(sample->box, LAB_CONTROL, counter),
					 0);
			lab_inject(sample->box, event, 13);
			injected += 1009 + 13;
			close(claim);
		}
		assert_whole(fd, injected);
	}
}

static void nothing_is_missed_during_a_move(void **state)
{
	for_each_sample() {
		const struct lab_event event = LAB_EVENT(sample->config);
		int fd = open_config(1, sample->pmu, event.config);

		/* Just slow enough for a counter to stand still over three reads. */
		lab_inject_steady(sample->box, event,
				  kernel_is("debug") ? 5000 : 200000);
		for (int round = 0; round < 40; round++) {
			int counter = lab_find_counter(sample->box, event.config);

			close(claim_hold(sample->pmu, EVERY_CPU, 1 << counter, NULL));
		}
		lab_stop(sample->box, event);
		assert_whole(fd, lab_injected(sample->box, event));
	}
}

static void pinned_events_that_fit_nowhere_else_stay(void **state)
{
	int fd = open_pinned(1, "uncore_cha_0", COUNTER_0_ONLY);

	lab_inject(CHA(1, 0), LAB_EVENT(COUNTER_0_ONLY), 5);
	assert_int_equal(claim_try("uncore_cha_0", EVERY_CPU, 0x1, "late"),
			 -EBUSY);
	assert_contains(log_text(), "claim: uncore_cha_0: \"late\" is refused: pinned events of");
	assert_contains(log_text(), text("\"claims\" (pid %d) on uncore_cha_0, die 1,", getpid()));

	claim_hold("uncore_cha_0", EVERY_CPU, 0xe, NULL);
	lab_inject(CHA(1, 0), LAB_EVENT(COUNTER_0_ONLY), 7);
	assert_whole(fd, 12);
}

static void failed_claim_leaves_nothing_behind(void **state)
{
	int last = lab_count_boxes(CHA(1, LAB_ALL)) - 1;
	int blocker, fds[4];

	blocker = claim_hold(text("uncore_cha_%d", last), cpu_of(1), 0x8, "first");
	/* Not even a tool that never asked is disturbed. */
	drive(CHA(0, 1), 0, PLAIN(9));

	assert_int_equal(claim_try("socket_cha", EVERY_CPU, 0, "second"), -EBUSY);
	assert_int_equal(log_count("\"second\" is refused"), 1);
	assert_int_equal(log_count("is claimed by \"first\""), 1);
	assert_int_equal(claim_count(NULL), 1);
	assert_int_equal(lab_find_counter(CHA(0, 1), PLAIN(9)), 0);
	drive(CHA(0, 1), 0, 0);
	close(blocker);

	for (int socket = 0; socket < 2; socket++) {
		for (int n = 0; n < 4; n++)
			fds[n] = open_config(socket, "socket_cha", PLAIN(n));
		for (int n = 0; n < 4; n++) {
			inject(CHA(socket, LAB_ALL), n, 100);
			assert_whole(fds[n], 100 * (last + 1));
		}
	}
}

static void claim_covers_only_the_dies_of_its_cpus(void **state)
{
	int fd;

	claim_hold("uncore_cha_0", cpu_of(1) + 1, 0, NULL);
	assert_int_equal(claim_try("uncore_cha_0", cpu_of(1), 0x4, NULL), -EBUSY);
	fd = open_plain(0, 0);
	inject(CHA(0, 0), 0, 42);
	assert_whole(fd, 42);
}

static void socket_total_respects_a_claim(void **state)
{
	int boxes = lab_count_boxes(CHA(0, LAB_ALL));
	int fds[2];

	fds[0] = open_config(0, "socket_cha", PLAIN(2));
	inject(CHA(0, LAB_ALL), 2, 1000);
	claim_hold("uncore_cha_1", EVERY_CPU, 0x3, "owner");
	drive(CHA(0, 1), 0, PLAIN(0));
	drive(CHA(0, 1), 1, PLAIN(1));
	fds[1] = open_config(0, "socket_cha", PLAIN(3));

	for (int n = 0; n < 4; n++)
		inject(CHA(0, LAB_ALL), n, 11 + n);
	assert_whole(fds[0], 1013 * boxes);
	assert_whole(fds[1], 14 * boxes);
	close_events();
	assert_int_equal(driven_count(CHA(0, 1), 0), 11);
	assert_int_equal(driven_count(CHA(0, 1), 1), 12);
}

static void check_starved(const char *pmu, uint64_t config, uint64_t counters)
{
	uint64_t starved = pmu_number(pmu, "stats/starved");
	int claim = claim_hold("uncore_cha_0", EVERY_CPU, counters, "greedy tool");
	int fd = open_config(0, pmu, config);

	lab_inject(CHA(0, LAB_ALL), LAB_EVENT(config), 99);
	sleep_ms(100);
	assert_int_equal(event_read(fd).running, 0);
	assert_int_equal(event_count(fd), 0);
	assert_int_equal(pmu_number(pmu, "stats/starved"), starved + 1);
	assert_int_equal(log_count("claimed by \"greedy tool\""), 1);

	close(claim);
	sleep_ms(100);
	lab_inject(CHA(0, 0), LAB_EVENT(config), 7);
	assert_int_equal(event_count(fd), 7);
}

static void starved_box_event_is_reported(void **state)
{
	check_starved("uncore_cha_0", COUNTER_0_ONLY, 0x1);
}

static void starved_socket_event_is_reported(void **state)
{
	check_starved("socket_cha", PLAIN(0), 0);
}

static void sigkill_ends_a_claim_and_stops_its_counters(void **state)
{
	struct pmubox_claim_info info;
	int fd, status;
	pid_t owner;

	owner = fork();
	if (!owner) {
		claim_hold("uncore_cha_0", EVERY_CPU, 0, "doomed");
		for (int n = 0; n < 4; n++)
			drive(CHA(1, 0), n, PLAIN(n));
		raise(SIGSTOP);
		_exit(1);
	}
	assert_int_equal(waitpid(owner, &status, WUNTRACED), owner);
	assert_int_equal(claim_count(&info), 1);
	assert_int_equal(info.pid, owner);
	assert_int_equal(module_try_unload("pmubox"), -EAGAIN);
	fd = open_plain(1, 5);

	kill(owner, SIGKILL);
	assert_int_equal(waitpid(owner, &status, 0), owner);
	assert_int_equal(claim_count(NULL), 0);
	for (int n = 0; n < 4; n++)
		assert_int_equal(lab_find_counter(CHA(1, 0), PLAIN(n)), -1);
	sleep_ms(100);
	inject(CHA(1, 0), 5, 77);
	assert_int_equal(event_count(fd), 77);
	assert_int_equal(log_count("another tool"), 0);
}

static void fixed_counter_follows_the_general_ones(void **state)
{
	int cycles = open_pinned(0, "uncore_imc_0", 0xff), reads;

	assert_int_equal(claim_try("uncore_imc_0", EVERY_CPU, 0x10, NULL), -EBUSY);
	close(cycles);
	claim_hold("uncore_imc_0", EVERY_CPU, 0x10, NULL);
	cycles = open_config(0, "uncore_imc_0", 0xff);
	assert_int_equal(event_read(cycles).running, 0);
	close(cycles);
	reads = open_config(0, "uncore_imc_0", CAS_READ);
	lab_inject(IMC(0, 0), LAB_EVENT(CAS_READ), 3);
	assert_whole(reads, 3);
}

static void claim_holds_across_an_offline_socket(void **state)
{
	int cpu = cpu_of(1), claim;

	cpu_set_online(cpu, false);
	cpu_set_online(cpu + 1, false);
	assert_int_equal(claim_try("uncore_cha_0", cpu, 0, NULL), -ENODEV);
	close(claim_hold("socket_cha", EVERY_CPU, 0, NULL));
	claim = claim_hold("uncore_cha_0", EVERY_CPU, 0x7, NULL);
	cpu_set_online(cpu, true);
	cpu_set_online(cpu + 1, true);

	open_plain(1, 0);
	assert_int_equal(lab_find_counter(CHA(1, 0), PLAIN(0)), 3);
	close(claim);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		claim_test(owner_and_perf_both_count_exactly),
		claim_test(perf_multiplexes_on_what_is_left),
		claim_test(running_events_move_aside),
		claim_test(nothing_is_missed_during_a_move),
		claim_test(pinned_events_that_fit_nowhere_else_stay),
		claim_test(failed_claim_leaves_nothing_behind),
		claim_test(claim_covers_only_the_dies_of_its_cpus),
		claim_test(socket_total_respects_a_claim),
		claim_test(starved_box_event_is_reported),
		claim_test(starved_socket_event_is_reported),
		claim_test(sigkill_ends_a_claim_and_stops_its_counters),
		claim_test(fixed_counter_follows_the_general_ones),
		claim_test(claim_holds_across_an_offline_socket),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
