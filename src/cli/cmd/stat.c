// SPDX-License-Identifier: GPL-2.0
/* pmubox stat: the metrics for the run of a command, or until a signal comes. */
#include <string.h>

#include "cli/cmd/stat.h"
#include "cli/measure/pace.h"
#include "cli/stat/records.h"
#include "cli/stat/table.h"
#include "cli/util/child.h"

enum { OPTION_PER_NODE = 256, OPTION_CSV };

static const struct option options[] = {
	{ "interval", required_argument, NULL, 'i' },
	{ "count", required_argument, NULL, 'n' },
	{ "measure", required_argument, NULL, 'm' },
	{ "event", required_argument, NULL, 'e' },
	{ "metric", required_argument, NULL, 'M' },
	{ "perfmon", required_argument, NULL, 'P' },
	{ "output", required_argument, NULL, 'o' },
	{ "per-node", no_argument, NULL, OPTION_PER_NODE },
	{ "csv", no_argument, NULL, OPTION_CSV },
	{ "json", no_argument, NULL, 'j' },
	{}
};

typedef void printer(FILE *out, const struct panel *panel, bool first);

struct run {
	struct panel_choice choice;
	struct machine machine;
	struct panel panel;
	struct pace pace;
	struct child child;
	const char *perfmon_dir;
	const char *path;
	char **command;
	printer *print;
	FILE *out;
	bool printed;
};

static void add_names(char ***names, size_t *count, char *list)
{
	for (char *name; (name = strsep(&list, ","));)
		*APPEND(*names, *count) = name;
}

static void choose_format(struct run *run, printer *print)
{
	if (run->print != print_table && run->print != print)
		usage_error("choose one of --csv and --json");
	run->print = print;
}

static void take_option(struct run *run, int option)
{
	struct panel_choice *choice = &run->choice;

	switch (option) {
	case 'i':
		run->pace.interval = parse_interval(optarg);
		break;
	case 'n':
		run->pace.count = parse_count(optarg);
		break;
	case 'm':
		choice->topics = parse_topics(optarg, ALL_TOPICS | 1 << TOPIC_PORTS);
		break;
	case 'e':
		add_names(&choice->events, &choice->num_events, optarg);
		break;
	case 'M':
		add_names(&choice->metrics, &choice->num_metrics, optarg);
		break;
	case 'P':
		run->perfmon_dir = optarg;
		break;
	case 'o':
		run->path = optarg;
		break;
	case OPTION_PER_NODE:
		choice->per_node = true;
		break;
	default:
		choose_format(run, option == OPTION_CSV ? print_csv_records : print_json_records);
	}
}

static void parse_options(struct run *run, int argc, char **argv)
{
	bool named;
	int option;

	while ((option = next_option(argc, argv, "+i:n:m:e:M:P:o:j", options)) != -1)
		take_option(run, option);
	named = run->choice.num_events || run->choice.num_metrics;
	run->command = optind < argc ? argv + optind : NULL;
	if (run->command && run->pace.count)
		usage_error("a command ends the run itself; leave out --count");
	if (run->perfmon_dir && !named)
		usage_error("--perfmon needs --event or --metric");
	if (!run->choice.topics && !named)
		run->choice.topics = ALL_TOPICS;
	if (!run->pace.interval)
		run->pace.interval = run->pace.count ? 1 : INFINITY;
}

/* The command's own output may be going into a file or a pipe. */
static FILE *open_output(const struct run *run)
{
	FILE *out;

	if (!run->path)
		return run->command ? stderr : stdout;
	out = strcmp(run->path, "-") ? fopen(run->path, "we") : stdout;
	if (!out)
		err(EXIT_FAILURE, "cannot create %s", run->path);
	return out;
}

static void start_counting(struct run *run)
{
	run->machine = read_machine();
	panel_open(&run->panel, &run->machine, &run->choice);
}

static void stop_counting(struct run *run)
{
	panel_close(&run->panel);
	free_machine(&run->machine);
}

/* False if it could not be written. */
static bool report(struct run *run, bool last)
{
	char *text;
	size_t size;
	/* In one write, so that the command's output does not land in the middle. */
	FILE *buffer = checked(open_memstream(&text, &size));
	bool written;

	panel_sample(&run->panel);
	run->print(buffer, &run->panel, !run->printed);
	run->printed = true;
	fclose(buffer);
	written = fwrite(text, 1, size, run->out) == size && !fflush(run->out);
	if (!written)
		warn("cannot write the output");
	clearerr(run->out);
	free(text);
	if (!last && (machine_has_changed(&run->machine) || panel_is_stale(&run->panel))) {
		stop_counting(run);
		start_counting(run);
	}
	return written;
}

static int watch_command(struct run *run)
{
	bool written = true;

	start_child(&run->child, run->command);
	/* Our death would be the command's too. */
	signal(SIGPIPE, SIG_IGN);
	pace_begin(&run->pace);
	while (!await_child(&run->child, run->pace.deadline - monotonic_seconds()))
		if (pace_is_due(&run->pace))
			written = written && report(run, false);
	written = written && report(run, true);
	return run->child.status ?: !written;
}

static int watch_until_stopped(struct run *run)
{
	bool last = false;

	pace_start(&run->pace);
	while (!last) {
		last = pace_wait(&run->pace, -1) == PACE_STOP ||
		       run->pace.done == run->pace.count;
		if (!report(run, last))
			return EXIT_FAILURE;
	}
	return EXIT_SUCCESS;
}

static int run_stat(int argc, char **argv)
{
	struct run run = { .print = print_table, .choice.per_bus = true };
	struct perfmon perfmon = {};
	int status;

	parse_options(&run, argc, argv);
	if (run.perfmon_dir) {
		read_perfmon(run.perfmon_dir, &perfmon, run.choice.num_metrics);
		run.choice.perfmon = &perfmon;
	}
	prepare_child(&run.child);
	start_counting(&run);
	if (panel_why_empty(&run.panel))
		errx(EXIT_FAILURE, "nothing can be measured: %s", panel_why_empty(&run.panel));
	run.out = open_output(&run);

	status = run.command ? watch_command(&run) : watch_until_stopped(&run);
	stop_counting(&run);
	if (run.choice.perfmon)
		free_perfmon(&perfmon);
	free(run.choice.events);
	free(run.choice.metrics);
	return status;
}

const struct command stat_command = {
	.name = "stat",
	.summary = "measure bandwidth, latency and cache misses while a command runs",
	.help = "Usage: pmubox stat [OPTION...] [[--] COMMAND [ARGUMENT...]]\n"
		"\n"
		"Measure each socket's memory, cache, UPI and PCIe traffic while COMMAND\n"
		"runs, or until Ctrl-C. The figures are the whole machine's. A star marks an\n"
		"estimate. With a COMMAND they go to standard error, and its exit status is\n"
		"passed on.\n"
		"\n"
		"Options:\n"
		"  -i, --interval SECONDS  print the figures of each such interval\n"
		"  -n, --count N           stop after N intervals (of 1 second by default)\n"
		"  -m, --measure LIST      any of memory,hbm,cxl,pmem,cache,peak,upi,pcie,ports\n"
		"                          (default all, which leaves out ports)\n"
		"  -M, --metric NAME       measure this metric instead\n"
		"  -e, --event NAME        count this event instead\n"
		"  -P, --perfmon DIR       those names are Intel's, from this copy of its files\n"
		"  -o, --output FILE       print there, or for - to standard output\n"
		"      --per-node          give each NUMA node's figures, where the boxes allow\n"
		"      --csv               print CSV\n"
		"  -j, --json              print one JSON object for each interval\n"
		"\n"
		"Examples:\n"
		"  pmubox stat -- ./my-program\n"
		"  pmubox stat --per-node --interval 1\n"
		"  pmubox stat -P perfmon -M io_read_l3_miss -- sleep 1\n",
	.run = run_stat,
};
