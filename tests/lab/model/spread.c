// SPDX-License-Identifier: GPL-2.0
/* Finds the boxes that carry a workload, and shares its events among them. */
#include <string.h>

#include "workload.h"

static bool is_unit(const struct box *box, const char *name)
{
	return name && !strcmp(box->unit->name, name);
}

static bool is_link(const struct box *box)
{
	return is_unit(box, "upi") || is_unit(box, "qpi");
}

const struct effects *machine_effects(void)
{
	if (generation & ZENS)
		return generation & EARLY_ZENS ? &early_zen_effects :
						 &later_zen_effects;
	if (generation & RINGS)
		return &ring_effects;
	return generation == ULTRA ? &ultra_effects : &mesh_effects;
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
	    !(generation & (SAPPHIRES | XEON_6)))
		return block_of(box);
	return generation & XEON_6 && clusters > 1 && turn < 2 ? !turn : turn;
}

static bool carries(const struct box *box, struct site site, const char *unit)
{
	if (box->die != site.die || !is_unit(box, unit) || !has_sources(box))
		return false;
	if (is_link(box))
		return box->trained;
	if (is_unit(box, "iio") || is_unit(box, "iio_free_running"))
		return box->has_device;
	if (is_unit(box, "cxlcm") || is_unit(box, "cxldp") ||
	    is_unit(box, "df"))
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

uint64_t carriers_hz(struct site site, const char *unit)
{
	uint64_t hz = 0;

	for_each_box(box)
		if (carries(box, site, unit))
			hz += fastest_clock(box->unit);
	return hz;
}

uint64_t cache_hz(unsigned int die)
{
	const char *unit = machine_effects()->units[CACHE];

	for_each_box(box)
		if (box->die == die && is_unit(box, unit))
			return fastest_clock(box->unit);
	return 0;
}

static uint64_t links_hz(unsigned int die)
{
	return carriers_hz((struct site){ die, LAB_ALL },
			   machine_effects()->units[LINKS]);
}

double link_slots(unsigned int die)
{
	return links_hz(die) * machine_effects()->link.per_clock *
	       (settings.fast_links ? 2 : 1);
}

double data_slots(double bytes)
{
	return bytes / LINE * machine_effects()->link.data;
}

double used_slots(double bytes)
{
	return bytes / LINE * machine_effects()->link.used;
}

unsigned int weight_of(unsigned int nth)
{
	return 8 + nth * 3 % 5;
}

/* Links have equal parts, since they may be full. */
static unsigned int weight(const struct box *box)
{
	return is_link(box) ? 1 : weight_of(box->id);
}

/* What lies between @from and @to of the @whole of @rate. */
static uint64_t part(unsigned __int128 rate, unsigned int from, unsigned int to,
		     unsigned int whole)
{
	return rate * to / whole - rate * from / whole;
}

static void spread(struct site site, const char *unit, const struct flow *flow)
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

void emit(const struct target *target, const char *unit, uint64_t config,
	  uint64_t filter, double rate)
{
	spread(target->site, unit,
	       &(struct flow){ .config = config,
			       .filter = filter,
			       .pace = target->pace,
			       .rate = rate + 0.5,
			       .idle_rate = rate * target->duty + 0.5 });
}

void start_link_sleep(const struct target *target, uint64_t config)
{
	double asleep = links_hz(target->pace) * (1 - target->duty);

	if (settings.shallow_idle || !settings.idle_clocks)
		spread(target->site, machine_effects()->units[LINKS],
		       &(struct flow){ .config = config,
				       .pace = target->pace,
				       .idle_rate = asleep });
}
