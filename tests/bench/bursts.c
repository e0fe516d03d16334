// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bursts.h"
#include "clock.h"
#include "cost.h"
#include "lab.h"

#define BURST_MS 10
#define SLOTS_PER_BURST 5
#define RATE 100000000
#define PPM 1e6
#define EVERY_CHA LAB_BOX("cha", 0, LAB_ALL)

static struct reading last[DESCRIPTORS_MAX];

void bursts_read_start(const struct subject *subject)
{
	unsigned int i;

	for (i = 0; i < subject->descriptors; i++)
		last[i] = read_event(subject, i);
}

void bursts_start_at_zero(void)
{
	memset(last, 0, sizeof(last));
}

static void set_traffic(unsigned int event, bool on)
{
	if (on)
		lab_inject_steady(EVERY_CHA, LAB_EVENT(event_config(event)),
				  RATE);
	else
		lab_stop(EVERY_CHA, LAB_EVENT(event_config(event)));
}

/*
 * Each event bursts in slots of its own choice.  Their number is fixed, so that
 * even a short run has traffic to compare with.
 */
static void play(unsigned int seed, unsigned int slots)
{
	unsigned short state[3] = { 0x330e, seed, slots };
	unsigned int bursts = slots / SLOTS_PER_BURST, event;
	unsigned int played[MULTIPLEXED] = {};
	struct timespec deadline = clock_now();

	for (; slots; slots--) {
		for (event = 0; event < MULTIPLEXED; event++) {
			bool on = erand48(state) * slots < bursts - played[event];

			set_traffic(event, on);
			played[event] += on;
		}
		sleep_on(&deadline, BURST_MS);
	}
	for (event = 0; event < MULTIPLEXED; event++)
		set_traffic(event, false);
}

/* As "perf stat -I" scales it.  An event that never ran counts as 0. */
static double scaled_count(const struct subject *subject, unsigned int i)
{
	struct reading before = last[i], now = read_event(subject, i);

	last[i] = now;
	if (now.running == before.running)
		return 0;
	return (double)(now.count - before.count) *
	       (now.enabled - before.enabled) / (now.running - before.running);
}

static uint64_t injected(unsigned int event)
{
	return lab_injected(EVERY_CHA, LAB_EVENT(event_config(event)));
}

void bursts_run(const struct subject *subject, unsigned int seed,
		unsigned int ms, struct errors *errors)
{
	unsigned int pmus = subject->pmus, event, pmu;
	uint64_t before[MULTIPLEXED];

	for (event = 0; event < MULTIPLEXED; event++)
		before[event] = injected(event);
	play(seed, ms / BURST_MS);

	for (event = 0; event < MULTIPLEXED; event++) {
		double truth = injected(event) - before[event], sum = 0;

		for (pmu = 0; pmu < pmus; pmu++) {
			double count = scaled_count(subject, event * pmus + pmu);

			errors->of_pmu += pow(count * pmus / truth - 1, 2);
			sum += count;
		}
		errors->of_sum += pow(sum / truth - 1, 2);
		errors->sums++;
	}
}

void bursts_report(const struct subject *subject, const char *work,
		   const struct errors *errors)
{
	print(subject->name, work, "sum",
	      PPM * sqrt(errors->of_sum / errors->sums));
	if (subject->pmus == chas)
		print(subject->name, work, "one-box",
		      PPM * sqrt(errors->of_pmu / errors->sums / chas));
}
