// SPDX-License-Identifier: GPL-2.0
/* Divides a workload's lookups among the kinds of request and their outcomes. */
#include "requests.h"

/* Chosen: each kind's share, and how much longer than a demand read it takes. */
static const struct {
	double share;
	double slowness;
} requests[] = {
	{ 0.40, 1 }, { 0.25, 1.5 }, { 0.10, 1.75 }, { 0.20, 2 }, { 0.05, 1.25 },
};

/* Chosen. */
#define HIT_NS 20

static double slowness(unsigned int nth)
{
	/* Up to Skylake, both have one opcode, and so one latency. */
	if (generation & (RINGS | SKYLAKES) && BIT(nth) == PREFETCH)
		return 1;
	return requests[nth].slowness;
}

struct load load_of(const double *value, unsigned int kinds,
		    unsigned int outcomes)
{
	double miss = value[MISS_RATIO];
	double hit = outcomes & HIT ? 1 - miss : 0;
	double near = outcomes & NEAR ? miss * (1 - value[REMOTE]) : 0;
	double far = outcomes & FAR ? miss * value[REMOTE] : 0;
	double miss_ns = near * value[LOCAL_NS] + far * value[REMOTE_NS];
	struct load load = {};

	for (unsigned int n = 0; n < COUNT_OF(requests); n++) {
		double rate = value[LOOKUPS] * requests[n].share;

		if (!(kinds & BIT(n)))
			continue;
		load.rate += rate * (hit + near + far);
		load.pending +=
			rate * (hit * HIT_NS + miss_ns * slowness(n)) / 1e9;
	}
	return load;
}

/* Chosen: the next socket. */
struct target far_home(const struct target *target)
{
	struct target home = *target;

	home.site.die = (target->pace + topology.dies_per_socket) % die_count;
	home.site.node = LAB_ALL;
	return home;
}
