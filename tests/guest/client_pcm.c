// SPDX-License-Identifier: GPL-2.0
/*
 * pcm-memory, unchanged, reports the injected traffic through perf_event.
 *
 * lab-all: --clients --machine {skx,cores=2,threads=1|icx|spr,chas=4|gnr,chas=4}
 */
#include "guest.h"

#define LINES_PER_MB (1000 * 1000 / 64)

/* The CSV has two rows of headings, then the values. */
static double column(const char *output, const char *group, const char *name)
{
	const char *start = strstr(output, ",,SKT0");
	char *values, *groups, *names;

	if (!start)
		fail_msg("no table in:\n%s", output);
	values = strdupa(start);
	groups = strsep(&values, "\n");
	names = strsep(&values, "\n");
	while (groups && names && values) {
		bool in_group = !strcmp(strsep(&groups, ","), group);
		bool has_name = !strcmp(strsep(&names, ","), name);
		const char *value = strsep(&values, ",");

		if (in_group && has_name)
			return atof(value);
	}
	fail_msg("no heading %s %s in:\n%s", group, name, output);
	return 0;
}

static void bandwidth_of_each_socket_is_the_injected_one(void **state)
{
	uint64_t read = 0xcf05, write = 0xf005;
	const char *output;

	if (machine_is("skx"))
		read = 0x0304, write = 0x0c04;
	if (machine_is("icx"))
		read = 0x0f04, write = 0x3004;
	lab_inject_steady(LAB_BOX("imc", 1, 0), LAB_EVENT(read),
			  1000 * LINES_PER_MB);
	lab_inject_steady(LAB_BOX("imc", 0, 1), LAB_EVENT(write),
			  500 * LINES_PER_MB);

	module_load("msr");
	output = shell("PCM_USE_UNCORE_PERF=1 pcm-memory 5 -i=1 -csv");
	assert_contains(output, "using Linux perf interface");
	assert_within(column(output, "SKT1", "Mem Read (MB/s)"), 1000, 2);
	assert_within(column(output, "SKT0", "Mem Write (MB/s)"), 500, 2);
	assert_within(column(output, "System", "Memory"), 1500, 2);

	/* Granite Rapids has no known clock counter in its UBox, as in-tree. */
	assert_int_equal(log_count("pmubox: perf:"),
			 machine_is("gnr") ? log_count("uncore_ubox: config 0xff") : 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(bandwidth_of_each_socket_is_the_injected_one),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
