// SPDX-License-Identifier: GPL-2.0
/*
 * The PMU's stats/ directory, and the log lines that go with it. What they
 * report happens in the NMI or under the scheduler's locks, where nothing can
 * be printed.
 */
#define pr_fmt(fmt) "pmubox: perf: " KBUILD_MODNAME ": " fmt

#include <linux/device.h>
#include <linux/irq_work.h>
#include <linux/jiffies.h>

#include "core/core.h"

#define QUIET_JIFFIES	(60 * HZ)
/* A new culprit earns a new line, but two may take turns at every fork. */
#define MOST_LINES	10

/**
 * struct incident - a kind of trouble
 * @attr: its file in stats/
 * @text: its log line
 * @count: how often it has happened
 * @busy: whoever sets bit 0 owns what follows, until the line is out
 * @since: when the first line of this quiet period was printed
 * @lines: how many that period has had
 * @culprit: a name for the end of the line, or empty
 * @work: prints the line
 */
struct incident {
	struct device_attribute attr;
	const char *text;
	atomic_long_t count;
	unsigned long busy;
	unsigned long since;
	unsigned int lines;
	char culprit[PMUBOX_TAG_SIZE];
	struct irq_work work;
};

static ssize_t show_count(struct device *dev, struct device_attribute *attr,
			  char *buf)
{
	struct incident *incident = container_of(attr, struct incident, attr);

	return sysfs_emit(buf, "%ld\n", atomic_long_read(&incident->count));
}

static void log_incident(struct irq_work *work)
{
	struct incident *incident = container_of(work, struct incident, work);

	if (*incident->culprit)
		pr_warn("%s \"%s\"\n", incident->text, incident->culprit);
	else
		pr_warn("%s\n", incident->text);
	clear_bit_unlock(0, &incident->busy);
}

#define INCIDENT(file, line) {					\
	.attr = __ATTR(file, 0444, show_count, NULL),		\
	.text = (line),						\
	.work = IRQ_WORK_INIT(log_incident),			\
}

static struct incident starvation =
	INCIDENT(starved,
		 "an event cannot run, since counters that it needs are claimed by");
static struct incident throttling =
	INCIDENT(throttled,
		 "too many overflow interrupts, so periods are being lengthened; ask for a longer period");
static struct incident conflict =
	INCIDENT(conflicts,
		 "another tool wrote to a counter in use, so counts are too low; run it under 'pmubox claim'");

static void note(struct incident *incident, const char *culprit)
{
	atomic_long_inc(&incident->count);
	if (test_and_set_bit_lock(0, &incident->busy))
		return;

	if (!incident->lines || time_after(jiffies, incident->since + QUIET_JIFFIES)) {
		incident->since = jiffies;
		incident->lines = 0;
	} else if (incident->lines == MOST_LINES ||
		   !strcmp(incident->culprit, culprit)) {
		clear_bit_unlock(0, &incident->busy);
		return;
	}
	incident->lines++;
	strscpy(incident->culprit, culprit, sizeof(incident->culprit));
	irq_work_queue(&incident->work);
}

void core_note_starved(const char *tag)
{
	note(&starvation, tag);
}

void core_note_throttled(void)
{
	note(&throttling, "");
}

void core_note_conflict(void)
{
	note(&conflict, "");
}

void core_stats_exit(void)
{
	irq_work_sync(&starvation.work);
	irq_work_sync(&throttling.work);
	irq_work_sync(&conflict.work);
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
