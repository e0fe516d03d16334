// SPDX-License-Identifier: GPL-2.0
#include "cli/measure/pace.h"
#include "cli/measure/probe.h"

/* perf's clock is not quite ours. */
#define CLOCK_SLACK 0.99

void begin_sample(struct stopwatch *watch)
{
	double now = monotonic_seconds();

	watch->seconds = now - watch->sampled_at;
	watch->sampled_at = now;
	watch->stalled = false;
}

void end_sample(struct stopwatch *watch)
{
	watch->resting_since = monotonic_seconds();
}

struct flow read_probe(struct stopwatch *watch, struct probe *probe)
{
	struct reading before = probe->last;
	bool readable = pmu_read(probe->fd, &probe->last);
	double enabled = (probe->last.enabled_ns - before.enabled_ns) / 1e9;
	struct flow flow = flow_between(&before, &probe->last, probe->scale);

	/* When perf ends an event, both its times stop, and it still looks whole. */
	if (!readable || enabled < CLOCK_SLACK * (watch->sampled_at - watch->resting_since)) {
		flow.running *= enabled / watch->seconds;
		watch->stalled = true;
	}
	return flow;
}
