// SPDX-License-Identifier: GPL-2.0
/* pmubox top: options, and the choice of output. */
#include <stdio.h>
#include <unistd.h>

#include "cli/cmd/top.h"
#include "cli/measure/monitor.h"
#include "cli/top/print.h"
#include "cli/top/screen.h"

enum { OPTION_LINES = 256, OPTION_CSV };

static const struct option options[] = {
	{ "interval", required_argument, NULL, 'i' },
	{ "count", required_argument, NULL, 'n' },
	{ "measure", required_argument, NULL, 'm' },
	{ "lines", no_argument, NULL, OPTION_LINES },
	{ "csv", no_argument, NULL, OPTION_CSV },
	{ "json", no_argument, NULL, 'j' },
	{ "hide-idle", no_argument, NULL, 'z' },
	{}
};

/* These formats have only the traffic. */
static void run_printer(unsigned int topics, struct pace *pace, int format)
{
	struct monitor monitor;

	if (topics & TOPICS_BY_NAME && topics & ALL_TOPICS & ~ALL_TRAFFIC)
		usage_error("only a terminal can show that; use 'pmubox stat --interval'");
	monitor_open(&monitor, topics & (ALL_TRAFFIC | TOPICS_BY_NAME));
	pace_start(pace);
	if (format == OPTION_CSV)
		print_csv_header();
	while (!fflush(stdout) && pace_wait(pace, -1) == PACE_SAMPLE) {
		monitor_sample(&monitor);
		if (format == OPTION_CSV)
			print_csv(&monitor.traffic, time_of_day());
		else if (format == 'j')
			print_json_line(&monitor.traffic, time_of_day());
		else
			print_lines(&monitor.traffic, time_of_day());
		if (monitor_is_stale(&monitor))
			monitor_reopen(&monitor);
	}
	monitor_close(&monitor);
}

static int run_top(int argc, char **argv)
{
	struct pace pace = { .interval = 1 };
	unsigned int topics = ALL_TOPICS;
	int option, format = 0;
	bool hide_idle = false;

	while ((option = next_option(argc, argv, "i:n:m:jz", options)) != -1) {
		if (option == 'i')
			pace.interval = parse_interval(optarg);
		else if (option == 'n')
			pace.count = parse_count(optarg);
		else if (option == 'm')
			topics = parse_topics(optarg, ALL_TOPICS);
		else if (option == 'z')
			hide_idle = true;
		else if (format && format != option)
			usage_error("choose one of --lines, --csv and --json");
		else
			format = option;
	}
	expect_operands(argc, argv, 0, 0);

	if (format || !isatty(STDOUT_FILENO) || !run_screen(topics, &pace, hide_idle))
		run_printer(topics, &pace, format);
	return EXIT_SUCCESS;
}

const struct command top_command = {
	.name = "top",
	.summary = "watch bandwidth, latency and cache misses",
	.help = "Usage: pmubox top [OPTION...]\n"
		"\n"
		"Show the bandwidth of each socket, memory channel, UPI link and PCIe\n"
		"root bus: as bars on a terminal, and otherwise as lines. A terminal also\n"
		"shows the other metrics of 'pmubox stat'. A star marks an estimate.\n"
		"\n"
		"Options:\n"
		"  -i, --interval SECONDS  time between samples (default 1)\n"
		"  -n, --count N           stop after N samples\n"
		"  -m, --measure LIST      any of memory,hbm,cxl,pmem,cache,peak,upi,pcie\n"
		"                          (default all)\n"
		"  -z, --hide-idle         leave out the boxes that have no traffic\n"
		"      --lines             print lines even on a terminal\n"
		"      --csv               print CSV\n"
		"  -j, --json              print one JSON object a line\n"
		"\n"
		"Keys: q quits; z hides idle boxes; the arrows, PgUp, PgDn, Home and End scroll.\n"
		"\n"
		"Examples:\n"
		"  pmubox top\n"
		"  pmubox top --measure memory --interval 0.1 --count 50 --csv\n",
	.run = run_top,
};
