// SPDX-License-Identifier: GPL-2.0
/*
 * An idle kernel's own work in a minute would drown the driver's.  So the time
 * between reads is cut into short windows, and those in which the driver ran are
 * compared with those in which it did not.
 */
#include <err.h>
#include <stdlib.h>

#include "clock.h"
#include "cost.h"
#include "cpu.h"
#include "profile.h"
#include "watch.h"

#define WINDOW_MS 10
#define WINDOWS_PER_S (MS_PER_S / WINDOW_MS)
#define WINDOWS_MAX (60 * WINDOWS_PER_S)

/* Instructions: the driver's own, and the whole kernel's. */
struct window {
	int64_t driver;
	int64_t kernel;
};

void warm_up(const struct subject *subject, unsigned int seconds,
	     unsigned int gap)
{
	struct timespec deadline = clock_now();

	lab_trace(false);
	if (gap == NEVER) {
		sleep_on(&deadline, seconds * MS_PER_S);
		return;
	}
	for (; seconds >= gap; seconds -= gap) {
		sleep_on(&deadline, gap * MS_PER_S);
		read_events(subject);
	}
}

/* The instructions since @mark, which then moves to the present. */
static struct window since(struct window *mark)
{
	struct window before = *mark;

	mark->driver = profile_in_driver();
	mark->kernel = spent().of[INSTRUCTIONS];
	return (struct window){ mark->driver - before.driver,
				mark->kernel - before.kernel };
}

static int ascending(const void *left, const void *right)
{
	const struct window *a = left, *b = right;

	if (a->driver != b->driver)
		return a->driver > b->driver ? 1 : -1;
	return (a->kernel > b->kernel) - (a->kernel < b->kernel);
}

/*
 * Windows in which the driver ran equally many instructions hold the same work,
 * and whatever else falls into them only adds.  So each counts as the lower
 * quartile of its kind.  Each size of poll, or of a slice of one, is a kind.
 */
static int64_t above_idle(struct window *windows, size_t count)
{
	int64_t idle = 0, sum = 0;
	size_t first, end;

	qsort(windows, count, sizeof(*windows), ascending);
	if (windows[count / 4].driver)
		errx(EXIT_FAILURE, "the driver leaves too few windows idle");
	for (first = 0; first < count; first = end) {
		int64_t driver = windows[first].driver, typical;

		end = first;
		while (end < count && windows[end].driver == driver)
			end++;
		typical = windows[first + (end - first) / 4].kernel;
		if (!driver)
			idle = typical;
		else if (typical - idle > driver)
			sum += (end - first) * (typical - idle);
		else
			sum += (end - first) * driver;
	}
	return sum;
}

void watch(const struct subject *subject, const char *work,
	   unsigned int seconds, unsigned int gap)
{
	static struct window windows[WINDOWS_MAX];
	size_t count = seconds * WINDOWS_PER_S, done = 0;
	struct timespec deadline = clock_now();
	struct window mark = {};
	int64_t reading = 0;
	struct cost cost;

	begin();
	while (done < count) {
		sleep_on(&deadline, WINDOW_MS);
		windows[done++] = since(&mark);
		if (gap != NEVER && done % (gap * WINDOWS_PER_S) == 0) {
			read_events(subject);
			reading += since(&mark).kernel;
		}
	}
	cost = spent();
	cost.of[INSTRUCTIONS] = reading + above_idle(windows, count);
	report(subject->name, work, cost);
}
