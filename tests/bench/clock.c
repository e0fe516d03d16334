// SPDX-License-Identifier: GPL-2.0
#include "clock.h"

#define NS_PER_MS 1000000L
#define NS_PER_S (MS_PER_S * NS_PER_MS)

struct timespec clock_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now;
}

void sleep_on(struct timespec *deadline, unsigned int ms)
{
	deadline->tv_nsec += ms * NS_PER_MS;
	deadline->tv_sec += deadline->tv_nsec / NS_PER_S;
	deadline->tv_nsec %= NS_PER_S;
	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, deadline, NULL);
}
