// SPDX-License-Identifier: GPL-2.0
/*
 * What moves the counters: injected events, clocks, workloads and the guest's
 * loads and stores.  A flow knows how much it owes at any time, and pays when
 * asked.
 */
#include <stdlib.h>

#include "hardware.h"

#define NS_PER_S 1000000000ULL
#define LINE_BYTES 64
/* Chosen: the clock of a unit that has no clock event. */
#define UNNAMED_HZ (1000 * MHZ)

static uint64_t lines_moved(unsigned int die, enum origin origin)
{
	uint64_t loaded, stored;

	host_memory_traffic(die, &loaded, &stored);
	return (origin == LOADS ? loaded : stored) / LINE_BYTES;
}

/* Chosen: every other line takes two commands, but for "whole-lines". */
unsigned int events_in_two_lines(enum grain grain)
{
	if (grain == COMMANDS && !settings.whole_lines)
		return 3;
	return grain == HALF_LINES ? 4 : 2;
}

static uint64_t flow_due(const struct box *box, const struct flow *flow,
			 uint64_t now)
{
	unsigned __int128 due, idle = 0;

	if (flow->origin == LOADS || flow->origin == STORES) {
		uint64_t lines = lines_moved(box->die, flow->origin);

		lines = (lines - flow->start + flow->share) / flow->shares;
		return lines * events_in_two_lines(flow->grain) / 2;
	}
	if (flow->origin != INJECTED)
		idle = host_idle_ns(flow->pace, now) - flow->idle_start;
	due = (now - flow->start - idle) * flow->rate + idle * flow->idle_rate;
	due /= NS_PER_S;
	return flow->limit == LAB_FOREVER || due < flow->limit ? due :
								 flow->limit;
}

void flow_inject(struct box *box, struct flow *flow, uint64_t amount)
{
	flow->total += amount;
	box_count(box, flow, amount);
}

void traffic_settle(struct box *box)
{
	uint64_t now = host_now_ns();

	for (struct flow *flow = box->flows; flow; flow = flow->next) {
		uint64_t due;

		if (flow->delivered == flow->limit)
			continue;
		due = flow_due(box, flow, now);
		flow_inject(box, flow, due - flow->delivered);
		flow->delivered = due;
	}
}

void traffic_settle_all(void)
{
	for_each_box(box)
		traffic_settle(box);
}

static struct flow *add_flow(struct box *box, enum origin origin,
			     uint64_t config)
{
	struct flow *flow = allocate(sizeof(*flow));

	flow->origin = origin;
	flow->config = config;
	flow->next = box->flows;
	box->flows = flow;
	return flow;
}

struct flow *injected_flow(struct box *box, uint64_t config, uint64_t filter)
{
	struct flow *flow;

	traffic_settle(box);
	for (flow = box->flows; flow; flow = flow->next)
		if (flow->origin == INJECTED && flow->config == config &&
		    flow->filter == filter)
			return flow;

	flow = add_flow(box, INJECTED, config);
	flow->filter = filter;
	return flow;
}

void flow_start(struct flow *flow, uint64_t limit, uint64_t rate)
{
	flow->start = host_now_ns();
	flow->delivered = 0;
	flow->limit = limit;
	flow->rate = rate;
}

uint64_t flow_time_left(const struct flow *flow)
{
	unsigned __int128 left = flow->limit - flow->delivered;

	if (flow->limit == LAB_FOREVER || !left)
		return 0;
	return left * NS_PER_S / flow->rate + 1;
}

void traffic_half_read(const struct reg *counter)
{
	struct box *box = counter->box;

	for (struct flow *flow = box->flows; flow; flow = flow->next) {
		if (flow->half_reads && counter_sees(counter, flow) &&
		    !--flow->half_reads)
			flow_inject(box, flow, flow->mid_read);
	}
}

static void drop_flows(bool sources)
{
	for_each_box(box) {
		struct flow **link = &box->flows;

		while (*link) {
			struct flow *flow = *link;
			bool is_source = flow->origin != INJECTED;

			if (is_source == sources) {
				*link = flow->next;
				free(flow);
			} else {
				link = &flow->next;
			}
		}
	}
}

void traffic_forget_injected(void)
{
	drop_flows(false);
}

uint64_t fastest_clock(const struct unit *unit)
{
	uint64_t hz = 0;

	for (const struct source *s = unit->sources; s && s->origin; s++)
		if (s->hz > hz)
			hz = s->hz;
	return hz;
}

bool has_sources(const struct box *box)
{
	return !box->hidden && box_answers(box) &&
	       !box->quirks.value[LAB_STILL_CLOCKS];
}

static bool is_fed(const struct box *box, const struct source *source)
{
	return !box->unit->channels ||
	       box->unit->channels(box->die) & BIT(source->channel);
}

/* Each live box or channel of a unit gets an equal part of its die's traffic. */
static void share_lines(const struct box *own, const struct source *feed,
			struct flow *flow)
{
	for_each_box(box) {
		const struct source *source = box->unit->sources;

		if (box->unit != own->unit || box->die != own->die ||
		    !has_sources(box))
			continue;
		for (; source->origin; source++) {
			if (source->origin != feed->origin || source->copy ||
			    !is_fed(box, source))
				continue;
			if (box == own && source->channel == feed->channel)
				flow->share = flow->shares;
			flow->shares++;
		}
	}
}

static void start_paced(struct flow *flow, unsigned int die, uint64_t rate,
			uint64_t idle_rate)
{
	flow_start(flow, LAB_FOREVER, rate);
	flow->pace = die;
	flow->idle_start = host_idle_ns(die, flow->start);
	flow->idle_rate = idle_rate;
}

void add_steady_flow(struct box *box, const struct flow *pattern)
{
	struct flow *flow = add_flow(box, WORKLOAD, pattern->config);

	flow->filter = pattern->filter;
	start_paced(flow, pattern->pace, pattern->rate, pattern->idle_rate);
}

static void start_clock(struct flow *flow, unsigned int die,
			const struct source *source)
{
	uint64_t hz = source->hz, asleep = source->idle_hz;

	if (source->doubtful && settings.fixed_hclk)
		hz /= 2;
	if (!settings.idle_clocks || (source->steady && settings.shallow_idle))
		asleep = hz;
	start_paced(flow, die, hz, asleep + (hz - asleep) * workload_duty(die));
}

static void start_source(struct box *box, const struct source *source)
{
	struct flow *flow;

	if (!(source->origin == CLOCK ? settings.clocks : settings.traffic))
		return;

	flow = add_flow(box, source->origin, source->config);
	if (source->origin == CLOCK) {
		start_clock(flow, box->die, source);
	} else {
		flow_start(flow, LAB_FOREVER, 0);
		flow->start = lines_moved(box->die, source->origin);
		flow->grain = source->grain;
		share_lines(box, source, flow);
	}
}

static void start_cycles(struct box *box)
{
	const struct source cycles = {
		.hz = fastest_clock(box->unit) ?: UNNAMED_HZ,
	};

	if (box->table && settings.clocks && !settings.no_invert)
		start_clock(add_flow(box, CYCLES, 0), box->die, &cycles);
}

void traffic_restart_sources(void)
{
	drop_flows(true);
	for_each_box(box) {
		const struct source *source = box->unit->sources;

		if (!has_sources(box))
			continue;
		start_cycles(box);
		for (; source && source->origin; source++)
			if (is_fed(box, source))
				start_source(box, source);
	}
	workload_start_flows();
}
