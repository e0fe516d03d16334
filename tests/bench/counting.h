/* SPDX-License-Identifier: GPL-2.0 */
/* The cost of as many events as a box has counters. */
#ifndef BENCH_COUNTING_H
#define BENCH_COUNTING_H

#include "events.h"

/* Opening, enabling, reading and closing. */
void measure_calls(struct subject *subject);
/* A minute in the steady state. */
void measure_minute(struct subject *subject, const char *work,
		    unsigned int gap);
/* The same with reads each second, and pmubox's read-backs switched off. */
void measure_unverified(struct subject *subject);

#endif
