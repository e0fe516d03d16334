// SPDX-License-Identifier: GPL-2.0
/* Bandwidth arithmetic, which never passes an estimate off as a count. */
#include <stdio.h>

#include "cli/measure/flow.h"

#define NS_PER_SECOND 1e9

struct flow flow_between(const struct reading *before,
			 const struct reading *after, double bytes_per_count)
{
	struct flow flow = UNCOUNTED_FLOW;
	double enabled, running;

	/* The in-tree driver's times and counts are not ours to vouch for. */
	if (after->count < before->count ||
	    after->enabled_ns <= before->enabled_ns)
		return flow;
	flow.bytes = (after->count - before->count) * bytes_per_count;
	if (after->running_ns <= before->running_ns)
		return flow;

	enabled = after->enabled_ns - before->enabled_ns;
	running = fmin(after->running_ns - before->running_ns, enabled);
	flow.rate = flow.bytes * NS_PER_SECOND / running;
	flow.running = running / enabled;
	return flow;
}

void add_flow(struct flow *sum, struct flow part)
{
	sum->bytes += part.bytes;
	sum->rate += part.rate;
	sum->running += part.running;
	sum->parts += part.parts;
	sum->approximate |= part.approximate;
}

double flow_share(const struct flow *flow)
{
	/* Down, to what is printed, so that a small loss cannot read as 1. */
	return flow->parts ? floor(flow->running / flow->parts * 1e4) / 1e4 : 0;
}

bool flow_is_estimate(const struct flow *flow)
{
	return flow->approximate || flow_share(flow) < 1;
}

struct rate_text format_rate(const struct flow *flow)
{
	static const char *const units[] = { "B/s", "kB/s", "MB/s", "GB/s",
					     "TB/s" };
	char mark = flow_is_estimate(flow) ? '*' : ' ';
	double rate = flow->rate;
	struct rate_text out;
	size_t unit = 0;

	for (; rate >= 999.995 && unit + 1 < ARRAY_SIZE(units); unit++)
		rate /= 1000;
	if (isnan(rate))
		snprintf(out.text, sizeof(out.text), "%*s%c", RATE_WIDTH - 1,
			 "--", mark);
	else
		snprintf(out.text, sizeof(out.text), "%7.2f %4s%c", rate,
			 units[unit], mark);
	return out;
}
