// SPDX-License-Identifier: GPL-2.0
/* Reads lines of "[PREFIX;[CPUS;]]VALUE;UNIT;EVENT;TIME;PERCENT;...". */
#include <math.h>

#include "guest.h"
#include "internal.h"

#define MAX_FIELDS 12

static void add_line(struct perf_stat *stat, char *line, const char *prefix,
		     const char *event)
{
	const char *fields[MAX_FIELDS];
	int count = 0;

	while (line && count < MAX_FIELDS)
		fields[count++] = strsep(&line, ";");
	if (!count || (prefix && strcmp(fields[0], prefix)))
		return;

	for (int i = 2; i + 2 < count; i++) {
		if (!strstr(fields[i], event))
			continue;
		/* "<not counted>" adds nothing, and ran for no time. */
		stat->value += atof(fields[i - 2]);
		stat->percent =
			fmin(stat->percent,
			     *fields[i - 2] == '<' ? 0 : atof(fields[i + 2]));
		stat->lines++;
		return;
	}
}

struct perf_stat perf_stat_find(const char *output, const char *prefix,
				const char *event)
{
	char *rest = (char *)text("%s", output);
	struct perf_stat stat = { .percent = 100 };

	while (rest)
		add_line(&stat, strsep(&rest, "\n"), prefix, event);
	require(stat.lines, "no line for %s %s in:\n%s", prefix ?: "", event,
		output);
	return stat;
}
