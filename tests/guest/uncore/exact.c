// SPDX-License-Identifier: GPL-2.0
/*
 * Injected counts come back exactly, per box and per socket.  The in-tree
 * driver must give the same numbers.
 *
 * lab: --kernel @ends
 * lab: --driver in-tree --kernel newest
 * lab-all: --driver in-tree --kernel @stock
 * lab-all: --kernel @kernels
 */
#include "engine.h"

static void check_unit(const char *unit, uint64_t config)
{
	unsigned int boxes = lab_count_boxes(LAB_BOX(unit, 0, LAB_ALL));
	int fds[2][64];

	assert_in_range(boxes, 2, ARRAY_SIZE(fds[0]));
	for (unsigned int i = 0; i < 2 * boxes; i++)
		fds[i % 2][i / 2] = open_config(i % 2,
						text("uncore_%s_%u", unit, i / 2),
						config);
	for (unsigned int i = 0; i < 2 * boxes; i++)
		lab_inject(LAB_BOX(unit, i % 2, i / 2), LAB_EVENT(config),
			   1000003 + i);
	for (unsigned int i = 0; i < 2 * boxes; i++)
		assert_whole(fds[i % 2][i / 2], 1000003 + i);
}

static void every_msr_box(void **state)
{
	check_unit("cha", PLAIN(0));
}

static void every_mmio_box(void **state)
{
	check_unit("imc", CAS_READ);
}

static void every_pci_box(void **state)
{
	check_unit("m2m", PLAIN(0));
}

static void every_counter_of_a_box(void **state)
{
	for_each_sample() {
		int fds[4];

		for (int i = 0; i < 4; i++)
			fds[i] = open_config(1, sample->pmu, PLAIN(i));
		for (int i = 0; i < 4; i++)
			lab_inject(sample->box, LAB_EVENT(PLAIN(i)), 70 + i);
		for (int i = 0; i < 4; i++)
			assert_whole(fds[i], 70 + i);
	}
}

static void fixed_counter_beside_four_events(void **state)
{
	int fixed, last = -1;

	lab_clocks(false);
	fixed = open_config(0, "uncore_imc_2", 0xff);
	for (int i = 0; i < 4; i++)
		last = open_config(0, "uncore_imc_2", PLAIN(i));
	lab_inject(IMC(0, 2), LAB_EVENT(0xff), 4242);
	lab_inject(IMC(0, 2), LAB_EVENT(PLAIN(3)), 17);
	assert_whole(fixed, 4242);
	assert_whole(last, 17);
}

static void free_running_counters(void **state)
{
	const struct lab_box stack = LAB_BOX("iio_free_running", 1, 3);
	const struct lab_box memory = LAB_BOX("imc_free_running", 1, 2);
	int port, queue;

	/* What came before the open is not counted. */
	lab_inject(stack, LAB_EVENT(0x25ff), 999);
	port = event_open(1, "uncore_iio_free_running_3/bw_in_port5/");
	queue = event_open(1, "uncore_imc_free_running_2/wpq_cycles/");
	lab_inject(stack, LAB_EVENT(0x25ff), 555);
	lab_inject(stack, LAB_EVENT(0x24ff), 1);
	lab_inject(memory, LAB_EVENT(0x21ff), 777);
	assert_whole(port, 555);
	assert_whole(queue, 777);
}

static void group_is_read_at_once(void **state)
{
	/* By number, since Linux 6.1's driver has no names for them. */
	struct perf_event_attr attr = event_attr("uncore_imc_0/event=5,umask=0xcf/");
	uint64_t values[3];
	int leader;

	attr.read_format = PERF_FORMAT_GROUP;
	leader = event_open_attr(&attr, -1, pmu_cpu("uncore_imc_0", 0), -1);
	assert_true(leader >= 0);
	assert_true(event_try(0, leader, "uncore_imc_0/event=5,umask=0xf0/") >= 0);

	for (unsigned int round = 1; round <= 2; round++) {
		lab_inject(IMC(0, 0), LAB_EVENT(CAS_READ), 11);
		lab_inject(IMC(0, 0), LAB_EVENT(0xf005), 22);
		assert_int_equal(read(leader, values, sizeof(values)),
				 sizeof(values));
		assert_int_equal(values[1], 11 * round);
		assert_int_equal(values[2], 22 * round);
	}
}

static void disabled_time_is_not_counted(void **state)
{
	for_each_sample() {
		const struct lab_event event = LAB_EVENT(sample->config);
		int fd = open_config(1, sample->pmu, sample->config);

		for (unsigned int round = 1; round <= 3; round++) {
			lab_inject(sample->box, event, 100);
			event_disable(fd);
			lab_inject(sample->box, event, 5);
			assert_whole(fd, 100 * round);
			event_enable(fd);
		}
		event_reset(fd);
		lab_inject(sample->box, event, 9);
		assert_whole(fd, 9);
	}
}

static void any_cpu_of_the_socket_will_do(void **state)
{
	struct perf_event_attr attr =
		event_attr("uncore_cha_0/config=%#x/", PLAIN(0));
	int fd;

	attr.inherit = 1;
	fd = event_open_attr(&attr, -1, 3, -1);
	assert_true(fd >= 0);
	lab_inject(CHA(1, 0), LAB_EVENT(PLAIN(0)), 31);
	for (int cpu = 0; cpu < 4; cpu++) {
		cpu_pin(cpu);
		assert_whole(fd, 31);
	}
	cpu_pin(-1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(every_msr_box),
		guest_test(every_mmio_box),
		guest_test(every_pci_box),
		guest_test(every_counter_of_a_box),
		guest_test(fixed_counter_beside_four_events),
		guest_test(free_running_counters),
		guest_test(group_is_read_at_once),
		guest_test(disabled_time_is_not_counted),
		guest_test(any_cpu_of_the_socket_will_do),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
