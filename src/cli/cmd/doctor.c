// SPDX-License-Identifier: GPL-2.0
/* pmubox doctor: runs the checks and the tests. */
#include <fcntl.h>
#include <unistd.h>

#include "cli/cmd/doctor.h"
#include "cli/doctor/clocks.h"
#include "cli/doctor/health.h"
#include "cli/doctor/host.h"
#include "cli/doctor/memory.h"
#include "cli/doctor/report.h"
#include "cli/kernel/sysfs.h"

enum { OPTION_TEST = 256 };

static const struct option options[] = {
	{ "test", no_argument, NULL, OPTION_TEST },
	{ "json", no_argument, NULL, 'j' },
	{}
};

/*
 * A link also rests when the package at its far end is in a deep sleep, which
 * this bars until closed.
 */
static int stay_awake(void)
{
	int fd = open("/dev/cpu_dma_latency", O_WRONLY | O_CLOEXEC);
	int32_t microseconds = 0;

	if (fd < 0 || write(fd, &microseconds, sizeof(microseconds)) < 0)
		warn("cannot keep the CPUs awake, so clocks may seem slow");
	return fd;
}

static void run_tests(struct exam *exam)
{
	int awake;

	if (!has_boxes(exam, OURS)) {
		report(exam, "clock-test", LEVEL_PROBLEM, "pmubox switch",
		       "nothing was tested, since pmubox has no PMUs");
		return;
	}
	if (geteuid()) {
		report(exam, "clock-test", LEVEL_PROBLEM,
		       "sudo pmubox doctor --test",
		       "nothing was tested, since that needs root");
		return;
	}
	awake = stay_awake();
	test_memory(exam);
	test_clocks(exam);
	if (awake >= 0)
		close(awake);
}

static int run_doctor(int argc, char **argv)
{
	bool test = false, json = false;
	int option, status = EXIT_SUCCESS;
	struct exam exam = {};

	while ((option = next_option(argc, argv, "j", options)) != -1) {
		test |= option == OPTION_TEST;
		json |= option == 'j';
	}
	expect_operands(argc, argv, 0, 0);

	exam.cpu = identify_cpu();
	exam.topology = read_topology();
	exam.pmus = list_pmus();
	exam.dead = read_dead_boxes();
	exam.units = read_inventory("units");
	exam.loaded = sysfs_exists(MODULE_DIR);
	exam.clocks = checked(json_array());

	check_host(&exam);
	check_health(&exam);
	if (test)
		run_tests(&exam);
	if (json)
		print_json_report(&exam);
	else
		print_findings(&exam);

	for (size_t i = 0; i < exam.num_findings; i++) {
		if (exam.findings[i].level == LEVEL_PROBLEM)
			status = EXIT_FAILURE;
		free(exam.findings[i].text);
	}
	free(exam.findings);
	free(exam.short_sockets);
	free_dead_boxes(&exam.dead);
	json_decref(exam.units);
	json_decref(exam.clocks);
	free_pmus(&exam.pmus);
	free_topology(&exam.topology);
	return status;
}

const struct command doctor_command = {
	.name = "doctor",
	.summary = "say what was found, what is wrong and how to mend it",
	.help = "Usage: pmubox doctor [OPTION...]\n"
		"\n"
		"Say what was found and, where something is wrong, the cause and the\n"
		"remedy. The exit status is 1 if there is a problem.\n"
		"\n"
		"Options:\n"
		"      --test  also check that every counter sees its unit's clock, and that\n"
		"              known memory traffic shows on the right socket\n"
		"  -j, --json  print a report for a bug, with the discovery tables and\n"
		"              nothing that identifies the host\n"
		"\n"
		"Examples:\n"
		"  pmubox doctor\n"
		"  pmubox doctor --test --json > report.json\n",
	.run = run_doctor,
};
