// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "bursts.h"
#include "clock.h"
#include "cost.h"
#include "multiplex.h"
#include "watch.h"

#define WARM_UP_S 3
#define SEEDS 20
#define SHORT_RUN_MS 100

static void start_events(struct subject *subject)
{
	open_events(subject, MULTIPLEXED);
	enable_events(subject);
}

void measure_first_second(struct subject *subject)
{
	start_events(subject);
	settle();
	begin();
	sleep(1);
	report(subject->name, "multiplex", spent());
	check_turns(subject);
	close_events(subject);
}

void measure_steady_second(struct subject *subject)
{
	start_events(subject);
	warm_up(subject, WARM_UP_S, 1);
	begin();
	sleep(1);
	read_events(subject);
	report(subject->name, "steady", spent());
	check_turns(subject);
	close_events(subject);
}

void measure_steady_error(struct subject *subject)
{
	struct errors errors = {};
	unsigned int seed;

	start_events(subject);
	warm_up(subject, WARM_UP_S - 1, 1);
	sleep(1);
	bursts_read_start(subject);
	for (seed = 0; seed < SEEDS; seed++)
		bursts_run(subject, seed, MS_PER_S, &errors);
	bursts_report(subject, "error", &errors);
	check_turns(subject);
	close_events(subject);
}

void measure_short_error(struct subject *subject)
{
	struct errors errors = {};
	unsigned int seed;

	for (seed = 0; seed < SEEDS; seed++) {
		settle();
		start_events(subject);
		bursts_start_at_zero();
		bursts_run(subject, seed, SHORT_RUN_MS, &errors);
		close_events(subject);
	}
	bursts_report(subject, "short-error", &errors);
}
