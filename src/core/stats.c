// SPDX-License-Identifier: GPL-2.0
/* The PMU's stats/ directory, and the log lines that go with it. */
#include <linux/device.h>
#include <linux/jhash.h>
#include <linux/jiffies.h>

#include "core/stats.h"
#include "engine/log.h"

struct incident {
	struct device_attribute attr;
	atomic_long_t count;
	struct pmubox_limiter limiter;
};

static ssize_t show_count(struct device *dev, struct device_attribute *attr,
			  char *buf)
{
	struct incident *incident = container_of(attr, struct incident, attr);

	return sysfs_emit(buf, "%ld\n", atomic_long_read(&incident->count));
}

/* A new culprit earns a new line, but there may be one at every fork. */
#define INCIDENT(file) {					\
	.attr = __ATTR(file, 0444, show_count, NULL),		\
	.limiter = { .quiet = 60 * HZ, .burst = 10 },		\
}

static struct incident starvation = INCIDENT(starved);
static struct incident throttling = INCIDENT(throttled);
static struct incident conflict = INCIDENT(conflicts);

#define PREFIX	"perf: " KBUILD_MODNAME ": "

void core_note_starved(const char *tag)
{
	atomic_long_inc(&starvation.count);
	pmubox_log(&starvation.limiter, jhash(tag, strlen(tag), 0), PREFIX
		   "an event cannot run, since counters that it needs are claimed by \"%s\"",
		   tag);
}

void core_note_throttled(void)
{
	atomic_long_inc(&throttling.count);
	pmubox_log(&throttling.limiter, 0, PREFIX
		   "too many overflow interrupts, so periods are being lengthened; ask for a longer period");
}

void core_note_conflict(void)
{
	atomic_long_inc(&conflict.count);
	pmubox_log(&conflict.limiter, 0, PREFIX
		   "another tool wrote to a counter in use, so some counts were dropped; run it under 'pmubox claim'");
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
