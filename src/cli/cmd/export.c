// SPDX-License-Identifier: GPL-2.0
/* pmubox export: keeps a file for the node exporter's textfile collector. */
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cmd/export.h"
#include "cli/export/textfile.h"
#include "cli/measure/monitor.h"
#include "cli/measure/pace.h"

#define FILE_INTERVAL 10
#define PRINT_INTERVAL 1

static const struct option options[] = {
	{ "interval", required_argument, NULL, 'i' },
	{ "count", required_argument, NULL, 'n' },
	{ "measure", required_argument, NULL, 'm' },
	{}
};

/* A rename would replace a device, or a link such as /dev/stdout. */
static void check_replaceable(const char *path)
{
	struct stat status;

	if (!lstat(path, &status) && !S_ISREG(status.st_mode))
		errx(EXIT_FAILURE, "%s is not a regular file", path);
}

/* Two writers would make the counters go up and down. Held until exit. */
static void lock_file(const char *path)
{
	auto_char *name = xasprintf("%s.lock", path);
	int fd = open(name, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);

	if (fd < 0)
		err(EXIT_FAILURE, "cannot create %s", name);
	if (flock(fd, LOCK_EX | LOCK_NB)) {
		if (errno == EWOULDBLOCK)
			errx(EXIT_FAILURE, "another export is writing %s", path);
		err(EXIT_FAILURE, "cannot lock %s", name);
	}
}

static void resume(struct textfile *textfile, const char *path)
{
	FILE *in = fopen(path, "re");
	unsigned int line;

	if (!in && errno == ENOENT)
		return;
	line = in ? textfile_resume(textfile, in) : 0;
	if (!in || ferror(in))
		err(EXIT_FAILURE, "cannot read %s", path);
	if (line)
		errx(EXIT_FAILURE,
		     "%s:%u: not from pmubox export; remove the file or name another",
		     path, line);
	fclose(in);
}

/* The collector reads only *.prom, so it never sees the unfinished file. */
static void publish(struct textfile *textfile, const struct monitor *monitor, const char *path)
{
	auto_char *temporary = xasprintf("%s.tmp", path);
	FILE *out;

	unlink(temporary);
	out = fopen(temporary, "wxe");
	if (!out)
		err(EXIT_FAILURE, "cannot create %s", temporary);
	textfile_advance(textfile, &monitor->traffic, &monitor->panel, out);
	/* The node exporter runs as another user, whatever our umask. */
	if (fchmod(fileno(out), 0644) || fflush(out) || ferror(out) ||
	    fclose(out) || rename(temporary, path)) {
		warn("cannot write %s", path);
		unlink(temporary);
		exit(EXIT_FAILURE);
	}
}

static void keep_file(struct textfile *textfile, struct monitor *monitor,
		      struct pace *pace, const char *path)
{
	bool stopped;

	do {
		if (monitor_is_stale(monitor))
			monitor_reopen(monitor);
		stopped = pace_wait(pace, -1) == PACE_STOP;
		monitor_sample(monitor);
		publish(textfile, monitor, path);
	} while (!stopped && pace->done != pace->count);
}

static int run_export(int argc, char **argv)
{
	unsigned int topics = 1 << TOPIC_MEMORY;
	struct textfile textfile = { checked(json_object()), checked(json_object()) };
	struct monitor monitor;
	struct pace pace = {};
	const char *path;
	int option;

	while ((option = next_option(argc, argv, "i:n:m:", options)) != -1) {
		if (option == 'i')
			pace.interval = parse_interval(optarg);
		else if (option == 'n')
			pace.count = parse_count(optarg);
		else
			topics = parse_topics(optarg, ALL_TOPICS);
	}
	expect_operands(argc, argv, 0, 1);
	path = argv[optind];
	if (path ? !*path : pace.count)
		usage_error(path ? "the file name is empty" : "--count needs a file");
	if (!pace.interval)
		pace.interval = path ? FILE_INTERVAL : PRINT_INTERVAL;

	if (path) {
		check_replaceable(path);
		lock_file(path);
		resume(&textfile, path);
	}
	monitor_open(&monitor, topics);
	pace_start(&pace);
	if (path) {
		keep_file(&textfile, &monitor, &pace, path);
	} else {
		pace_wait(&pace, -1);
		monitor_sample(&monitor);
		textfile_advance(&textfile, &monitor.traffic, &monitor.panel, stdout);
	}
	monitor_close(&monitor);
	json_decref(textfile.totals);
	json_decref(textfile.stats);
	return EXIT_SUCCESS;
}

const struct command export_command = {
	.name = "export",
	.summary = "keep a file of counters for Prometheus",
	.help = "Usage: pmubox export [OPTION...] [FILE]\n"
		"\n"
		"Keep FILE up to date for the textfile collector of the Prometheus node\n"
		"exporter. It is replaced atomically, and its counters go on from where\n"
		"they were. With no FILE, measure one interval and print the result.\n"
		"\n"
		"Options:\n"
		"  -i, --interval SECONDS  time between writes (default 10; 1 with no FILE)\n"
		"  -n, --count N           stop after N intervals\n"
		"  -m, --measure LIST      any of memory,hbm,cxl,pmem,cache,peak,upi,pcie, or\n"
		"                          all (default memory)\n"
		"\n"
		"Examples:\n"
		"  pmubox export\n"
		"  pmubox export --measure all /var/lib/prometheus/node-exporter/pmubox.prom\n",
	.run = run_export,
};
