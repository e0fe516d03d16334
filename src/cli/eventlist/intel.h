/* SPDX-License-Identifier: GPL-2.0 */
/* Intel's published uncore event files, from github.com/intel/perfmon. */
#ifndef PMUBOX_CLI_EVENTLIST_INTEL_H
#define PMUBOX_CLI_EVENTLIST_INTEL_H

#include "cli/kernel/pmu.h"

#define INTEL_FILE_MAX_MIB 32

struct intel_event {
	char *name;
	char *description;
	char *unit;		/* as in a PMU's name, in lower case */
	int box;		/* the only box that counts it, or -1 */
	char *terms;		/* NULL if its encoding is unknown */
	uint64_t code;
	uint64_t counters;	/* general ones */
	bool fixed;
	bool free_running;
	bool deprecated;
};

struct intel_events {
	struct intel_event *events;
	size_t count;
};

/* Adds to @list. Returns NULL, or an error for the caller to free. */
char *parse_intel_file(const char *bytes, size_t size,
		       struct intel_events *list);
/* The same, but exits on an error. */
void read_intel_file(const char *path, struct intel_events *list);
void free_intel_events(struct intel_events *list);
/* @name is in any case. Exits if there is none, or it cannot be encoded. */
const struct intel_event *find_intel_event(const struct intel_events *list, const char *name);

/* The name that perf takes for the event's boxes, given the PMUs that exist. */
char *intel_pmu_name(const struct intel_event *event,
		     const struct pmu_list *pmus, bool socket);
/* For perf stat -e. */
char *intel_string(const struct intel_event *event, const char *pmu_name);
/* Whether perf would find a PMU by @name. */
bool pmu_name_matches(const struct pmu_list *pmus, const char *name);

#endif
