// SPDX-License-Identifier: GPL-2.0
/*
 * The events that a workload causes on the Xeons since Skylake, and on Snow
 * Ridge.  Codes are from Intel's event lists, and the bytes that an event stands
 * for from Intel's metrics and from PCM.
 */
#include "requests.h"

#define NOT_SKYLAKES (ICX | SNR | SAPPHIRES | XEON_6)
#define XEONS (SKYLAKES | NOT_SKYLAKES)

/* An event of the CHA's table of requests, with its extended unit mask. */
#define TOR(event, umask, extension) \
	((event) | (umask) << 8 | (uint64_t)(extension) << 32)
#define INSERTS 0x35
#define OCCUPANCY 0x36
#define FROM_CORE(extension) TOR(INSERTS, 0x01, extension)
#define FROM_IO(extension) TOR(INSERTS, 0x04, extension)

/* Each event counts @share of a key's lines, on each of @generations. */
static const struct cause {
	unsigned int generations;
	enum key key;
	const char *unit;
	uint64_t config;
	double share;
} causes[] = {
	/* CAS_COUNT: RD or WR, and ALL. */
	{ SKYLAKES, READ, "imc", 0x0304, 1 },
	{ SKYLAKES, READ, "imc", 0x0f04, 1 },
	{ SKYLAKES, WRITE, "imc", 0x0c04, 1 },
	{ SKYLAKES, WRITE, "imc", 0x0f04, 1 },
	{ ICX | SNR, READ, "imc", 0x0f04, 1 },
	{ ICX | SNR, READ, "imc", 0x3f04, 1 },
	{ ICX | SNR, WRITE, "imc", 0x3004, 1 },
	{ ICX | SNR, WRITE, "imc", 0x3f04, 1 },
	{ ICX | SNR, READ, "imc_free_running", 0x20ff, 1 },
	{ ICX | SNR, WRITE, "imc_free_running", 0x21ff, 1 },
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
	{ SNR | SRF, DEMAND, 0xc82600, BY_SOCKET, BY_RESULT },
	{ SNR | SRF, PREFETCH, 0xc8a600, BY_SOCKET, BY_RESULT },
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
	uint64_t hz = cache_hz(target->site.die);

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

/* REQUESTS.READS counts at the memory's home. */
static void start_homes(const struct target *target, const double *value)
{
	double near = load_of(value, ANY, NEAR).rate;
	double far = load_of(value, ANY, FAR).rate;
	struct target home = far_home(target);

	emit(target, "cha", 0x0150, 0, near);
	emit(target, "cha", 0x0350, 0, near);
	emit(&home, "cha", 0x0250, 0, far);
	emit(&home, "cha", 0x0350, 0, far);
}

static void start(const struct target *target, const double *value)
{
	for (size_t i = 0; i < COUNT_OF(causes); i++) {
		const struct cause *e = &causes[i];

		if (e->generations & generation)
			emit(target, e->unit, e->config, 0,
			     value[e->key] / LINE * e->share);
	}
	for (size_t i = 0; i < COUNT_OF(opcodes); i++)
		if (opcodes[i].generations & generation)
			start_opcode(target, value, &opcodes[i]);
	for (size_t i = 0; i < COUNT_OF(lookups); i++) {
		const struct lookup *l = &lookups[i];

		if (l->generations & generation)
			emit(target, "cha", l->config, 0,
			     load_of(value, l->kinds, l->outcomes).rate);
	}
	start_homes(target, value);
	start_other_memory(target, value);
	start_stack(target, value);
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

static void start_links(const struct target *target, double transmit,
			double receive)
{
	uint64_t hz = carriers_hz(target->site, "upi");

	start_flits(target, 0x02, transmit);
	start_flits(target, 0x03, receive);

	/* Cycles in L0, each way. */
	emit(target, "upi", 0x24, 0, hz);
	emit(target, "upi", 0x26, 0, hz);
	start_link_sleep(target, 0x21);
}

/*
 * By PCM, a link sends five flits in six clocks, and each has three slots.
 * Chosen: a line has one flit of header.
 */
const struct effects mesh_effects = {
	.units = { [MEMORY] = "imc",
		   [CACHE] = "cha",
		   [LINKS] = "upi",
		   [DEVICES] = "iio",
		   [HBM] = "hbm",
		   [CXL] = "cxlcm" },
	.link = { .per_clock = 2.5, .data = 9, .used = 12 },
	.start = start,
	.start_links = start_links,
};
