/* SPDX-License-Identifier: GPL-2.0 */
/* The cost of events that count for a while and are read now and then. */
#ifndef BENCH_WATCH_H
#define BENCH_WATCH_H

#include "events.h"

#define NEVER 0

/*
 * Both let @seconds pass, and read the events after every @gap seconds, or
 * NEVER.  warm_up() measures nothing.  watch() takes up to a minute, and reports
 * as @work the reads and what the driver did between them.
 */
void warm_up(const struct subject *subject, unsigned int seconds,
	     unsigned int gap);
void watch(const struct subject *subject, const char *work,
	   unsigned int seconds, unsigned int gap);

#endif
