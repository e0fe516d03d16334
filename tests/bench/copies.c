// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "copies.h"
#include "cost.h"
#include "watch.h"

/* Long enough for the first poll. */
#define POLL_S 2

static const char *step(const char *work, const char *name)
{
	static char label[32];

	snprintf(label, sizeof(label), "%s/%s", work, name);
	return label;
}

static void next_step(const struct subject *subject, const char *work,
		      const char *done)
{
	struct cost cost = spent();

	report(subject->name, step(work, done), cost);
	settle();
	begin();
}

void measure_copies(struct subject *subject, const char *work,
		    unsigned int copies, bool grouped)
{
	settle();
	begin();
	open_copies(subject, copies, grouped);
	next_step(subject, work, "open");

	enable_events(subject);
	next_step(subject, work, "enable");

	watch(subject, step(work, "poll"), POLL_S, NEVER);

	begin();
	read_events(subject);
	next_step(subject, work, "read");

	check_counts(subject, copies);
	begin();
	close_events(subject);
	next_step(subject, work, "close");
}
