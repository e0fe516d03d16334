// SPDX-License-Identifier: GPL-2.0
/*
 * perf can show only an errno, and sends its user to the kernel's log. It tries
 * a refused event again several times, and on every box and die.
 */
#define pr_fmt(fmt) "pmubox: " fmt

#include <linux/capability.h>
#include <linux/export.h>
#include <linux/jhash.h>
#include <linux/perf_event.h>
#include <linux/ratelimit.h>
#include <linux/user_namespace.h>

#include "perf/refusal.h"

#define REMEMBERED	8
#define QUIET_JIFFIES	(2 * HZ)

static DEFINE_SPINLOCK(recent_lock);
static unsigned int oldest;
static struct {
	u32 cause;
	unsigned long at;
} recent[REMEMBERED];

/* perf checks privilege only after it has asked us, so anybody gets here. */
static struct ratelimit_state unprivileged =
	RATELIMIT_STATE_INIT_FLAGS(unprivileged, 600 * HZ, 3,
				   RATELIMIT_MSG_ON_RELEASE);

static bool is_repeat(u32 cause)
{
	bool found = false;
	unsigned int i;

	spin_lock(&recent_lock);
	for (i = 0; i < REMEMBERED; i++)
		found |= recent[i].cause == cause &&
			 time_before(jiffies, recent[i].at + QUIET_JIFFIES);
	if (!found) {
		recent[oldest].cause = cause;
		recent[oldest].at = jiffies;
		oldest = (oldest + 1) % REMEMBERED;
	}
	spin_unlock(&recent_lock);
	return found;
}

static bool is_privileged(void)
{
	return ns_capable_noaudit(&init_user_ns, CAP_PERFMON) ||
	       ns_capable_noaudit(&init_user_ns, CAP_SYS_ADMIN);
}

int pmubox_refuse(const struct perf_event *event, int error, const char *fmt,
		  ...)
{
	const char *pmu = event->pmu->name;
	size_t stem = strlen(pmu);
	char text[256];
	va_list args;
	u32 cause;

	va_start(args, fmt);
	vsnprintf(text, sizeof(text), fmt, args);
	va_end(args);

	/* The same process, type of box and text make the same cause. */
	while (stem && strchr("0123456789", pmu[stem - 1]))
		stem--;
	cause = jhash(text, strlen(text), jhash(pmu, stem, current->tgid));

	if (!is_repeat(cause) && (is_privileged() || __ratelimit(&unprivileged)))
		pr_info("perf: %s: %s\n", pmu, text);
	return error;
}
EXPORT_SYMBOL_GPL(pmubox_refuse);
