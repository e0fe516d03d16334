/* SPDX-License-Identifier: GPL-2.0 */
/* One entry of an uncore event file, of Intel's or of perf's. */
#ifndef PMUBOX_CLI_EVENTLIST_EVENT_H
#define PMUBOX_CLI_EVENTLIST_EVENT_H

#include <jansson.h>

#include "cli/util/alloc.h"

struct intel_event {
	char *name;
	char *description;
	char *unit;		/* as in a PMU's name, in lower case */
	int box;		/* the only box that counts it, or -1 */
	char *terms;		/* NULL if it cannot be encoded */
	char *refusal;		/* then why, as words that follow its name */
	char *open_filter;	/* one whose value the user must give, or NULL */
	double scale;		/* how many of @scale_unit one count is */
	char *scale_unit;	/* NULL for a plain count */
	uint64_t code;
	uint64_t counters;	/* general ones; 0 if the file does not say */
	bool fixed;
	bool free_running;
	bool deprecated;
};

/*
 * Returns NULL, or an error to be freed if @entry is malformed. One that is
 * only beyond us gets a refusal. @bare is for a file with no header, as perf's.
 */
char *read_event(const json_t *entry, bool bare, struct intel_event *event);
/* Without its description, whose length has no limit. */
struct intel_event copy_event(const struct intel_event *event);
void free_event(struct intel_event *event);

/* A term that is absent is 0. */
uint64_t get_event_term(const struct intel_event *event, const char *name);
void set_event_term(struct intel_event *event, const char *name, uint64_t value);
/* What the event's PMU calls its threshold. */
const char *threshold_term(const struct intel_event *event);
/* Whether a term of this name sets a filter register. */
bool is_filter_term(const char *name);

#endif
