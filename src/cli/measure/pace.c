// SPDX-License-Identifier: GPL-2.0
/* Samples at a steady rate until the count is reached or a signal comes. */
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <time.h>

#include "cli/measure/pace.h"
#include "cli/util/options.h"
#include "cli/util/split.h"

#define MIN_INTERVAL 0.01
#define MAX_INTERVAL 86400.0

static const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP };
/* Signals arrive only inside ppoll(), so no one else looks meanwhile. */
static sig_atomic_t stopping;
static sigset_t waiting_mask;

static double read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

double monotonic_seconds(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

double time_of_day(void)
{
	return read_clock(CLOCK_REALTIME);
}

double parse_interval(const char *text)
{
	char *end;
	double seconds = strtod(text, &end);

	if (*end || !(seconds >= MIN_INTERVAL && seconds <= MAX_INTERVAL))
		usage_error("the interval must be %g to %g seconds, not '%s'",
			    MIN_INTERVAL, MAX_INTERVAL, text);
	return seconds;
}

uint64_t parse_count(const char *text)
{
	uint64_t count;

	if (!parse_u64(text, &count) || !count)
		usage_error("the count must be a whole number above 0, not '%s'",
			    text);
	return count;
}

void pace_begin(struct pace *pace)
{
	pace->deadline = monotonic_seconds() + pace->interval;
}

bool pace_is_due(struct pace *pace)
{
	double now = monotonic_seconds();

	if (now < pace->deadline)
		return false;
	/* After a stop or a slow reader, do not catch up in a burst. */
	pace->deadline += pace->interval;
	if (pace->deadline < now + pace->interval / 2)
		pace->deadline = now + pace->interval;
	pace->done++;
	return true;
}

static void note_stop(int number)
{
	stopping = number;
}

void pace_start(struct pace *pace)
{
	sigset_t blocked;

	sigemptyset(&blocked);
	sigaddset(&blocked, SIGWINCH);
	for (size_t i = 0; i < ARRAY_SIZE(stop_signals); i++)
		sigaddset(&blocked, stop_signals[i]);
	sigprocmask(SIG_BLOCK, &blocked, &waiting_mask);
	/* What nohup or a shell set to be ignored stays so. */
	for (size_t i = 0; i < ARRAY_SIZE(stop_signals); i++)
		if (signal(stop_signals[i], note_stop) == SIG_IGN)
			signal(stop_signals[i], SIG_IGN);
	pace_begin(pace);
}

enum pace_event pace_wait(struct pace *pace, int input)
{
	struct pollfd watch = { .fd = input, .events = POLLIN };

	if (pace->count && pace->done == pace->count)
		return PACE_STOP;
	do {
		double left = fmin(fmax(pace->deadline - monotonic_seconds(), 0), MAX_INTERVAL);
		struct timespec timeout = { left, fmod(left, 1) * 1e9 };
		int ready = ppoll(&watch, 1, &timeout, &waiting_mask);

		if (stopping || (watch.revents & ~POLLIN))
			return PACE_STOP;
		if (ready && input >= 0 && left > 0)
			return PACE_INPUT;
	} while (!pace_is_due(pace));
	return PACE_SAMPLE;
}
