// SPDX-License-Identifier: GPL-2.0
/*
 * Diamond Rapids.  No source gives an address, a count, an event code or the
 * domain of a type, so all of those are chosen, and no general counter has a
 * clock or sees real traffic.
 */
#include "listed.h"

#define MSR_CBB_TABLE 0x710
#define SECOND_IMH_IDS 0x8000
#define BOX_BYTES 0x4000
#define TABLE_OFFSET 0x7f0000
#define FREE_RUNNING_BASE 0x1ffff6ae7000

#define DMR_BOX(counters, ...) \
	MAPPED_BOX(counters, 0x20, 4, 0x40, ##__VA_ARGS__)
#define DMR_UNIT(name, type) \
	LISTED(name, type, LAB_MMIO, BASIC_EVENT), .registers = DMR_BOX(4)
#define PCIE_UNIT(name, type)                    \
	LISTED(name, type, LAB_PCI, WIDE_EVENT), \
		.registers = MAPPED_BOX(4, 0x10, 8, 0x30)

struct row {
	unsigned int boxes;
	struct unit unit;
};

/* Each of a package's two I/O and memory hubs has these. */
static const struct row imh_rows[] = {
	{ 1, { DMR_UNIT("pcu", 4) } },
	{ 1, { DMR_UNIT("ubox", 5) } },
	{ 4,
	  { LISTED("imc", 6, LAB_MMIO, BASIC_EVENT),
	    .registers = DMR_BOX(4, { LAB_FIXED_CONTROL, 1, 0x10, 0, 4 },
				 { LAB_FIXED_COUNTER, 1, 0x18, 0, 8 }),
	    .sources = LIST(source, TICKS(0xff, 3200)) } },
	{ 1, { DMR_UNIT("mse", 19) } },
	{ 2, { DMR_UNIT("sca", 23) } },
	{ 1,
	  { LISTED("cxlcm", 24, LAB_MMIO, BASIC_EVENT | BIT(21)),
	    .invert_bit = BIT(21),
	    .registers = DMR_BOX(8),
	    .constraints = LIST(constraint, { 0x01, 0x24, 0x0f },
				{ 0x41, 0x41, 0xf0 }, { 0x50, 0x5e, 0xf0 },
				{ 0x60, 0x61, 0xf0 }) } },
	{ 2, { DMR_UNIT("hamvf", 30) } },
	{ 1, { DMR_UNIT("ula", 35) } },
	{ 1, { DMR_UNIT("ubr", 43) } },
	{ 1, { PCIE_UNIT("pcie4", 45) } },
	{ 1, { DMR_UNIT("crs", 46) } },
	{ 1, { DMR_UNIT("cpc", 47) } },
	{ 4, { DMR_UNIT("itc", 48) } },
	{ 4, { DMR_UNIT("otc", 49) } },
	{ 1, { DMR_UNIT("cms", 50) } },
	{ 2, { PCIE_UNIT("pcie6", 51) } },
	{}
};

/* A core building block, which CPUID reports as a die. */
static const struct row cbb_rows[] = {
	{ 16,
	  { DMR_UNIT("cbo", 31),
	    .constraints = LIST(constraint, { 0x11, 0x11, 0x1 },
				{ 0x19, 0x1a, 0x1 }, { 0x1f, 0x1f, 0x1 },
				{ 0x21, 0x21, 0x1 }, { 0x25, 0x25, 0x1 },
				{ 0x36, 0x36, 0x1 }) } },
	{ 2, { DMR_UNIT("santa", 32) } },
	{ 1, { DMR_UNIT("cncu", 33) } },
	{ 1, { DMR_UNIT("sncu", 34) } },
	{ 2, { DMR_UNIT("dda", 36) } },
	{ 1, { DMR_UNIT("sb2ucie", 37) } },
	{ 2,
	  { DMR_UNIT("sbo", 38),
	    .constraints = LIST(constraint, { 0x1f, 0x1f, 0x1 },
				{ 0x25, 0x25, 0x1 }) } },
	{}
};

#define GLOBAL(reset_value)                                                  \
	{                                                                    \
		.name = "global", .access = LAB_MMIO,                        \
		.registers = LIST(span, { LAB_GLOBAL_CONTROL, 1, 0, 0, 4 },  \
				  { LAB_BOX_STATUS, 1, 8, 0, 4 }),           \
		.switches =                                                  \
			&(const struct switches){ .freeze = BIT(0),          \
						  .at_reset = reset_value }, \
	}

static const struct unit imh_global = GLOBAL(0);
/* Software has to clear it, so the model starts it frozen. */
static const struct unit cbb_global = GLOBAL(BIT(0));

static const struct unit iio_free_running = {
	.name = "iio_free_running",
	.access = LAB_MMIO,
	.width = 48,
	.registers = LIST(span, { LAB_FREE_COUNTER, 8, 0x4d40, 8, 8, 0x10 },
			  { LAB_FREE_COUNTER, 8, 0x6b00, 8, 8, 0x20 },
			  { LAB_FREE_COUNTER, 8, 0x6b60, 8, 8, 0x30 },
			  { LAB_FREE_COUNTER, 1, 0x6bb0, 0, 8, 0x40 }),
	.sources = LIST(source, IOCLK(0x40ff, 1000)),
};

/* The next free places on a die. */
struct places {
	uint64_t memory;
	uint64_t function;
};

static uint64_t take_place(struct places *next, enum lab_access access)
{
	if (access == LAB_MMIO) {
		next->memory += BOX_BYTES;
		return next->memory - BOX_BYTES;
	}
	next->function += PCI(0, 1, 0);
	add_function(next->function, 0x0db0);
	return next->function + 0x620;
}

static struct table *add_domain(unsigned int die, const struct unit *global,
				uint64_t address, struct places *next)
{
	return add_table(die, add_gate(global, die, take_place(next, LAB_MMIO)),
			 address);
}

/* Ids count from @first_id, after those that @earlier such tables have. */
static void add_rows(struct table *table, const struct row *row,
		     unsigned int first_id, unsigned int earlier,
		     struct places *next)
{
	for (; row->boxes; row++)
		for (unsigned int n = 0; n < row->boxes; n++)
			add_listed(table, &row->unit,
				   first_id +
					   listed_id(earlier * row->boxes + n),
				   take_place(next, row->unit.access));
}

/* The only known address is that of the first hub of the first die. */
static void add_free_running(void)
{
	static const uint32_t offsets[] = { 0, 0x8000, 0x18000, 0x20000 };

	add_window(FREE_RUNNING_BASE, 0x28000);
	for (unsigned int n = 0; n < COUNT_OF(offsets); n++)
		add_box(&iio_free_running, 0, n,
			FREE_RUNNING_BASE + offsets[n]);
}

/*
 * A hub belongs to the first die of its function's NUMA node, as it does in
 * Linux.  The second hub's bus is on the package's last node.
 */
static void add_hubs(unsigned int first_die, struct places *next)
{
	unsigned int dies = topology.dies_per_socket;
	unsigned int bus = package_bus(first_die / dies);
	unsigned int nodes = option_number("snc", 1, UINT16_MAX);
	unsigned int last_die = first_die + (nodes - 1) * dies / nodes;

	next->function = PCI(bus, 0, 0);

	for (unsigned int hub = 0; hub < 2; hub++) {
		uint64_t function = PCI(bus + hub, 0, 2);
		struct table *table = add_domain(hub ? last_die : first_die,
						 &imh_global, 0, next);

		add_function(function, 0x09a1);
		attach_table(function, table);
		add_rows(table, imh_rows, hub * SECOND_IMH_IDS, 0, next);
	}
}

/* Chosen: each block of a package counts its ids from 0. */
void build_dmr(unsigned int die)
{
	unsigned int block = die % topology.dies_per_socket;
	uint64_t window = add_die_window(die);
	struct places next = { .memory = window };
	struct table *table;

	if (!block)
		add_hubs(die, &next);

	table = add_domain(die, &cbb_global, window + TABLE_OFFSET, &next);
	add_constant_msr(die, MSR_CBB_TABLE, table->address);
	add_rows(table, cbb_rows, 0, option_flag("package-ids") ? block : 0,
		 &next);

	if (!die)
		add_free_running();
}
