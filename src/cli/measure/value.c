// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>

#include "cli/measure/value.h"

static const struct {
	const char *unit;
	double factor;
	int decimals;
	const char *shown;
} styles[] = {
	{ UNIT_RATIO, 100, 1, "%" },
	{ UNIT_NS, 1, 0, " ns" },
	{ UNIT_CYCLES, 1, 0, "" },
	{ UNIT_HZ, 0.000000001, 2, " GHz" },
	{ UNIT_BYTES, 1, 0, " B" },
	{ UNIT_COUNT, 1, 0, "" },
};

struct rate_text format_value(const struct gauge *gauge)
{
	const struct flow flow = { .rate = gauge->value, .running = !gauge->estimate, .parts = 1 };
	char mark = gauge->estimate ? '*' : ' ';
	struct rate_text out = { "-- " };

	if (gauge->why)
		return out;
	/* The unit of one of Intel's is any text, and so goes with its title. */
	if (gauge->metric->intel) {
		snprintf(out.text, sizeof(out.text), "%.6g%c", gauge->value, mark);
		return out;
	}
	for (size_t i = 0; i < ARRAY_SIZE(styles); i++) {
		if (strcmp(styles[i].unit, gauge->metric->unit))
			continue;
		snprintf(out.text, sizeof(out.text), "%.*f%s%c", styles[i].decimals,
			 gauge->value * styles[i].factor, styles[i].shown, mark);
		return out;
	}
	return format_rate(&flow);
}

bool is_dull(const struct gauge *gauge)
{
	return !gauge->metric->by_name && gauge->metric->builtin->rare && !(gauge->value > 0);
}
