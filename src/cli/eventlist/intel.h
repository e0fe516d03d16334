/* SPDX-License-Identifier: GPL-2.0 */
/* Uncore event files: Intel's, from github.com/intel/perfmon, and perf's. */
#ifndef PMUBOX_CLI_EVENTLIST_INTEL_H
#define PMUBOX_CLI_EVENTLIST_INTEL_H

#include "cli/eventlist/event.h"
#include "cli/kernel/pmu.h"

#define INTEL_FILE_MAX_MIB 32

struct intel_events {
	struct intel_event *events;
	size_t count;
	json_t *places;		/* by lower-case name; null if two events differ */
	struct found_event **found;	/* what find_intel_event() has handed out */
};

/* Adds a file's events to @list. Returns NULL, or an error to be freed. */
char *add_intel_events(const json_t *root, struct intel_events *list);
/* The same, but exits on an error, or if the file is for another CPU. */
void read_intel_file(const char *path, struct intel_events *list);
/* The same, for a file that Intel's map gives for this CPU. */
void read_mapped_file(const char *path, struct intel_events *list);
void free_intel_events(struct intel_events *list);

/* In these, @name is in any case, and may end with modifiers such as :c1. */
bool has_intel_event(const struct intel_events *list, const char *name);
/* Fills @event, to be freed in any case. Returns what apply_modifiers() does. */
char *resolve_intel_event(const struct intel_events *list, const char *name,
			  struct intel_event *event, bool *one_box);
/* Lives as long as @list. Exits if there is none, or it cannot be encoded. */
const struct intel_event *find_intel_event(const struct intel_events *list, const char *name);

/* The name that perf takes for the event's boxes, given the PMUs that exist. */
char *intel_pmu_name(const struct intel_event *event,
		     const struct pmu_list *pmus, bool socket);
/* For perf stat -e. */
char *intel_string(const struct intel_event *event, const char *pmu_name);
/* Whether perf would find a PMU by @name. */
bool pmu_name_matches(const struct pmu_list *pmus, const char *name);

#endif
