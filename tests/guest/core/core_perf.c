// SPDX-License-Identifier: GPL-2.0
/*
 * The core PMU under the perf tool, and the manual's example programs.
 *
 * lab: --kernel 6.1
 * lab-all: --kernel @kernels
 * lab-all: --kernel @stock --clients --env PERF=perf-newest
 * lab-all: --machine ryzen --driver none -- record_*
 * lab-all: --machine ryzen --driver none -- example_*
 */
#include "core.h"

/* 100,000 instructions a round: 75% in major() and 25% in minor(). */
#define PERIODIC "build/examples/periodic"
#define DATA "/tmp/core.data"
#define NOBODY "setpriv --reuid=65534 --regid=65534 --clear-groups"

static const char *perf(void)
{
	return getenv("PERF") ?: "perf";
}

/* Records, and returns the report. */
static const char *profile(const char *record, const char *report)
{
	shell("%s record -q -B -N --no-bpf-event -o " DATA " %s", perf(), record);
	return shell("%s report -i " DATA " --stdio -q --sort symbol %s", perf(),
		     report);
}

/* The first percentage on the line of @function. */
static double share(const char *report, const char *function)
{
	const char *at = strstr(report, text("[.] %s", function));

	if (!at)
		return 0;
	while (at > report && at[-1] != '\n')
		at--;
	return atof(at);
}

static void assert_true_profile(const char *report)
{
	print_message("major %.1f%%, minor %.1f%%\n", share(report, "major"),
		      share(report, "minor"));
	assert_in_range(share(report, "major"), 70, 79);
	assert_in_range(share(report, "minor"), 20, 29);
}

static void ordinary_commands_work_beside_the_idle_module(void **state)
{
	static const char *const commands[] = {
		"stat true",
		"stat -a -e cpu-cycles,instructions:u,r00c4,branch-misses true",
		"stat -e '{cycles,cpu/event=0xc0,cmask=1/,inst_retired.any}' true",
		"record -q -B -N -o " DATA " -g true",
		"record -q -B -N -o " DATA " -a -e instructions -c 100000 true",
	};

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		shell("%s %s", perf(), commands[i]);
	assert_int_equal(log_count("perf: pmubox_core"), 0);
}

static void stat_counts_a_program(void **state)
{
	const char *output =
		shell("%s stat -x ';' -e %s -e %s " PERIODIC " 1000", perf(),
		      "pmubox_core/arch_instructions/u",
		      "pmubox_core/event=0xc0,cmask=2,name=busy/u");

	assert_within(perf_stat_find(output, NULL, "arch_instructions").value,
		      1e8, 0.5);
	assert_within(perf_stat_find(output, NULL, "busy").value, 0.25e8, 0.5);
}

static void record_by_period_has_call_graphs(void **state)
{
	const char *report =
		profile("-g -c 38197 -e pmubox_core/arch_instructions/u " PERIODIC " 200",
			"--children -g none");

	assert_true_profile(report);
	assert_true(share(report, "run") > 95);
}

static void record_by_frequency(void **state)
{
	assert_true_profile(profile("-F 3331 -e pmubox_core/arch_cycles/u " PERIODIC " 2000",
				    ""));
}

static void fixed_period_locks_on_and_random_mask_does_not(void **state)
{
	const char *locked =
		profile("-c 100000 -e pmubox_core/arch_instructions/u " PERIODIC " 1000",
			"");
	const char *varied =
		profile("-c 100000 -P -e pmubox_core/arch_instructions,random_mask=0xffff/u "
			PERIODIC " 1000", "");

	print_message("major %.1f%%, minor %.1f%%\n", share(locked, "major"),
		      share(locked, "minor"));
	assert_true(share(locked, "major") > 99 || share(locked, "minor") > 99);
	assert_true_profile(varied);
}

static void root_profiles_an_unprivileged_program_that_forks(void **state)
{
	const char *report;

	shell("install -m 755 " PERIODIC " /tmp/periodic");
	report = profile("-c 38197 -e pmubox_core/arch_instructions/u " NOBODY
			 " sh -c '/tmp/periodic 300 && /tmp/periodic 300 && exit'",
			 "--comms periodic --percentage relative");
	assert_true_profile(report);
}

static void example_restarts_and_decodes(void **state)
{
	const char *output = shell("build/examples/notify " PERIODIC " 300");

	assert_contains(output, "period 1000000: instructions=1000000 ");
	assert_contains(output, "period 3000000: cycles=3000000; set 0: turn 8,");
	assert_contains(output, "period 2000000: instructions=2000000 ");
	assert_contains(output, "branches=");
	assert_within(atoi(strstr(output, "branches=") + strlen("branches=")),
		      250000, 0.01);
}

/* perf takes seconds to look through the uncore's PMUs each time it starts. */
static int leave_out_the_uncore(void **state)
{
	use_driver("none");
	return module_try_load("pmubox", "uncore=0");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		core_test(ordinary_commands_work_beside_the_idle_module),
		core_test(stat_counts_a_program),
		core_test(record_by_period_has_call_graphs),
		core_test(record_by_frequency),
		core_test(fixed_period_locks_on_and_random_mask_does_not),
		core_test(root_profiles_an_unprivileged_program_that_forks),
		core_test(example_restarts_and_decodes),
	};

	return cmocka_run_group_tests(tests, leave_out_the_uncore, NULL);
}
