/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_REFUSAL_H
#define PMUBOX_REFUSAL_H

#include <linux/compiler_attributes.h>

struct perf_event;

/*
 * Logs "pmubox: perf: PMU: " and the text, which gives the cause and the
 * remedy, with no newline. Repeats are suppressed. Returns @error.
 */
__printf(3, 4)
int pmubox_refuse(const struct perf_event *event, int error, const char *fmt,
		  ...);

#endif
