// SPDX-License-Identifier: GPL-2.0
/* The doctor's checks of what the driver has noticed: sysfs and the log. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <syslog.h>
#include <unistd.h>

#include "cli/doctor/health.h"
#include "cli/kernel/sysfs.h"
#include "cli/measure/pace.h"

#define RECENT_MINUTES 10
#define MOST_REFUSALS 10
#define MOST_NAMED 4
#define LOG_PREFIX "pmubox: "
/* The tags that a line may start with. The rest of it is only for people. */
#define PERF_PREFIX "perf: "
#define CLAIM_PREFIX "claim: "
#define LOADED_PREFIX "loaded: "
#define BOX_PREFIX "uncore_"

static const struct statistic {
	const char *file;
	const char *check;
	const char *meaning;
	const char *remedy;
} statistics[] = {
	{ "conflicts", "conflicts", "another tool overwrote the counters",
	  "run that tool as: pmubox claim PMU -- COMMAND" },
	{ "bad_reads", "bad-reads", "a register gave an impossible value",
	  "pmubox doctor --test" },
	{ "starved", "starved", "an event found its counters taken",
	  "see who holds them: pmubox claims" },
};

/* The lines are the keys of JSON objects, which keep their order and no repeat. */
struct driver_log {
	json_t *refusals;	/* recent ones, since the driver was loaded */
	json_t *load;		/* complaints of the last attempt to load */
	bool load_ended;
};

static void check_dead_boxes(struct exam *exam)
{
	const struct dead_box *box;

	for_each_dead_box(box, &exam->dead) {
		if (box->disabled)
			report(exam, "dead-boxes", LEVEL_NOTE, NULL,
			       "%s, as a disabled channel or link does", box->line);
		else
			report(exam, "dead-boxes", LEVEL_WARNING, BUG_REMEDY,
			       "%s, so its socket has no total", box->line);
	}
	if (!exam->dead.count)
		report(exam, "dead-boxes", LEVEL_OK, NULL, "none");
}

static void check_statistic(struct exam *exam, const struct statistic *what)
{
	auto_char *list = NULL;
	size_t affected = 0;
	const struct pmu *pmu;
	uint64_t times;

	for_each_pmu(pmu, &exam->pmus) {
		/* A socket PMU repeats the faults of its boxes. */
		if (pmu->kind == PMU_SOCKET && strcmp(what->file, "starved"))
			continue;
		if (sysfs_read_u64(&times, "%s/stats/%s", pmu->dir, what->file) && times &&
		    affected++ < MOST_NAMED)
			append_text(&list, "%s%s (%" PRIu64 ")", list ? ", " : "",
				    pmu->name, times);
	}
	if (affected > MOST_NAMED)
		append_text(&list, " and %zu more", affected - MOST_NAMED);

	if (affected)
		report(exam, what->check, LEVEL_WARNING, what->remedy,
		       "since loading, %s: %s", what->meaning, list);
	else
		report(exam, what->check, LEVEL_OK, NULL, "none");
}

static void take_message(struct driver_log *log, int priority, double age,
			 const char *text)
{
	/* Each attempt to load ends with one of these. */
	bool ends_load = priority <= LOG_ERR || strstr(text, LOADED_PREFIX) == text;
	bool from_perf = strstr(text, PERF_PREFIX) == text;

	if (from_perf || strstr(text, CLAIM_PREFIX) == text) {
		if (age < RECENT_MINUTES * 60)
			json_object_set_new(log->refusals,
					    text + from_perf * strlen(PERF_PREFIX), json_null());
		return;
	}
	if (ends_load)
		json_object_clear(log->refusals);
	/* Skipped boxes are in dead_boxes, and the kernel warns of any outside module. */
	if ((priority > LOG_WARNING && !ends_load) ||
	    strstr(text, BOX_PREFIX) == text || strstr(text, "taints kernel"))
		return;
	if (log->load_ended)
		json_object_clear(log->load);
	log->load_ended = ends_load;
	if (priority <= LOG_WARNING)
		json_object_set_new(log->load, text, json_null());
}

/* Each read gives one "PRIORITY,SEQUENCE,MICROSECONDS,FLAGS;TEXT\n". */
static bool read_log(struct driver_log *log)
{
	int fd = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	double now = monotonic_seconds(), microseconds;
	char record[8192];
	ssize_t length;

	if (fd < 0)
		return false;
	/* EPIPE says that the next record was overwritten. */
	while ((length = read(fd, record, sizeof(record) - 1)) > 0 ||
	       (length < 0 && errno == EPIPE)) {
		int priority, start = 0;

		record[length > 0 ? length : 0] = '\0';
		record[strcspn(record, "\n")] = '\0';
		if (sscanf(record, "%d,%*u,%lf,%*[^;];" LOG_PREFIX "%n",
			   &priority, &microseconds, &start) == 2 && start &&
		    priority <= LOG_DEBUG)
			take_message(log, priority, now - microseconds / 1e6,
				     record + start);
	}
	close(fd);
	return true;
}

static void report_log(struct exam *exam, const struct driver_log *log)
{
	size_t left = json_object_size(log->refusals);
	const json_t *unused;
	const char *text;

	json_object_foreach(log->load, text, unused) {
		report(exam, "load", LEVEL_WARNING, NULL, "%s", text);
	}
	if (!left)
		report(exam, "refusals", LEVEL_OK, NULL,
		       "none in the last %d minutes", RECENT_MINUTES);
	if (left > MOST_REFUSALS)
		report(exam, "refusals", LEVEL_WARNING, "dmesg | grep pmubox:",
		       "%zu earlier ones are left out", left - MOST_REFUSALS);
	json_object_foreach(log->refusals, text, unused)
		if (left-- <= MOST_REFUSALS)
			report(exam, "refusals", LEVEL_WARNING, NULL, "%s", text);
}

void check_health(struct exam *exam)
{
	struct driver_log log = { checked(json_object()), checked(json_object()) };

	if (exam->loaded) {
		check_dead_boxes(exam);
		for (size_t i = 0; i < ARRAY_SIZE(statistics); i++)
			check_statistic(exam, &statistics[i]);
	}
	if (read_log(&log))
		report_log(exam, &log);
	else
		report(exam, "refusals", LEVEL_NOTE, "sudo pmubox doctor",
		       "cannot read the kernel's log: %m");
	json_decref(log.refusals);
	json_decref(log.load);
}
