// SPDX-License-Identifier: GPL-2.0
/*
 * The length of each sampling period.
 *
 * perf's throttling is not open to modules. Instead, while a CPU takes too many
 * interrupts, each overflow there doubles that event's period. It goes on
 * counting, and its samples carry the longer period, so a profile stays true.
 */
#include <linux/jhash.h>
#include <linux/jiffies.h>
#include <linux/math64.h>

#include "compat/sampling.h"
#include "core/period.h"
#include "core/stats.h"

/* perf's own defaults: 100,000 interrupts a second, a quarter of the time. */
#define MIN_INTERVAL_NS		(10 * NSEC_PER_USEC)
#define TIME_SHARE		4
/* How far a burst may get ahead of that. */
#define MAX_DEBT_NS		(20 * NSEC_PER_MSEC)
/* Anything longer was an SMI or the hypervisor, and not our work. */
#define MAX_HANDLER_NS		NSEC_PER_MSEC

/* A period in frequency mode moves this fraction of the way at a time. */
#define SMOOTHING		8

/* Starts a period of @base events and the random part, or the core's least. */
void core_begin_period(struct core_event *ev, u64 base)
{
	const struct core_request *request = &ev->request;
	struct hw_perf_event *hw = &ev->event->hw;
	u64 period = base;

	period += jhash_1word(ev->draws++, request->random_seed) &
		  request->random_mask;
	period = max_t(u64, period, request->period_rule.least);
	if (period <= U32_MAX)
		period <<= ev->stretch;

	hw->last_period = min_t(u64, period, S64_MAX);
	local64_set(&hw->period_left, hw->last_period);
}

/* perf does this too, but only at the tick, which a short task never sees. */
static void follow_frequency(struct perf_event *event, u64 now)
{
	struct hw_perf_event *hw = &event->hw;
	u64 elapsed = pmubox_since_overflow(event, now);
	u64 ideal;

	if (!elapsed || elapsed > 2 * TICK_NSEC)
		return;

	ideal = mul_u64_u64_div_u64(min_t(u64, hw->last_period, U32_MAX),
				    NSEC_PER_SEC,
				    elapsed * event->attr.sample_freq);
	if (ideal > hw->sample_period)
		hw->sample_period += DIV_ROUND_UP_ULL(ideal - hw->sample_period,
						      SMOOTHING);
	else
		hw->sample_period -= (hw->sample_period - ideal) / SMOOTHING;
}

static u64 debt_at(const struct core_cpu *cpu, u64 now)
{
	return cpu->debt - min(cpu->debt, now - cpu->debt_time);
}

void core_charge_interrupt(struct core_cpu *cpu, u64 start, u64 end)
{
	u64 spent = min_t(u64, end - start, MAX_HANDLER_NS);

	cpu->debt = debt_at(cpu, start) +
		    max_t(u64, spent * TIME_SHARE, MIN_INTERVAL_NS);
	cpu->debt_time = start;
}

/* Starts the period that follows an overflow at the time @now. */
void core_next_period(struct core_cpu *cpu, struct core_event *ev, u64 now)
{
	struct hw_perf_event *hw = &ev->event->hw;
	s64 overshoot = -local64_read(&hw->period_left);

	if (ev->event->attr.freq)
		follow_frequency(ev->event, now);

	if (debt_at(cpu, now) <= MAX_DEBT_NS) {
		if (ev->stretch)
			ev->stretch--;
	} else if (hw->last_period <= S32_MAX && ev->stretch < 31) {
		ev->stretch++;
		core_note_throttled(cpu->pmu);
	}

	core_begin_period(ev, hw->sample_period);
	/* Events counted since the overflow belong to the period that follows it. */
	if (overshoot < hw->last_period)
		local64_set(&hw->period_left, hw->last_period - overshoot);
}
