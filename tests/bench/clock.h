/* SPDX-License-Identifier: GPL-2.0 */
/* The guest's time, for work that must keep to a schedule. */
#ifndef BENCH_CLOCK_H
#define BENCH_CLOCK_H

#include <time.h>

#define MS_PER_S 1000

struct timespec clock_now(void);
/* Moves @deadline on by @ms, and sleeps until then. */
void sleep_on(struct timespec *deadline, unsigned int ms);

#endif
