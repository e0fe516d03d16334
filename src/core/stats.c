// SPDX-License-Identifier: GPL-2.0
/* Each PMU's stats/ directory, and the log lines that go with it. */
#include <linux/device.h>
#include <linux/jhash.h>
#include <linux/jiffies.h>

#include "core/stats.h"
#include "engine/log.h"

struct incident {
	struct device_attribute attr;
	enum core_incident which;
	struct pmubox_limiter limiter;
};

static ssize_t show_count(struct device *dev, struct device_attribute *attr,
			  char *buf)
{
	struct incident *incident = container_of(attr, struct incident, attr);
	struct core_pmu *pmu = to_core_pmu(dev_get_drvdata(dev));

	return sysfs_emit(buf, "%ld\n", atomic_long_read(&pmu->incidents[incident->which]));
}

/* A new culprit earns a new line, but there may be one at every fork. */
#define INCIDENT(file, number) {				\
	.attr = __ATTR(file, 0444, show_count, NULL),		\
	.which = (number),					\
	.limiter = { .quiet = 60 * HZ, .burst = 10 },		\
}

static struct incident starvation = INCIDENT(starved, CORE_STARVED);
static struct incident throttling = INCIDENT(throttled, CORE_THROTTLED);
static struct incident conflict = INCIDENT(conflicts, CORE_CONFLICT);

void core_note_starved(struct core_pmu *pmu, const char *tag)
{
	atomic_long_inc(&pmu->incidents[CORE_STARVED]);
	pmubox_log(&starvation.limiter, jhash(tag, strlen(tag), pmu->hw.kind),
		   "perf: %s: an event cannot run, since counters that it needs are claimed by \"%s\"",
		   pmu->name, tag);
}

void core_note_throttled(struct core_pmu *pmu)
{
	atomic_long_inc(&pmu->incidents[CORE_THROTTLED]);
	pmubox_log(&throttling.limiter, pmu->hw.kind,
		   "perf: %s: too many overflow interrupts, so periods are being lengthened; ask for a longer period",
		   pmu->name);
}

void core_note_conflict(struct core_pmu *pmu)
{
	atomic_long_inc(&pmu->incidents[CORE_CONFLICT]);
	pmubox_log(&conflict.limiter, pmu->hw.kind,
		   "perf: %s: another tool wrote to a counter in use, so some counts were dropped; run it under 'pmubox claim'",
		   pmu->name);
}

void core_note_missed_guest(struct core_pmu *pmu)
{
	static struct pmubox_limiter limiter = { .quiet = 60 * HZ };

	pmubox_log(&limiter, pmu->hw.kind,
		   "perf: %s: a guest or hypervisor started or stopped unannounced, so some counts were dropped; to keep them, count guests too, with the modifier GH",
		   pmu->name);
}

static struct attribute *attrs[] = {
	&starvation.attr.attr,
	&throttling.attr.attr,
	&conflict.attr.attr,
	NULL
};

const struct attribute_group core_stats_group = {
	.name = "stats",
	.attrs = attrs,
};
