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

static atomic_long_t starved, throttled;

/* Whoever sets the bit in @busy owns the rest until the line is out. */
static struct {
	unsigned long busy;
	unsigned long logged;
	char tag[PMUBOX_TAG_SIZE];
} starving;

static unsigned long throttling_logged;

static bool is_quiet(unsigned long logged)
{
	return logged && time_before(jiffies, logged + QUIET_JIFFIES);
}

static void log_starved(struct irq_work *work)
{
	pr_warn("an event cannot run, since \"%s\" has claimed counters that it needs; see 'pmubox claims'\n",
		starving.tag);
	clear_bit_unlock(0, &starving.busy);
}

static void log_throttled(struct irq_work *work)
{
	pr_warn("too many overflow interrupts, so periods are being lengthened; ask for a longer period\n");
}

static DEFINE_IRQ_WORK(starved_work, log_starved);
static DEFINE_IRQ_WORK(throttled_work, log_throttled);

void core_note_starved(const char *tag)
{
	atomic_long_inc(&starved);
	if (test_and_set_bit_lock(0, &starving.busy))
		return;

	if (is_quiet(starving.logged) && !strcmp(starving.tag, tag)) {
		clear_bit_unlock(0, &starving.busy);
		return;
	}
	starving.logged = jiffies;
	strscpy(starving.tag, tag, sizeof(starving.tag));
	irq_work_queue(&starved_work);
}

void core_note_throttled(void)
{
	atomic_long_inc(&throttled);
	if (is_quiet(READ_ONCE(throttling_logged)))
		return;

	WRITE_ONCE(throttling_logged, jiffies);
	irq_work_queue(&throttled_work);
}

void core_stats_exit(void)
{
	irq_work_sync(&starved_work);
	irq_work_sync(&throttled_work);
}

static ssize_t starved_show(struct device *dev, struct device_attribute *attr,
			    char *buf)
{
	return sysfs_emit(buf, "%ld\n", atomic_long_read(&starved));
}
static DEVICE_ATTR_RO(starved);

static ssize_t throttled_show(struct device *dev, struct device_attribute *attr,
			      char *buf)
{
	return sysfs_emit(buf, "%ld\n", atomic_long_read(&throttled));
}
static DEVICE_ATTR_RO(throttled);

static struct attribute *attrs[] = {
	&dev_attr_starved.attr,
	&dev_attr_throttled.attr,
	NULL
};

const struct attribute_group core_stats_group = {
	.name = "stats",
	.attrs = attrs,
};
