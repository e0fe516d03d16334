/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_COMPAT_PERF_H
#define PMUBOX_COMPAT_PERF_H

#include <linux/perf_event.h>

/* The bits set in the config words after config2, which no PMU of ours has. */
static inline u64 pmubox_later_configs(const struct perf_event_attr *attr)
{
	u64 bits = 0;

#ifdef PMUBOX_HAVE_CONFIG3
	bits |= attr->config3;
#endif
#ifdef PMUBOX_HAVE_CONFIG4
	bits |= attr->config4;
#endif
	return bits;
}

/* local_clock(), as of the last update of the context's time. */
static inline u64 pmubox_context_clock(const struct perf_event_context *ctx)
{
#ifdef PMUBOX_HAVE_TIME_CTX
	return ctx->time.stamp;
#else
	return ctx->timestamp;
#endif
}

#endif
