// SPDX-License-Identifier: GPL-2.0
/*
 * The global controls of the model's clients stop counters where Linux says
 * that they do, and the in-tree driver's remedies work.  A Core Ultra's memory
 * traffic shows in the events that Intel's lists name for it.
 *
 * lab-all: --driver in-tree --kernel newest --machine adl -- !ultra*
 * lab-all: --driver in-tree --kernel newest --machine skl -- package*
 * lab-all: --driver in-tree --kernel newest --machine {mtl|lnl|ptl|nvl} -- !package*
 */
#include "boxes.h"

#define IMC LAB_BOX("imc", 0, 0)

static bool counts_with_no_driver(void)
{
	uint64_t before = lab_peek(IMC, LAB_COUNTER, 0);

	lab_poke(IMC, LAB_CONTROL, 0, PLAIN_CODE);
	lab_inject(IMC, LAB_EVENT(PLAIN_CODE), 1);
	lab_poke(IMC, LAB_CONTROL, 0, 0);
	return lab_peek(IMC, LAB_COUNTER, 0) != before;
}

static void frozen_memory_counters_wait_for_the_driver(void **state)
{
	bool starts_frozen = machine_is("ptl") || machine_is("nvl");
	int fd;

	use_driver("none");
	lab_lose_registers();
	assert_int_equal(counts_with_no_driver(), !starts_frozen);
	if (!starts_frozen)
		lab_option("frozen-sockets");
	assert_false(counts_with_no_driver());

	use_driver("in-tree");
	fd = open_raw("uncore_imc_0", 0, LAB_EVENT(PLAIN_CODE));
	lab_inject(IMC, LAB_EVENT(PLAIN_CODE), 42);
	assert_int_equal(event_count(fd), 42);
}

static void package_c7_stops_counts_until_the_next_enable(void **state)
{
	struct lab_box cbox = LAB_BOX("cbox", 0, 1);
	int fd = open_raw("uncore_cbox_1", 0, LAB_EVENT(PLAIN_CODE));

	sleep_ms(100);
	lab_inject(cbox, LAB_EVENT(PLAIN_CODE), 1);
	lab_option("package-c7");
	sleep_ms(100);
	lab_option("package-c7=0");
	assert_int_equal(lab_peek(cbox, LAB_GLOBAL_CONTROL, 0), 0);
	lab_inject(cbox, LAB_EVENT(PLAIN_CODE), 2);

	event_disable(fd);
	event_enable(fd);
	lab_inject(cbox, LAB_EVENT(PLAIN_CODE), 4);
	assert_int_equal(event_count(fd), 1 + 4);
}

static void ultra_gates_start_closed(void **state)
{
	struct lab_box cbox = LAB_BOX("cbox", 0, 1);

	use_driver("none");
	lab_lose_registers();
	lab_poke(cbox, LAB_CONTROL, 0, PLAIN_CODE | 1 << 22);
	lab_inject(cbox, LAB_EVENT(PLAIN_CODE), 1);
	lab_poke(cbox, LAB_GLOBAL_CONTROL, 0, 1 << 29);
	lab_inject(cbox, LAB_EVENT(PLAIN_CODE), 2);
	assert_int_equal(lab_peek(cbox, LAB_COUNTER, 0), 2);
	lab_lose_registers();
	use_driver("in-tree");
}

/* What both controllers count of an event in a second. */
static double rate_of(const char *unit, const char *terms)
{
	int fds[2];
	double rate = 0;

	for (int n = 0; n < 2; n++)
		fds[n] = event_open(0, "uncore_%s_%d/%s/", unit, n, terms);
	sleep_ms(100);
	for (int n = 0; n < 2; n++) {
		struct event_reading reading = event_read(fds[n]);

		rate += 1e9 * reading.count / reading.running;
		close(fds[n]);
	}
	return rate;
}

static void ultra_commands_overstate_the_traffic(void **state)
{
	const char *commands = "event=0xff,umask=0x20";

	lab_workload(0, LAB_ALL, "read=8e9 write=2e9");
	assert_within(32 * rate_of("imc", "event=0x3a"), 8e9, 1);
	assert_within(32 * rate_of("imc", "event=0x3b"), 2e9, 1);
	assert_within(32 * rate_of("imc", "event=0x3c"), 10e9, 1);
	assert_within(64 * rate_of("imc", "event=0x22"), 12e9, 1);
	assert_within(64 * rate_of("imc_free_running", commands), 12e9, 1);
	lab_option("whole-lines");
	assert_within(64 * rate_of("imc_free_running", commands), 8e9, 1);
}

static void ultra_stores_move_two_halves_of_a_line(void **state)
{
	const size_t bytes = 8 << 20;
	int halves = event_open(0, "uncore_imc_1/event=0x3b/");
	int commands = event_open(0, "uncore_imc_1/event=0x23/");
	char *memory = malloc(bytes);

	assert_non_null(memory);
	explicit_bzero(memory, bytes);
	lab_real_traffic(true);
	explicit_bzero(memory, bytes);
	lab_real_traffic(false);
	assert_within(event_count(halves), bytes / 2 / 32, 5);
	assert_within(event_count(commands), 0.75 * event_count(halves), 1);
	free(memory);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(frozen_memory_counters_wait_for_the_driver),
		guest_test(package_c7_stops_counts_until_the_next_enable),
		guest_test(ultra_gates_start_closed),
		guest_test(ultra_commands_overstate_the_traffic),
		guest_test(ultra_stores_move_two_halves_of_a_line),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
