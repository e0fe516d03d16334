// SPDX-License-Identifier: GPL-2.0
/*
 * CPUs and PCI functions come and go while events count.  Socket 1 has CPUs 2
 * and 3.
 *
 * lab: --kernel @ends
 * lab-all: --kernel rt
 * lab: --kernel debug --machine spr,small
 * lab-all: --kernel backports --machine spr,small
 * lab-all: --kernel @kernels
 */
#include "engine.h"

#define AMOUNT 3000000000

static int all_online(void **state)
{
	for (int cpu = 1; cpu < 4; cpu++)
		cpu_set_online(cpu, true);
	return guest_teardown(state);
}

#define hotplug_test(function) cmocka_unit_test_teardown(function, all_online)

static void check_new_opens(int socket)
{
	for_each_sample() {
		struct lab_box box = sample->box;
		int fd = open_config(socket, sample->pmu, sample->config);

		box.socket = socket;
		lab_inject(box, LAB_EVENT(sample->config), 321);
		assert_whole(fd, 321);
	}
}

static void totals_stay_exact_as_owners_leave(void **state)
{
	int total = open_config(1, "socket_cha", PLAIN(0)), fds[3];

	for_each_sample() {
		fds[sample - sample_boxes] =
			open_config(1, sample->pmu, sample->config);
		lab_inject_at(sample->box, LAB_EVENT(sample->config), AMOUNT,
			      AMOUNT / 2);
	}
	for (int round = 0; round < 3; round++) {
		int owner = pmu_cpu("uncore_cha_1", 1);

		cpu_set_online(owner, false);
		assert_string_equal(file_read(PMU_DIR "/uncore_imc_1/cpumask"),
				    text("0,%d", owner ^ 1));
		cpu_set_online(1, round % 2);
		cpu_set_online(owner, true);
	}
	lab_wait();

	for (int i = 0; i < 3; i++)
		assert_int_equal(event_count(fds[i]), AMOUNT);
	assert_int_equal(event_count(total), AMOUNT);
	assert_int_equal(pmu_number("socket_cha", "stats/conflicts"), 0);
}

static void poll_follows_the_owner(void **state)
{
	int fd = open_config(1, "uncore_cha_1", PLAIN(0));
	uint64_t reads;

	cpu_set_online(pmu_cpu("uncore_cha_1", 1), false);
	reads = lab_meter(CHA(1, 1), LAB_READS);
	sleep_ms(2500);
	/* The counter, its control and the box control, twice. */
	assert_int_equal(lab_meter(CHA(1, 1), LAB_READS) - reads, 6);
	close(fd);
}

static void multiplexed_events_move_too(void **state)
{
	int fds[6];

	for (int i = 0; i < 6; i++)
		fds[i] = open_flow(CHA(1, 1), "uncore_cha_1", PLAIN(i), RATE);
	sleep_ms(100);
	cpu_set_online(pmu_cpu("uncore_cha_1", 1), false);
	sleep_ms(4000);
	for (int i = 0; i < 6; i++) {
		assert_within(scaled_rate(fds[i]), RATE, 3);
		assert_within(running_percent(fds[i]), 67, 15);
	}
}

static int open_on_owner(struct perf_event_attr attr, bool disabled, int group)
{
	int fd;

	attr.disabled = disabled;
	fd = event_open_attr(&attr, -1, pmu_cpu("uncore_cha_1", 1), group);
	assert_return_code(fd, -fd);
	return fd;
}

static void change_owner(void)
{
	int owner = pmu_cpu("uncore_cha_1", 1);

	cpu_set_online(owner, false);
	cpu_set_online(owner, true);
}

static void exclusive_event_survives_a_move(void **state)
{
	struct perf_event_attr attr = event_attr("uncore_cha_1/config=%#x/", PLAIN(0));
	int fd;

	attr.pinned = true;
	attr.exclusive = true;
	fd = open_on_owner(attr, false, -1);
	change_owner();
	lab_inject(CHA(1, 1), LAB_EVENT(PLAIN(0)), 5);
	assert_int_equal(event_count(fd), 5);
}

static void disabled_events_stay_disabled(void **state)
{
	struct perf_event_attr plain = event_attr("uncore_cha_1/config=%#x/", PLAIN(0));
	struct perf_event_attr pinned = plain, clock = plain;
	struct event_reading before, after;
	int off[8], on[3], stopped;

	pinned.pinned = true;
	clock.type = PERF_TYPE_SOFTWARE;
	clock.config = PERF_COUNT_SW_CPU_CLOCK;
	off[0] = open_on_owner(pinned, true, -1);
	off[1] = open_on_owner(plain, true, -1);
	off[2] = open_on_owner(clock, true, -1);
	/* These are enabled, and wait for their leaders. */
	for (int i = 0; i < 3; i++)
		off[3 + i] = open_on_owner(plain, false, off[i]);
	/* So far, nothing runs that perf would have to stop. */
	change_owner();

	on[0] = open_on_owner(pinned, false, -1);
	on[1] = open_on_owner(plain, false, -1);
	off[6] = open_on_owner(plain, true, on[0]);
	off[7] = open_on_owner(clock, true, on[1]);
	on[2] = open_on_owner(plain, false, on[1]);
	stopped = open_on_owner(plain, false, -1);
	lab_inject(CHA(1, 1), LAB_EVENT(PLAIN(0)), 5);
	event_disable(stopped);
	before = event_read(stopped);
	change_owner();
	change_owner();
	lab_inject(CHA(1, 1), LAB_EVENT(PLAIN(0)), 70);

	after = event_read(stopped);
	assert_memory_equal(&before, &after, sizeof(after));
	for (int i = 0; i < 3; i++)
		assert_int_equal(event_count(on[i]), 75);
	for (int i = 0; i < 8; i++) {
		assert_int_equal(event_count(off[i]), 0);
		assert_int_equal(event_read(off[i]).enabled, 0);
	}

	for (int i = 0; i < 3; i++)
		event_enable(off[i]);
	event_enable(off[6]);
	lab_inject(CHA(1, 1), LAB_EVENT(PLAIN(0)), 900);
	for (int i = 3; i < 7; i++)
		assert_whole(off[i], 900);
}

static void whole_socket_goes_and_returns(void **state)
{
	int fds[3];

	for_each_sample() {
		fds[sample - sample_boxes] =
			open_config(1, sample->pmu, sample->config);
		lab_inject(sample->box, LAB_EVENT(sample->config), 1234);
	}
	cpu_set_online(2, false);
	cpu_set_online(3, false);
	assert_string_equal(file_read(PMU_DIR "/uncore_cha_1/cpumask"), "0");
	assert_int_equal(log_count("die 1 went offline"), 1);
	sleep_ms(1500);
	for (int i = 0; i < 3; i++)
		assert_int_equal(event_count(fds[i]), 1234);

	cpu_set_online(3, true);
	check_new_opens(1);
	for (int i = 0; i < 3; i++)
		assert_int_equal(event_count(fds[i]), 1234);
}

/* Over a while, it is enabled but does not run. */
static void assert_shows_loss(int fd)
{
	struct event_reading before = event_read(fd), after;

	sleep_ms(200);
	after = event_read(fd);
	assert_true(after.enabled - before.enabled >= 200000000);
	assert_int_equal(after.running, before.running);
	assert_int_equal(after.count, before.count);
}

static void set_socket_1(bool online)
{
	cpu_set_online(2, online);
	cpu_set_online(3, online);
}

static void events_of_a_lost_socket_show_the_loss(void **state)
{
	struct perf_event_attr plain = event_attr("uncore_cha_1/config=%#x/", PLAIN(0));
	struct perf_event_attr pinned = plain, clock = plain;
	struct { uint64_t members, enabled, running, counts[2]; } groups[2];
	int far[3], near[4], off, leader;
	uint64_t running, accesses;

	pinned.pinned = true;
	clock.type = PERF_TYPE_SOFTWARE;
	clock.config = PERF_COUNT_SW_CPU_CLOCK;
	clock.read_format |= PERF_FORMAT_GROUP;
	far[0] = open_on_owner(plain, false, -1);
	far[1] = open_on_owner(plain, false, far[0]);
	far[2] = open_on_owner(pinned, false, -1);
	off = open_on_owner(plain, true, -1);
	leader = open_on_owner(clock, false, -1);
	open_on_owner(plain, false, leader);
	/* These need every counter of the box with the same name. */
	for (int i = 0; i < 4; i++)
		near[i] = open_config(0, "uncore_cha_1", PLAIN(1 + i));

	set_socket_1(false);
	assert_shows_loss(far[0]);
	set_socket_1(true);
	accesses = lab_meter(CHA(1, 1), LAB_READS) + lab_meter(CHA(1, 1), LAB_WRITES);
	lab_inject(CHA(LAB_ALL, 1), LAB_EVENT(PLAIN(0)), 1000);
	assert_int_equal(read(leader, &groups[0], sizeof(*groups)), sizeof(*groups));
	for (int i = 0; i < 3; i++)
		assert_shows_loss(far[i]);
	assert_int_equal(read(leader, &groups[1], sizeof(*groups)), sizeof(*groups));
	assert_true(groups[1].enabled > groups[0].enabled);
	assert_int_equal(groups[1].running, groups[0].running);
	assert_int_equal(event_read(off).enabled, 0);

	/* perf stat disables an event before its last read. */
	running = event_read(far[0]).running;
	event_enable(off);
	sleep_ms(100);
	event_disable(far[0]);
	assert_int_equal(event_read(far[0]).running, running);
	assert_shows_loss(off);
	assert_int_equal(event_read(off).running, 0);
	assert_int_equal(event_count(far[0]), 0);

	for (int i = 0; i < 4; i++) {
		lab_inject(CHA(0, 1), LAB_EVENT(PLAIN(1 + i)), 10 + i);
		assert_whole(near[i], 10 + i);
	}
	assert_int_equal(lab_meter(CHA(1, 1), LAB_READS) + lab_meter(CHA(1, 1), LAB_WRITES),
			 accesses);
	/* They share a CPU now, but not a socket. */
	assert_int_equal(event_try(0, far[2], "uncore_cha_1/event=1/"), -ENODEV);
}

/* The socket is back before the commands look again. */
static void commands_reopen_after_a_short_absence(void **state)
{
	const char *script =
		"rm -f /tmp/top /tmp/export.prom; "
		"pmubox top -m memory -i 3 -n 4 --json >/tmp/top & "
		"pmubox export -i 3 -n 4 /tmp/export.prom & "
		"until [ -s /tmp/top ] && [ -e /tmp/export.prom ]; do sleep 0.3; done; "
		"for on in 0 1; do for cpu in 2 3; do "
		"echo $on >/sys/devices/system/cpu/cpu$cpu/online; done; done; wait; "
		"grep 'running_ratio{socket=.1' /tmp/export.prom | cut -d' ' -f2 | sort -u; "
		"jq -s 'map(.traffic[] | select(.socket == 1 and .name == \"total\" and "
		".direction == \"read\")) | "
		"(.[1].running_share < 1), .[3].running_share' /tmp/top";

	assert_string_equal(shell("%s", script), "1\ntrue\n1");
}

/* perf would leave the member pointing at the leader when that is closed. */
static void ended_event_takes_no_members(void **state)
{
	int leader = event_open(1, "uncore_cha_0/event=1/");
	int clock = open_clock(-1, 2);

	cpu_set_online(3, false);
	cpu_set_online(2, false);
	cpu_set_online(2, true);
	assert_int_equal(event_try(1, leader, "uncore_cha_0/event=1/"), -ENODEV);
	assert_int_equal(event_try(1, clock, "socket_cha/event=1/"), -ENODEV);
	assert_int_equal(log_count("the group's leader ended"), 2);
}

static void load_with_the_first_cpu_offline(void **state)
{
	use_driver("none");
	cpu_set_online(2, false);
	use_driver("pmubox");
	assert_string_equal(file_read(PMU_DIR "/uncore_imc_1/cpumask"), "0,3");
	check_new_opens(1);
}

static void load_with_a_socket_offline(void **state)
{
	use_driver("none");
	cpu_set_online(2, false);
	cpu_set_online(3, false);
	use_driver("pmubox");
	assert_string_equal(file_read(PMU_DIR "/uncore_imc_1/cpumask"), "0");
	check_new_opens(0);
	cpu_set_online(2, true);
	check_new_opens(1);
}

static void pci_function_is_removed_under_events(void **state)
{
	const struct lab_box gone = LAB_BOX("m2m", 1, 1);
	uint64_t accesses, address = lab_address(gone, LAB_CONTROL, 0);
	int box = open_config(1, "uncore_m2m_1", PLAIN(0));
	int other = open_config(1, "uncore_m2m_0", PLAIN(0));
	int total = open_config(1, "socket_m2m", PLAIN(0));
	unsigned int boxes = lab_count_boxes(LAB_BOX("m2m", 1, LAB_ALL));

	lab_inject(LAB_BOX("m2m", 1, LAB_ALL), LAB_EVENT(PLAIN(0)), 50);
	file_write(text("/sys/bus/pci/devices/0000:%02x:%02x.%x/remove",
			(int)(address >> 20), (int)(address >> 15 & 31),
			(int)(address >> 12 & 7)), "1");
	accesses = lab_meter(gone, LAB_READS) + lab_meter(gone, LAB_WRITES);
	lab_inject(LAB_BOX("m2m", 1, LAB_ALL), LAB_EVENT(PLAIN(0)), 7);
	sleep_ms(3000);

	assert_whole(other, 57);
	assert_int_equal(event_count(box), 50);
	assert_int_equal(event_count(total), 50 * boxes);
	assert_true(running_percent(box) < 30 && running_percent(total) < 30);
	assert_int_equal(log_count("PCI function was removed"), 1);
	assert_contains(file_read("/sys/module/pmubox/dead_boxes"),
			"uncore_m2m_1 die 1");
	assert_int_equal(event_try(1, -1, "socket_m2m/event=0x50/"), -ENODEV);

	event_disable(box);
	event_enable(box);
	close_events();
	assert_int_equal(lab_meter(gone, LAB_READS) +
			 lab_meter(gone, LAB_WRITES), accesses);

	file_write("/sys/bus/pci/rescan", "1");
	use_driver("pmubox");
	check_new_opens(1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		hotplug_test(totals_stay_exact_as_owners_leave),
		hotplug_test(poll_follows_the_owner),
		hotplug_test(multiplexed_events_move_too),
		hotplug_test(disabled_events_stay_disabled),
		hotplug_test(exclusive_event_survives_a_move),
		hotplug_test(whole_socket_goes_and_returns),
		hotplug_test(events_of_a_lost_socket_show_the_loss),
		hotplug_test(commands_reopen_after_a_short_absence),
		hotplug_test(ended_event_takes_no_members),
		hotplug_test(load_with_the_first_cpu_offline),
		hotplug_test(load_with_a_socket_offline),
		hotplug_test(pci_function_is_removed_under_events),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
