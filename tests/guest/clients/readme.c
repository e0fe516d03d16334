// SPDX-License-Identifier: GPL-2.0
/*
 * The README's perf stat command, word for word, on servers that are shaped like
 * published captures.  Every channel that works has traffic.
 *
 * lab: --machine {spr|gnr}
 * lab-all: --machine @xeons
 * lab-all: --machine @xeons --kernel {@ends|backports}
 */
#include "boxes.h"

#define LINE_BYTES 64

/* The CAS events of reads and of writes.  Granite Rapids has two schedulers. */
static const struct machine {
	const char *name;
	uint64_t configs[2];
	unsigned int schedulers;
} machines[] = {
	{ "skx", { 0x0304, 0x0c04 }, 1 },
	{ "icx", { 0x0f04, 0x3004 }, 1 },
	{ "spr", { 0xcf05, 0xf005 }, 1 },
	{ "gnr", { 0xcf05, 0xf005 }, 2 },
}, *machine;

static const char *const names[] = { "socket_imc/memory_read_bytes/",
				     "socket_imc/memory_write_bytes/" };

static void wait_until_counting(const struct lab_box_info *info, uint64_t config)
{
	for (int ms = 0; lab_find_counter(box_of(info), config) < 0; ms++) {
		assert_true(ms < 10000);
		sleep_ms(1);
	}
}

static uint64_t inject(int socket, uint64_t config)
{
	struct lab_box_info info;
	uint64_t bytes = 0;

	for (unsigned int i = 0; lab_describe(LAB_BOX("imc", socket, LAB_ALL), i, &info); i++) {
		uint64_t lines = 100003 * (i + 1) + 17 * socket + config;

		if (info.fault != LAB_HEALTHY)
			continue;
		wait_until_counting(&info, config);
		lab_inject(box_of(&info), LAB_EVENT(config), lines);
		bytes += lines * LINE_BYTES;
	}
	assert_true(bytes);
	return bytes;
}

static void memory_traffic_is_exact(void **state)
{
	const char *command = shell("sed -n 's/^# perf stat /perf stat /p' README.md");
	FILE *perf = popen(text("%s 2>&1", command), "r");
	uint64_t expected[2][2] = {};
	unsigned int checked = 0;
	char line[200], name[64];
	double bytes;
	int socket;

	assert_non_null(perf);
	for (socket = 0; socket < 2; socket++)
		for (int way = 0; way < 2; way++)
			for (unsigned int i = 0; i < machine->schedulers; i++)
				expected[socket][way] += inject(socket, machine->configs[way] + i);

	while (fgets(line, sizeof(line), perf)) {
		if (sscanf(line, " S%d %*d %lf bytes %63s", &socket, &bytes, name) != 3)
			continue;
		assert_in_range(socket, 0, 1);
		assert_string_equal(name, names[checked % 2]);
		assert_int_equal(bytes, expected[socket][checked++ % 2]);
		/* perf gives a percentage only if it is below 100. */
		assert_null(strchr(line, '%'));
	}
	assert_int_equal(pclose(perf), 0);
	assert_int_equal(checked, 4);
	assert_int_equal(log_count("pmubox"), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(memory_traffic_is_exact),
	};

	for (machine = machines; !machine_is(machine->name); machine++)
		if (machine == machines + ARRAY_SIZE(machines) - 1)
			return 1;
	return cmocka_run_group_tests(tests, NULL, NULL);
}
