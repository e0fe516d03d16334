// SPDX-License-Identifier: GPL-2.0
/*
 * A BPF program reads the events, as in "perf stat --bpf-counters". It must see lost
 * time as read(2) does. The debug kernel has no bpf(), and Linux 6.12.122 gives
 * no program the helper that reads an event.
 *
 * lab: --kernel newest --machine spr,small
 * lab-all: --kernel {5.10|6.1|backports|rt} --machine spr,small
 */
#include <linux/bpf.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "core.h"
#include "engine.h"

#define PMU "uncore_cha_1"
#define BOX CHA(1, 1)
#define LOAD (BPF_LD | BPF_DW | BPF_IMM)
#define MOVE (BPF_ALU64 | BPF_MOV | BPF_K)

/* The kernel wants the unused bytes zero, so this clears them for the next call. */
static union bpf_attr request;
static char verifier_log[4096];

static int bpf(enum bpf_cmd command)
{
	int result = syscall(SYS_bpf, command, &request, sizeof(request));

	memset(&request, 0, sizeof(request));
	if (result < 0)
		fail_msg("command %d: %m\n%s", command, verifier_log);
	return result;
}

static int new_map(enum bpf_map_type type, size_t value_size)
{
	request.map_type = type;
	request.key_size = sizeof(uint32_t);
	request.value_size = value_size;
	request.max_entries = 1;
	return bpf(BPF_MAP_CREATE);
}

static void access_map(enum bpf_cmd command, int map, void *value)
{
	static const uint32_t key;

	request.map_fd = map;
	request.key = (uintptr_t)&key;
	request.value = (uintptr_t)value;
	bpf(command);
}

static int new_program(int events, int result)
{
	const struct bpf_insn code[] = {
		{ LOAD, BPF_REG_1, BPF_PSEUDO_MAP_FD, .imm = events }, {},
		{ MOVE, BPF_REG_2, .imm = 0 },
		{ LOAD, BPF_REG_3, BPF_PSEUDO_MAP_VALUE, .imm = result }, {},
		{ MOVE, BPF_REG_4, .imm = sizeof(struct event_reading) },
		{ BPF_JMP | BPF_CALL, .imm = BPF_FUNC_perf_event_read_value },
		{ BPF_JMP | BPF_EXIT },
	};

	request.prog_type = BPF_PROG_TYPE_RAW_TRACEPOINT;
	request.insns = (uintptr_t)code;
	request.insn_cnt = ARRAY_SIZE(code);
	request.license = (uintptr_t)"GPL";
	request.log_buf = (uintptr_t)verifier_log;
	request.log_size = sizeof(verifier_log);
	request.log_level = 1;
	return bpf(BPF_PROG_LOAD);
}

static struct event_reading read_by_bpf(int fd, int cpu)
{
	int events = new_map(BPF_MAP_TYPE_PERF_EVENT_ARRAY, sizeof(fd));
	int result = new_map(BPF_MAP_TYPE_ARRAY, sizeof(struct event_reading));
	int program = new_program(events, result);
	struct event_reading reading;

	access_map(BPF_MAP_UPDATE_ELEM, events, &fd);
	request.test.prog_fd = program;
	request.test.flags = BPF_F_TEST_RUN_ON_CPU;
	request.test.cpu = cpu;
	bpf(BPF_PROG_TEST_RUN);
	access_map(BPF_MAP_LOOKUP_ELEM, result, &reading);
	/* A read that fails gives zeroes. */
	assert_true(reading.enabled);

	access_map(BPF_MAP_DELETE_ELEM, events, NULL);
	close(program);
	close(result);
	close(events);
	return reading;
}

static void undisturbed_event_is_whole(void **state)
{
	int fd = open_config(1, PMU, PLAIN(0));
	struct event_reading reading;

	lab_inject(BOX, LAB_EVENT(PLAIN(0)), 1234);
	sleep_ms(10);
	reading = read_by_bpf(fd, pmu_cpu(PMU, 1));
	assert_int_equal(reading.count, 1234);
	assert_int_equal(reading.running, reading.enabled);
}

static void check_zeroed_counter(const char *pmu)
{
	int fd = open_flow(BOX, pmu, PLAIN(0), RATE);
	struct event_reading last = {}, now;

	/* Two intervals in a row are lost, and the poll meets the third. */
	for (int i = 0; i < 6; i++, last = now) {
		if (i == 1 || i == 2 || i == 4)
			lab_poke(BOX, LAB_COUNTER, 0, 0);
		sleep_ms(i == 4 ? 3000 : 300);
		now = read_by_bpf(fd, pmu_cpu(pmu, 1));
		assert_in_range(now.running, last.running, now.enabled);
		assert_within(1e9 * now.count / now.running, RATE, 1);
	}
	assert_true(now.running < now.enabled - 600000000);
	assert_true(event_read(fd).running >= now.running);
	assert_within(scaled_rate(fd), RATE, 1);
	close(fd);
}

static void dropped_interval_comes_off_at_once(void **state)
{
	check_zeroed_counter(PMU);
	check_zeroed_counter("socket_cha");
}

static void lost_socket_does_not_run(void **state)
{
	int fd = open_config(1, PMU, PLAIN(0));
	struct event_reading before, after;

	cpu_set_online(2, false);
	cpu_set_online(3, false);
	before = read_by_bpf(fd, 0);
	sleep_ms(1000);
	after = read_by_bpf(fd, 0);
	cpu_set_online(2, true);
	cpu_set_online(3, true);
	assert_true(after.enabled - before.enabled >= 1000000000);
	assert_in_range(after.running, before.running, before.running + 1000000);
}

static void core_counter_shows_its_loss(void **state)
{
	int fd = core_open_on(CORE_CPU, core_attr(EVENT_A ",counter_mask=1"), -1);
	struct event_reading before = read_by_bpf(fd, CORE_CPU), after;

	lab_core_poke(CORE_CPU, MSR_COUNTER(0), 0);
	sleep_ms(1000);
	after = read_by_bpf(fd, CORE_CPU);
	assert_true(after.enabled - before.enabled >= 1000000000);
	assert_in_range(after.running, before.running, before.running + 1000000);
	assert_true(event_read(fd).running >= after.running);
}

/* Each BPF read leaves a little of the loss over, which read(2) must not take back. */
static void held_core_counter_never_goes_back(void **state)
{
	int fd = core_open_on(CORE_CPU, core_attr(EVENT_A ",counter_mask=1"), -1);
	struct event_reading last = {}, now;

	for (int i = 0; i < 200; i++, last = now) {
		lab_core_poke(CORE_CPU, MSR_COUNTER(0), 0);
		now = read_by_bpf(fd, CORE_CPU);
		assert_in_range(now.running, last.running, now.enabled);
	}
	assert_true(now.running < now.enabled / 2);
	lab_core_poke(CORE_CPU, MSR_COUNTER(0), 0);
	assert_true(event_read(fd).running >= now.running);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(undisturbed_event_is_whole),
		guest_test(dropped_interval_comes_off_at_once),
		guest_test(lost_socket_does_not_run),
		core_test(core_counter_shows_its_loss),
		core_test(held_core_counter_never_goes_back),
	};

	/* Before Linux 5.11, that is what maps and programs are charged to. */
	setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){ RLIM_INFINITY, RLIM_INFINITY });
	return cmocka_run_group_tests(tests, NULL, NULL);
}
