// SPDX-License-Identifier: GPL-2.0
/* Finds the boxes that carry a workload, and shares its events among them. */
#include <string.h>

#include "workload.h"

static bool is_unit(const struct box *box, const char *name)
{
	return !strcmp(box->unit->name, name);
}

unsigned int cluster_count(void)
{
	return option_number("snc", 1, MAX_CLUSTERS);
}

/* Equal runs of a unit's boxes, in the order of their ids. */
static unsigned int block_of(const struct box *own)
{
	unsigned int before = 0, count = 0;

	for_each_box(box) {
		if (box->unit != own->unit || box->die != own->die ||
		    box->hidden)
			continue;
		before += box->id < own->id;
		count++;
	}
	return before * cluster_count() / count;
}

/*
 * perf takes Granite Rapids' channels to go round the clusters in pairs, from
 * the second.  Chosen: Sapphire Rapids' do so from the first.
 */
static unsigned int cluster_of(const struct box *box)
{
	unsigned int clusters = cluster_count();
	unsigned int turn = box->id / 2 % clusters;

	if (!is_unit(box, "imc") || settings.block_clusters ||
	    generation & (SKYLAKES | ICX))
		return block_of(box);
	return generation & XEON_6 && clusters > 1 && turn < 2 ? !turn : turn;
}

static bool carries(const struct box *box, struct site site, const char *unit)
{
	if (box->die != site.die || !is_unit(box, unit) || !has_sources(box))
		return false;
	if (is_unit(box, "upi"))
		return box->trained;
	if (is_unit(box, "iio") || is_unit(box, "iio_free_running"))
		return box->has_device;
	if (is_unit(box, "cxlcm") || is_unit(box, "cxldp"))
		return true;
	return site.node == LAB_ALL || (int)cluster_of(box) == site.node;
}

unsigned int count_carriers(struct site site, const char *unit)
{
	unsigned int count = 0;

	for_each_box(box)
		count += carries(box, site, unit);
	return count;
}

static uint64_t fastest_clock(const struct unit *unit)
{
	uint64_t hz = 0;

	for (const struct source *s = unit->sources; s && s->origin; s++)
		if (s->hz > hz)
			hz = s->hz;
	return hz;
}

uint64_t carriers_hz(struct site site, const char *unit)
{
	uint64_t hz = 0;

	for_each_box(box)
		if (carries(box, site, unit))
			hz += fastest_clock(box->unit);
	return hz;
}

uint64_t cha_hz(unsigned int die)
{
	for_each_box(box)
		if (box->die == die && is_unit(box, "cha"))
			return fastest_clock(box->unit);
	return 0;
}

/* Unequal, so that one box cannot stand for all.  Links may be full, though. */
static unsigned int weight(const struct box *box)
{
	return is_unit(box, "upi") ? 1 : 8 + box->id * 3 % 5;
}

/* What lies between @from and @to of the @whole of @rate. */
static uint64_t part(unsigned __int128 rate, unsigned int from, unsigned int to,
		     unsigned int whole)
{
	return rate * to / whole - rate * from / whole;
}

void spread(struct site site, const char *unit, const struct flow *flow)
{
	unsigned int whole = 0, from = 0;

	if (!flow->rate && !flow->idle_rate)
		return;
	for_each_box(box)
		if (carries(box, site, unit))
			whole += weight(box);

	for_each_box(box) {
		unsigned int to = from + weight(box);
		struct flow own = *flow;

		if (!carries(box, site, unit))
			continue;
		own.rate = part(flow->rate, from, to, whole);
		own.idle_rate = part(flow->idle_rate, from, to, whole);
		add_steady_flow(box, &own);
		from = to;
	}
}
