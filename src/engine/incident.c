// SPDX-License-Identifier: GPL-2.0
#include <uapi/pmubox.h>

#include "engine/beside.h"
#include "engine/incident.h"

#define DROPPED	"; the interval is dropped. "
#define SHARE	"Run that tool under 'pmubox claim'"
#define IF_TOOL	"If a tool did that, run it under 'pmubox claim'"
#define WAITS	"an event is not counted: "

enum statistic { NO_STATISTIC, CONFLICT, BAD_READ };

/* Another tool is named only for a register that once held our value. */
static const struct {
	enum statistic statistic;
	const char *text;
} meanings[] = {
	[PMUBOX_CONTROL_CHANGED] = { CONFLICT,
		"another tool rewrote a counter's control" DROPPED SHARE },
	[PMUBOX_FILTER_CHANGED] = { CONFLICT,
		"another tool rewrote the filter" DROPPED SHARE },
	[PMUBOX_COUNTER_JUMPED] = { CONFLICT,
		"a counter jumped, as when it is zeroed" DROPPED IF_TOOL },
	[PMUBOX_BOX_FROZEN] = { CONFLICT,
		"another tool froze the box" DROPPED "Events wait until it thaws" },
	[PMUBOX_DIE_FROZEN] = { CONFLICT,
		"another tool froze the whole die" DROPPED "Events wait until it thaws" },
	[PMUBOX_BOX_CHANGED] = { CONFLICT,
		"another tool rewrote the box control" DROPPED SHARE },
	[PMUBOX_GLOBAL_CLEARED] = { CONFLICT,
		"a deep sleep of the package or another tool cleared the global control" DROPPED
		IF_TOOL },
	[PMUBOX_FOUND_TAKEN] = { CONFLICT,
		WAITS "the box is frozen, or its counters are enabled. " IF_TOOL },
	[PMUBOX_COUNTER_TAKEN] = { CONFLICT,
		"a new event took a counter that was enabled, as none was free. " IF_TOOL },
	[PMUBOX_FILTER_TAKEN] = { CONFLICT,
		"a new event took the filter from another tool. " SHARE },
	[PMUBOX_BOX_THAWED] = { NO_STATISTIC,
		"an event thawed the box, which was frozen" },
	[PMUBOX_LEFTOVER_CLEARED] = { NO_STATISTIC,
		"an event took back what a tool seems to have left behind. If it still runs, run it under 'pmubox claim'"
	},
	[PMUBOX_ODD_BITS] = { NO_STATISTIC,
		"an event is counted, but perhaps not as asked: these bits do not read back as written:"
	},
	[PMUBOX_BAD_READ] = { BAD_READ,
		"a register read as all ones, as nonsense or not at all; if that lasts, the time is dropped"
	},
	[PMUBOX_BAD_WRITE] = { BAD_READ,
		"a register refused a write; the event is not counted" },
	[PMUBOX_LATE_POLL] = { BAD_READ,
		"the poll was so late that a counter may have wrapped unseen; the interval is dropped"
	},
	[PMUBOX_STARVED_BY_PINNED] = { NO_STATISTIC,
		WAITS "the counters are held by the pinned events of " },
	[PMUBOX_STARVED_BY_CLAIM] = { NO_STATISTIC,
		WAITS "see 'pmubox claims'. The counters are claimed by" },
	[PMUBOX_STARVED_BY_TOOL] = { NO_STATISTIC,
		WAITS "the counters are enabled, and not by perf" },
};

static bool is_pinned_on(const struct pmubox_event *event, const struct pmubox_box *box)
{
	unsigned int i;

	for (i = 0; event->by == PMUBOX_BY_PINNED && i < event->num_vcounters; i++) {
		if (event->vcounters[i]->box == box)
			return event->wanted;
	}
	return false;
}

void pmubox_name_pinner(const struct pmubox_box *box, char name[PMUBOX_HOLDER_SIZE])
{
	const struct pmubox_event *event;

	snprintf(name, PMUBOX_HOLDER_SIZE, "a process");
	list_for_each_entry(event, &box->domain->events, node) {
		if (event->comm[0] && is_pinned_on(event, box)) {
			snprintf(name, PMUBOX_HOLDER_SIZE, "\"%s\" (pid %d)", event->comm,
				 event->pid);
			return;
		}
	}
}

/* The end of the line, for the incidents that have one. */
static void describe(const struct pmubox_box *box, enum pmubox_incident incident,
		     char *text, size_t size)
{
	const struct pmubox_reservation *claim;
	size_t used = 0;

	text[0] = '\0';
	if (pmubox_beside && (incident == PMUBOX_STARVED_BY_TOOL ||
			      meanings[incident].statistic == CONFLICT))
		snprintf(text, size, ". It may be the in-tree driver, which always goes first");
	if (incident == PMUBOX_ODD_BITS)
		snprintf(text, size, " config %#llx, config1 %#llx",
			 box->odd_bits, box->filter_odd);
	if (incident == PMUBOX_STARVED_BY_PINNED)
		pmubox_name_pinner(box, text);
	if (incident != PMUBOX_STARVED_BY_CLAIM)
		return;
	list_for_each_entry(claim, &box->reservations, node)
		used += scnprintf(text + used, size - used, " \"%s\"", claim->tag);
}

void pmubox_report(struct pmubox_box *box, enum pmubox_incident incident)
{
	char detail[4 * PMUBOX_TAG_SIZE];

	lockdep_assert_held(&box->domain->lock);
	if (meanings[incident].statistic == CONFLICT)
		WRITE_ONCE(box->conflicts, box->conflicts + 1);
	if (meanings[incident].statistic == BAD_READ)
		WRITE_ONCE(box->bad_reads, box->bad_reads + 1);

	describe(box, incident, detail, sizeof(detail));
	pmubox_log(box->limiter, incident, "perf: %s, %s: %s%s", box->name,
		   box->domain->name, meanings[incident].text, detail);
}
