// SPDX-License-Identifier: GPL-2.0
/*
 * The events that a workload causes on the Xeons from Sandy Bridge to Broadwell.
 * Codes are from Intel's event lists and metrics, and from PCM.
 */
#include "requests.h"
#include "ring.h"

#define TOR_INSERTS 0x35
#define TOR_OCCUPANCY 0x36
#define LLC_LOOKUP 0x34
/* The thread id that marks a device's requests. */
#define DEVICE_THREAD 0x3e

static uint64_t opcode_filter(uint64_t opcode)
{
	return opcode << (generation == SNB_EP ? 23 : 52);
}

static uint64_t state_filter(uint64_t states)
{
	return states << (generation == SNB_EP ? 18 : 17);
}

static const struct {
	unsigned int kinds;
	uint16_t opcode;
} opcodes[] = {
	{ DEMAND | PREFETCH, 0x182 },
	{ LLC_PREFETCH, 0x192 },
	{ OWNERSHIP, 0x180 },
	{ CODE, 0x181 },
};

/* OPCODE, MISS_OPCODE, MISS_LOCAL_OPCODE and MISS_REMOTE_OPCODE. */
static const struct view {
	unsigned int generations;
	unsigned int outcomes;
	uint8_t umask;
} views[] = {
	{ RINGS, HIT | MISS, 0x01 },
	{ RINGS, MISS, 0x03 },
	{ IVB_EP | HSX, NEAR, 0x23 },
	{ IVB_EP | HSX, FAR, 0x83 },
};

static void start_view(const struct target *target, const double *value,
		       const struct view *view)
{
	for (size_t i = 0; i < COUNT_OF(opcodes); i++) {
		uint64_t filter = opcode_filter(opcodes[i].opcode);
		struct load load =
			load_of(value, opcodes[i].kinds, view->outcomes);

		emit(target, "cbox", TOR_INSERTS | view->umask << 8, filter,
		     load.rate);
		emit(target, "cbox", TOR_OCCUPANCY | view->umask << 8, filter,
		     load.pending * cache_hz(target->site.die));
	}
}

/* A lookup that misses finds the line in the first state, invalid. */
static void start_lookups(const struct target *target, const double *value,
			  uint8_t umask, unsigned int kinds)
{
	unsigned int states = generation == SNB_EP ? 0x1f :
			      generation == IVB_EP ? 0x3f :
						     0x7f;

	emit(target, "cbox", LLC_LOOKUP | umask << 8, state_filter(states),
	     load_of(value, kinds, HIT | MISS).rate);
	emit(target, "cbox", LLC_LOOKUP | umask << 8, state_filter(1),
	     load_of(value, kinds, MISS).rate);
}

/* Chosen: the opcodes' shares. */
static const struct transfer {
	unsigned int generations;
	enum key key;
	uint16_t opcode;
	double share;
} transfers[] = {
	{ HSX, PCIE_READ, 0x19e, 1 },
	{ HSX, PCIE_WRITE, 0x1c8, 0.75 },
	{ HSX, PCIE_WRITE, 0x180, 0.25 },
	{ SNB_EP | IVB_EP, PCIE_READ, 0x19e, 0.875 },
	{ SNB_EP | IVB_EP, PCIE_READ, 0x1e4, 0.125 },
	{ SNB_EP | IVB_EP, PCIE_WRITE, 0x19c, 0.625 },
	{ SNB_EP | IVB_EP, PCIE_WRITE, 0x194, 0.125 },
	{ SNB_EP | IVB_EP, PCIE_WRITE, 0x1e5, 0.125 },
	{ SNB_EP | IVB_EP, PCIE_WRITE, 0x1e6, 0.125 },
};

static void start_devices(const struct target *target, const double *value)
{
	uint64_t thread = generation == HSX ? DEVICE_THREAD : 0;

	for (size_t i = 0; i < COUNT_OF(transfers); i++) {
		const struct transfer *t = &transfers[i];

		if (t->generations & generation)
			emit(target, "cbox", TOR_INSERTS | 0x0100,
			     opcode_filter(t->opcode) | thread,
			     value[t->key] / LINE * t->share);
	}

	/* Cores write whole lines with a device's opcode.  Chosen: how many. */
	emit(target, "cbox", TOR_INSERTS | 0x0100, opcode_filter(0x1c8),
	     value[WRITE] / LINE / 8);
}

/* CAS_COUNT, and the home agent's REQUESTS. */
static void start_memory(const struct target *target, const double *value)
{
	double reads = value[READ] / LINE, writes = value[WRITE] / LINE;
	double near = load_of(value, ANY, NEAR).rate;
	double far = load_of(value, ANY, FAR).rate;
	struct target home = far_home(target);

	emit(target, "imc", 0x0304, 0, reads);
	emit(target, "imc", 0x0c04, 0, writes);
	emit(target, "imc", 0x0f04, 0, reads + writes);

	emit(target, "ha", 0x0301, 0, near);
	emit(&home, "ha", 0x0301, 0, far);
	emit(target, "ha", 0x0c01, 0, writes);
	if (generation == SNB_EP)
		return;
	emit(target, "ha", 0x0101, 0, near);
	emit(&home, "ha", 0x0201, 0, far);
	emit(target, "ha", 0x0401, 0, writes);
}

static void start(const struct target *target, const double *value)
{
	start_memory(target, value);
	for (size_t i = 0; i < COUNT_OF(views); i++)
		if (views[i].generations & generation)
			start_view(target, value, &views[i]);
	start_lookups(target, value, 0x03, DATA_READS);
	if (generation != SNB_EP)
		start_lookups(target, value, 0x11, ANY);
	start_devices(target, value);
}

/* FLITS_G0: DATA, NON_DATA, and both at once. */
static void start_flits(const struct target *target, uint8_t event,
			double bytes)
{
	double data = data_slots(bytes), used = used_slots(bytes);

	emit(target, "qpi", event | 0x0200, 0, data);
	emit(target, "qpi", event | 0x0400, 0, used - data);
	emit(target, "qpi", event | 0x0600, 0, used);
}

/* FLITS_G1.DRS_DATA, and NCB_DATA of the next event.  Chosen: the shares. */
static void start_classes(const struct target *target, uint8_t event,
			  double bytes)
{
	emit(target, "qpi", EXTRA_SELECT | event | 0x0800, 0,
	     data_slots(bytes) * 0.875);
	emit(target, "qpi", EXTRA_SELECT | (event + 1) | 0x0400, 0,
	     data_slots(bytes) * 0.125);
}

static void start_links(const struct target *target, double transmit,
			double receive)
{
	uint64_t hz = carriers_hz(target->site, "qpi");

	start_flits(target, 0x00, transmit);
	start_classes(target, 0x00, transmit);
	/* Haswell's list has dropped this event's unit masks for data. */
	if (generation != HSX)
		start_flits(target, 0x01, receive);
	start_classes(target, 0x02, receive);

	/* Cycles in L0, each way. */
	emit(target, "qpi", 0x0c, 0, hz);
	emit(target, "qpi", 0x0f, 0, hz);
	start_link_sleep(target, 0x12);
}

/* A flit has 8 bytes of data, and takes four of a clock's eight transfers. */
const struct effects ring_effects = {
	.units = { [MEMORY] = "imc", [CACHE] = "cbox", [LINKS] = "qpi",
		   [DEVICES] = "cbox" },
	.link = { .per_clock = 2, .data = 8, .used = 9 },
	.start = start,
	.start_links = start_links,
};
