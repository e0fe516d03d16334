// SPDX-License-Identifier: GPL-2.0
/*
 * The events that a workload causes.  Codes are from Intel's event lists, and
 * the bytes that an event stands for from Intel's metrics and from PCM.
 */
#include "workload.h"

#define LINE 64.0
#define NOT_SKYLAKES (ICX | SAPPHIRES | XEON_6)
#define XEONS (SKYLAKES | NOT_SKYLAKES)

/* An event of the CHA's table of requests, with its extended unit mask. */
#define TOR(event, umask, extension) \
	((event) | (umask) << 8 | (uint64_t)(extension) << 32)
#define INSERTS 0x35
#define OCCUPANCY 0x36
#define FROM_CORE(extension) TOR(INSERTS, 0x01, extension)
#define FROM_IO(extension) TOR(INSERTS, 0x04, extension)

/* Where flows go, and whose sleep they follow. */
struct target {
	struct site site;
	unsigned int pace;
	double duty;
};

static void emit(const struct target *target, const char *unit, uint64_t config,
		 uint64_t filter, double rate)
{
	spread(target->site, unit,
	       &(struct flow){ .config = config,
			       .filter = filter,
			       .pace = target->pace,
			       .rate = rate + 0.5,
			       .idle_rate = rate * target->duty + 0.5 });
}

/* Each event counts @share of a key's lines, on each of @generations. */
static const struct effect {
	unsigned int generations;
	enum key key;
	const char *unit;
	uint64_t config;
	double share;
} effects[] = {
	/* CAS_COUNT: RD or WR, and ALL. */
	{ SKYLAKES, READ, "imc", 0x0304, 1 },
	{ SKYLAKES, READ, "imc", 0x0f04, 1 },
	{ SKYLAKES, WRITE, "imc", 0x0c04, 1 },
	{ SKYLAKES, WRITE, "imc", 0x0f04, 1 },
	{ ICX, READ, "imc", 0x0f04, 1 },
	{ ICX, READ, "imc", 0x3f04, 1 },
	{ ICX, WRITE, "imc", 0x3004, 1 },
	{ ICX, WRITE, "imc", 0x3f04, 1 },
	{ ICX, READ, "imc_free_running", 0x20ff, 1 },
	{ ICX, WRITE, "imc_free_running", 0x21ff, 1 },
	{ SAPPHIRES, READ, "imc", 0xcf05, 1 },
	{ SAPPHIRES, READ, "imc", 0xff05, 1 },
	{ SAPPHIRES, WRITE, "imc", 0xf005, 1 },
	{ SAPPHIRES, WRITE, "imc", 0xff05, 1 },
	/* Chosen: the two schedulers' shares. */
	{ XEON_6, READ, "imc", 0xcf05, 0.625 },
	{ XEON_6, READ, "imc", 0xff05, 0.625 },
	{ XEON_6, READ, "imc", 0xcf06, 0.375 },
	{ XEON_6, READ, "imc", 0xff06, 0.375 },
	{ XEON_6, WRITE, "imc", 0xf005, 0.375 },
	{ XEON_6, WRITE, "imc", 0xff05, 0.375 },
	{ XEON_6, WRITE, "imc", 0xf006, 0.625 },
	{ XEON_6, WRITE, "imc", 0xff06, 0.625 },
	/* REQUESTS: WRITES_LOCAL and WRITES. */
	{ XEONS, WRITE, "cha", 0x0450, 1 },
	{ XEONS, WRITE, "cha", 0x0c50, 1 },

	/* PMM_RPQ_INSERTS and PMM_WPQ_INSERTS, then PMM_CMD1. */
	{ CLX | ICX | SPR, PMEM_READ, "imc", 0xe3, 1 },
	{ CLX | ICX | SPR, PMEM_WRITE, "imc", 0xe7, 1 },
	{ CLX | ICX, PMEM_READ, "imc", 0x02ea, 1 },
	{ CLX | ICX, PMEM_WRITE, "imc", 0x04ea, 1 },
	{ ICX, PMEM_READ, "imc_free_running", 0x30ff, 1 },
	{ ICX, PMEM_WRITE, "imc_free_running", 0x31ff, 1 },

	/*
	 * Before Xeon 6, PCM halves TxC_PACK_BUF_INSERTS.MEM_DATA, and takes
	 * reads from the CHAs.  Chosen: the shares of DRD, DRD_PREF and RFO.
	 */
	{ SAPPHIRES, CXL_WRITE, "cxlcm", 0x1002, 2 },
	{ SPR, CXL_READ, "cha", FROM_CORE(0x10c00182), 1 },
	{ SPR, CXL_READ, "cha", FROM_CORE(0x10c81782), 0.5 },
	{ SPR, CXL_READ, "cha", FROM_CORE(0x10c89782), 0.25 },
	{ SPR, CXL_READ, "cha", FROM_CORE(0x10c80782), 0.25 },
	{ EMR, CXL_READ, "cha", FROM_CORE(0x20c81682), 0.5 },
	{ EMR, CXL_READ, "cha", FROM_CORE(0x20c89682), 0.25 },
	{ EMR, CXL_READ, "cha", FROM_CORE(0x20c80682), 0.25 },

	/*
	 * Any request, then PCIRDCUR, ITOM and ITOMCACHENEAR: all, local, hits
	 * and misses.  Chosen: the shares.
	 */
	{ NOT_SKYLAKES, PCIE_READ, "cha", FROM_IO(0xc001ff), 1 },
	{ NOT_SKYLAKES, PCIE_WRITE, "cha", FROM_IO(0xc001ff), 1 },
	{ NOT_SKYLAKES, PCIE_READ, "cha", FROM_IO(0xc8f3ff), 1 },
	{ NOT_SKYLAKES, PCIE_READ, "cha", FROM_IO(0xc8f2ff), 1 },
	{ NOT_SKYLAKES, PCIE_READ, "cha", FROM_IO(0xc8f3fd), 0.25 },
	{ NOT_SKYLAKES, PCIE_READ, "cha", FROM_IO(0xc8f3fe), 0.75 },
	{ NOT_SKYLAKES, PCIE_WRITE, "cha", FROM_IO(0xcc43ff), 0.75 },
	{ NOT_SKYLAKES, PCIE_WRITE, "cha", FROM_IO(0xcc42ff), 0.75 },
	{ NOT_SKYLAKES, PCIE_WRITE, "cha", FROM_IO(0xcc43fd), 0.5 },
	{ NOT_SKYLAKES, PCIE_WRITE, "cha", FROM_IO(0xcc43fe), 0.25 },
	{ NOT_SKYLAKES, PCIE_WRITE, "cha", FROM_IO(0xcd43ff), 0.25 },
	{ NOT_SKYLAKES, PCIE_WRITE, "cha", FROM_IO(0xcd42ff), 0.25 },
	{ NOT_SKYLAKES, PCIE_WRITE, "cha", FROM_IO(0xcd43fd), 0.125 },
	{ NOT_SKYLAKES, PCIE_WRITE, "cha", FROM_IO(0xcd43fe), 0.125 },
};

static void start_other_memory(const struct target *target, const double *value)
{
	double cas = settings.wide_hbm ? 64 : 32;

	emit(target, "hbm", 0xcf05, 0, value[HBM_READ] / cas);
	emit(target, "hbm", 0xf005, 0, value[HBM_WRITE] / cas);
	emit(target, "hbm", 0xff05, 0,
	     (value[HBM_READ] + value[HBM_WRITE]) / cas);

	if (generation & XEON_6 || settings.cxl_port_events) {
		emit(target, "cxlcm", 0x1041, 0, value[CXL_READ] / LINE);
		emit(target, "cxldp", 0x2002, 0, value[CXL_WRITE] / LINE);
	}
}

/* DATA_REQ_OF_CPU counts words of 4 bytes, for a mask of ports. */
static void start_port_mask(const struct target *target, const double *value,
			    uint64_t ports)
{
	uint64_t masks = ports << 36 |
			 7ULL << (generation & SKYLAKES ? 44 : 48);

	emit(target, "iio", masks | 0x0483, 0, value[PCIE_READ] / 4);
	emit(target, "iio", masks | 0x0183, 0, value[PCIE_WRITE] / 4);
}

/* Chosen: the outbound counter has the data that a device reads. */
static void start_stack(const struct target *target, const double *value)
{
	bool skylake = generation & SKYLAKES;
	unsigned int port = value[PORT];
	unsigned int in = 0x20 + port, out = (skylake ? 0x24 : 0x30) + port;
	double bytes = skylake ? 4 : 32;

	start_port_mask(target, value, BIT(port));
	start_port_mask(target, value, skylake ? 0x0f : 0xff);
	emit(target, "iio_free_running", 0xff | in << 8, 0,
	     value[PCIE_WRITE] / bytes);
	emit(target, "iio_free_running",
	     0xff | (settings.inbound_reads ? in : out) << 8, 0,
	     value[PCIE_READ] / bytes);
}

/* What the cores ask of the last-level cache. */
enum request {
	DEMAND = 1 << 0,
	PREFETCH = 1 << 1,
	LLC_PREFETCH = 1 << 2,
	OWNERSHIP = 1 << 3,
	CODE = 1 << 4,
	DATA_READS = DEMAND | PREFETCH | LLC_PREFETCH,
	ANY = DATA_READS | OWNERSHIP | CODE
};

/* Chosen: each one's share, and how much longer than a demand read it takes. */
static const struct {
	double share;
	double slowness;
} requests[] = {
	{ 0.40, 1 }, { 0.25, 1.5 }, { 0.10, 1.75 }, { 0.20, 2 }, { 0.05, 1.25 },
};

/* Chosen. */
#define HIT_NS 20

enum outcome {
	HIT = 1 << 0,
	NEAR = 1 << 1,
	FAR = 1 << 2,
	MISS = NEAR | FAR
};

struct load {
	double rate;
	double pending; /* on average; Little's law */
};

static double slowness(unsigned int nth)
{
	/* Skylake has one opcode for both, and so one latency. */
	if (generation & SKYLAKES && BIT(nth) == PREFETCH)
		return 1;
	return requests[nth].slowness;
}

static struct load load_of(const double *value, unsigned int kinds,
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

/* The ways to narrow an opcode.  The first ones are the most widely listed. */
static const struct view {
	unsigned int outcomes;
	uint32_t extension; /* its low nine bits */
	uint8_t umask; /* on Skylake, with the filter's two low bits */
	uint8_t sockets;
} views[] = {
	{ HIT | MISS, 0x1ff, 0x31, 3 },
	{ HIT, 0x1fd, 0x11, 3 },
	{ MISS, 0x1fe, 0x21, 3 },
	{ NEAR, 0x0fe, 0x21, 2 },
	{ FAR, 0x17e, 0x21, 1 },
	/* The same, to DDR alone. */
	{ MISS, 0x186, 0, 0 },
	{ NEAR, 0x086, 0, 0 },
	{ FAR, 0x106, 0, 0 },
};

enum {
	BY_RESULT = 3,
	BY_SOCKET = 5,
	BY_MEMORY = 8
};

static const struct opcode {
	unsigned int generations;
	unsigned int kinds;
	uint32_t bits; /* of the extended unit mask, or of Skylake's filter 1 */
	unsigned int insert_views;
	unsigned int occupancy_views;
} opcodes[] = {
	{ SKYLAKES, ANY, 0x38, BY_SOCKET, BY_SOCKET },
	{ SKYLAKES, DEMAND | PREFETCH, 0x40430, BY_SOCKET, BY_SOCKET },
	{ SKYLAKES, LLC_PREFETCH, 0x4b430, BY_SOCKET, BY_SOCKET },
	{ SKYLAKES, DATA_READS, 0x12d40430, BY_SOCKET, BY_SOCKET },
	{ SKYLAKES, OWNERSHIP, 0x40030, BY_SOCKET, BY_SOCKET },
	{ SKYLAKES, CODE, 0x40230, BY_SOCKET, BY_SOCKET },
	{ SKYLAKES, CODE, 0x12cc0230, BY_SOCKET, BY_SOCKET },
	{ NOT_SKYLAKES, ANY, 0xc00000, BY_RESULT, BY_RESULT },
	{ ICX | SAPPHIRES | GNR, DEMAND, 0xc81600, BY_MEMORY, BY_MEMORY },
	{ ICX | SAPPHIRES | GNR, PREFETCH, 0xc89600, BY_MEMORY, BY_MEMORY },
	{ SRF, DEMAND, 0xc82600, BY_SOCKET, BY_RESULT },
	{ SRF, PREFETCH, 0xc8a600, BY_SOCKET, BY_RESULT },
	{ NOT_SKYLAKES, LLC_PREFETCH, 0xccd600, BY_RESULT, BY_RESULT },
	{ NOT_SKYLAKES, OWNERSHIP, 0xc80600, BY_SOCKET, BY_SOCKET },
	{ NOT_SKYLAKES, CODE, 0xc80e00, BY_SOCKET, BY_SOCKET },
};

static void emit_tor(const struct target *target, uint8_t event,
		     const struct opcode *opcode, const struct view *view,
		     double rate)
{
	if (generation & SKYLAKES)
		emit(target, "cha", TOR(event, view->umask, 0),
		     (uint64_t)(opcode->bits | view->sockets) << 32, rate);
	else
		emit(target, "cha",
		     TOR(event, 0x01, opcode->bits | view->extension), 0, rate);
}

static void start_opcode(const struct target *target, const double *value,
			 const struct opcode *opcode)
{
	uint64_t hz = cha_hz(target->site.die);

	for (unsigned int n = 0; n < opcode->insert_views; n++) {
		struct load load =
			load_of(value, opcode->kinds, views[n].outcomes);

		emit_tor(target, INSERTS, opcode, &views[n], load.rate);
		if (n < opcode->occupancy_views)
			emit_tor(target, OCCUPANCY, opcode, &views[n],
				 load.pending * hz);
	}
}

/* LLC_LOOKUP: ALL, MISS_ALL, DATA_READ_ALL, DATA_RD and DATA_READ_MISS. */
static const struct lookup {
	unsigned int generations;
	unsigned int kinds;
	unsigned int outcomes;
	uint64_t config;
} lookups[] = {
	{ ICX | SAPPHIRES, ANY, HIT | MISS, 0x1fff0000ff34 },
	{ ICX | SAPPHIRES, ANY, MISS, 0x1fe000000134 },
	{ NOT_SKYLAKES, DATA_READS, HIT | MISS, 0x1fc10000ff34 },
	{ NOT_SKYLAKES, DEMAND | PREFETCH, HIT | MISS, 0x1bc10000ff34 },
	{ ICX, DEMAND | PREFETCH, MISS, 0x1bc100000134 },
	{ SAPPHIRES | XEON_6, DATA_READS, MISS, 0x1fc100000134 },
};

/* REQUESTS.READS counts at the memory's home.  Chosen: the next socket. */
static void start_homes(const struct target *target, const double *value)
{
	double near = load_of(value, ANY, NEAR).rate;
	double far = load_of(value, ANY, FAR).rate;
	struct target home = *target;

	home.site.die = (target->pace + topology.dies_per_socket) % die_count;
	home.site.node = LAB_ALL;
	emit(target, "cha", 0x0150, 0, near);
	emit(target, "cha", 0x0350, 0, near);
	emit(&home, "cha", 0x0250, 0, far);
	emit(&home, "cha", 0x0350, 0, far);
}

void start_effects(const struct workload *workload, double duty)
{
	const struct target target = { workload->site, workload->site.die,
				       duty };
	const double *value = workload->value;

	for (size_t i = 0; i < COUNT_OF(effects); i++) {
		const struct effect *e = &effects[i];

		if (e->generations & generation)
			emit(&target, e->unit, e->config, 0,
			     value[e->key] / LINE * e->share);
	}
	for (size_t i = 0; i < COUNT_OF(opcodes); i++)
		if (opcodes[i].generations & generation)
			start_opcode(&target, value, &opcodes[i]);
	for (size_t i = 0; i < COUNT_OF(lookups); i++) {
		const struct lookup *l = &lookups[i];

		if (l->generations & generation)
			emit(&target, "cha", l->config, 0,
			     load_of(value, l->kinds, l->outcomes).rate);
	}
	start_homes(&target, value);
	start_other_memory(&target, value);
	start_stack(&target, value);
}

/* By PCM, a link sends five flits in six clocks, and each has three slots. */
double link_slots(unsigned int die)
{
	return carriers_hz((struct site){ die, LAB_ALL }, "upi") * 2.5 *
	       (settings.fast_links ? 2 : 1);
}

double data_slots(double bytes)
{
	return bytes / LINE * 9;
}

/* Chosen: a line has one flit of header. */
double used_slots(double bytes)
{
	return bytes / LINE * 12;
}

static void start_flits(const struct target *target, uint8_t event,
			double bytes)
{
	double data = data_slots(bytes), used = used_slots(bytes);
	double slots = link_slots(target->site.die);
	double spare = slots > used ? slots - used : 0;

	/* ALL_DATA, NON_DATA, both at once as PCM has it, ALL_NULL and IDLE. */
	emit(target, "upi", event | 0x0f00, 0, data);
	emit(target, "upi", event | 0x9700, 0, used - data);
	emit(target, "upi", event | 0x9f00, 0, used);
	emit(target, "upi", event | 0x2700, 0, spare);
	emit(target, "upi", event | 0x4700, 0, spare / 3);
}

void start_link_effects(unsigned int die, double transmit, double receive,
			double duty)
{
	const struct target target = { { die, LAB_ALL }, die, duty };
	uint64_t hz = carriers_hz(target.site, "upi");

	start_flits(&target, 0x02, transmit);
	start_flits(&target, 0x03, receive);

	/* Cycles in L0, each way.  If the clock outlasts them, it is in L1. */
	emit(&target, "upi", 0x24, 0, hz);
	emit(&target, "upi", 0x26, 0, hz);
	if (settings.shallow_idle || !settings.idle_clocks)
		spread(target.site, "upi",
		       &(struct flow){ .config = 0x21,
				       .pace = die,
				       .idle_rate = hz * (1 - duty) });
}
