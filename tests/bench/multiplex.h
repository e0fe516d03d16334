/* SPDX-License-Identifier: GPL-2.0 */
/* Twice as many events as a box has counters. */
#ifndef BENCH_MULTIPLEX_H
#define BENCH_MULTIPLEX_H

#include "events.h"

/* The cost of the first second, with no read. */
void measure_first_second(struct subject *subject);
/* The cost of a second and its read, in the steady state. */
void measure_steady_second(struct subject *subject);

/* The error of scaled counts: of such a second, and of a fresh, short run. */
void measure_steady_error(struct subject *subject);
void measure_short_error(struct subject *subject);

#endif
