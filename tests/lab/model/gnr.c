// SPDX-License-Identifier: GPL-2.0
/*
 * Granite Rapids and -D, Sierra Forest, Grand Ridge and Clearwater Forest.
 * "Chosen" marks what no source gives; so are the clock rates, the device ids
 * of UPI, B2UPI and B2CMI, and the split into tables.
 */
#include "listed.h"

#define MSR_CHA_COUNT 0x3fed
/* Chosen: one global control for each table. */
#define MSR_GLOBAL_CONTROLS 0x3fd0

/* The MSR indexes of the stacks that have a slot. */
#define SLOT_INDEXES (BITS(9, 0) | BITS(12, 11) | BIT(14))

/* Two compute dies and one I/O die. */
enum {
	FIRST_COMPUTE,
	SECOND_COMPUTE,
	IO,
	TABLES
};

static const struct variant {
	const char *option;
	unsigned int chas;
	unsigned int channels;
	unsigned int stacks;
	uint32_t slots;
	unsigned int links;
	uint32_t ubox;
	bool cxl; /* and B2HOT and MDF */
	bool stalled_ubox;
	enum generation generation;
} variants[] = {
#define SLOTS                                                          \
	(BITS(5, 0) | BIT(8) | BIT(12) | BIT(16) | BIT(20) | BIT(26) | \
	 BITS(29, 28))
	{ "gnr", 120, 12, 16, SLOTS, 6, 0x3ff0, true, false, GNR },
	{ "gnr-d", 40, 8, 16, SLOTS, 0, 0x3ff0, true, false, GNR },
	{ "srf", 36, 8, 16, SLOTS, 4, 0x3ff0, true, true, SRF },
	{ "cwf", 72, 12, 16, SLOTS, 6, 0x3ff0, true, true, SRF },
	{ "grr", 6, 2, 3, BITS(2, 0), 0, 0x3f50, false, false, SRF },
};

static const struct unit iio = {
	LISTED("iio", 1, LAB_MSR, IIO_EVENT),
	.registers = MSR_BOX(4),
	.constraints = LIST(constraint, { 0x02, 0x03, 0x3 },
			    { 0x83, 0x84, 0x3 }, { 0x88, 0x88, 0xc },
			    { 0xc0, 0xc1, 0xc }, { 0xc5, 0xc5, 0xc },
			    { 0xd5, 0xd5, 0xc }),
	.sources = LIST(source, TICKS(0x01, 1000)),
};

static const struct unit irp = {
	LISTED("irp", 2, LAB_MSR, WIDE_EVENT),
	.registers = MSR_BOX(4),
	.sources = LIST(source, TICKS(0x01, 1000)),
};

static const struct unit pcu = {
	LISTED("pcu", 4, LAB_MSR, BASIC_EVENT),
	.registers = MSR_BOX(4),
	.sources = LIST(source, STEADY(0x01, 1000)),
};

#define UBOX(fixed_counter, stalled)                                      \
	{                                                                 \
		LISTED("ubox", 5, LAB_MSR, BASIC_EVENT),                  \
			.registers = MSR_BOX(                             \
				2, { LAB_FIXED_CONTROL, 1, 0xe, 0, 8 },   \
				{ LAB_FIXED_COUNTER, 1, fixed_counter, 0, \
				  8 }),                                   \
			.sources = LIST(source, TICKS(0xff, 2000)),       \
			.needs_global_write = stalled,                    \
	}

static const struct unit ubox = UBOX(0xd, false);
static const struct unit stalled_ubox = UBOX(0xd, true);
static const struct unit grr_ubox = UBOX(0xf, false);

/* Events 5 and 6 are the channel's two schedulers. */
static const struct unit imc = {
	LISTED("imc", 6, LAB_MMIO, BASIC_EVENT),
	.registers = CHANNEL_BOX(),
	.sources = LIST(source, STEADY(0x0001, 800), STEADY(0x0101, 1600),
			DCLK(0xff, 1600), { LOADS, 0xcf05 }, { STORES, 0xf005 },
			{ LOADS, 0xcf06, .channel = 1 },
			{ STORES, 0xf006, .channel = 1 }),
};

static const struct unit upi = {
	LISTED("upi", 8, LAB_PCI, WIDE_EVENT),
	.registers = MAPPED_BOX(4, 0x38, 8, 8),
	.sources = LIST(source, STEADY(0x01, 2500)),
};

/* Chosen: the access method. */
static const struct unit b2hot = {
	LISTED("b2hot", 15, LAB_MSR, BASIC_EVENT),
	.registers = MSR_BOX(4),
	.sources = LIST(source, TICKS(0x0101, 2000)),
};

static const struct unit mapped_b2hot = {
	LISTED("b2hot", 15, LAB_MMIO, BASIC_EVENT),
	.registers = MAPPED_BOX(4, 0x30, 4, 8),
	.sources = LIST(source, TICKS(0x0101, 2000)),
};

static const struct unit b2cmi = {
	LISTED("b2cmi", 16, LAB_PCI, WIDE_EVENT),
	.registers = MAPPED_BOX(4, 0x30, 8, 8),
	.sources = LIST(source, TICKS(0x01, 2000)),
};

/* Chosen: the offsets. */
static const struct unit b2cxl = {
	LISTED("b2cxl", 17, LAB_MMIO, WIDE_EVENT),
	.registers = MAPPED_BOX(4, 0x30, 8, 8),
	.sources = LIST(source, TICKS(0x01, 2000)),
};

static const struct unit b2upi = {
	LISTED("b2upi", 18, LAB_PCI, WIDE_EVENT),
	.registers = MAPPED_BOX(4, 0x28, 8, 8),
	.sources = LIST(source, TICKS(0x01, 2000)),
};

static const struct unit mdf_sbo = {
	LISTED("mdf_sbo", 20, LAB_MSR, BASIC_EVENT),
	.registers = MSR_BOX(4),
	.sources = LIST(source, TICKS(0x01, 2000)),
};

static const struct unit pciex16 = {
	LISTED("pciex16", 21, LAB_PCI, WIDE_EVENT),
	.registers = MAPPED_BOX(4, 0x10, 8, 0x30),
};

static const struct unit pciex8 = {
	LISTED("pciex8", 22, LAB_PCI, WIDE_EVENT),
	.registers = MAPPED_BOX(4, 0x10, 8, 0x30),
};

static const struct unit iio_free_running = {
	.name = "iio_free_running",
	.access = LAB_MSR,
	.width = 48,
	.registers = LIST(span, { LAB_FREE_COUNTER, 1, 0x290e, 0, 8, 0x10 }),
	.sources = LIST(source, IOCLK(0x10ff, 1000)),
};

static const struct span iio_bandwidth[] = {
	{ LAB_FREE_COUNTER, 8, 0x360e, 0x10, 8, 0x20 },
	{ LAB_FREE_COUNTER, 8, 0x2e0e, 0x10, 8, 0x30 },
	{}
};

static const struct variant *chosen_variant(void)
{
	for (size_t i = 1; i < COUNT_OF(variants); i++)
		if (option_flag(variants[i].option))
			return &variants[i];
	return &variants[0];
}

static uint32_t first_channel_offset(void)
{
	if (!option_flag("gnr-d"))
		return 0x24e800;
	return option_number("stepping", 1, 15) ? 0x208800 : 0x104800;
}

static void add_compute(struct table **tables, const struct variant *variant,
			uint64_t window)
{
	unsigned int chas = option_chas(tables[IO]->die, variant->chas, 126);
	unsigned int channels =
		option_boxes("channels", variant->channels, 4, 12);
	unsigned int die = tables[IO]->die, bus = ubox_bus(die);
	uint64_t base = window + 0x200000;

	add_constant_msr(die, MSR_CHA_COUNT, chas);
	for (unsigned int n = 0; n < chas; n++)
		add_listed(tables[2 * n / chas], &listed_cha, n,
			   0x2000 + 0x10 * n);

	add_function(PCI(bus, 0, 1), 0x3251);
	set_controller_base(PCI(bus, 0, 1), 0xd4, base);
	for (unsigned int n = 0; n < channels; n++) {
		struct table *table = tables[2 * n / channels];
		uint64_t function = PCI(bus, 5 + n / 7, 1 + n % 7);

		add_listed(table, &imc, listed_id(n),
			   base + first_channel_offset() + 0x4000 * n);
		add_function(function, 0x324a);
		add_listed(table, &b2cmi, listed_id(n), function + 0x438);
	}
}

/* Chosen: a stack's id is the index of its MSRs, and IRP has the id of IIO. */
static void add_stack_units(struct table *table, const struct variant *variant)
{
	unsigned int stacks = option_boxes("stacks", variant->stacks, 3, 16);
	bool moved = option_number("stack-ids", option_flag("sparse-ids"), 1);
	uint32_t indexes = (BIT(stacks) - 1) & (moved ? SLOT_INDEXES : ~0U);

	for (unsigned int n = 0; indexes >> n; n++) {
		unsigned int id = moved ? rotated_id(indexes, n) : n;

		add_registers(add_box(&iio_free_running, table->die, n,
				      0x10 * n),
			      iio_bandwidth, 0x80 * n);
		if (!(indexes & BIT(n)) || (option_flag("no-iio-0") && !id))
			continue;
		add_listed(table, &iio, id, 0x2900 + 0x10 * n);
		add_listed(table, &irp, id, 0x2a00 + 0x10 * n);
	}
}

/* Chosen: where they are. */
static void add_root_ports(struct table *table)
{
	static const unsigned int wide_ports[] = { 1, 2, 3, 8 };
	unsigned int bus = stack_bus(table->die, 1);

	for (unsigned int i = 0; i < COUNT_OF(wide_ports); i++) {
		add_function(PCI(bus, 2 + i, 0), 0x0db0 + i);
		add_listed(table, &pciex16, wide_ports[i],
			   PCI(bus, 2 + i, 0) + 0x620);
	}
	add_function(PCI(bus, 6, 0), 0x0db6);
	add_listed(table, &pciex8, 0, PCI(bus, 6, 0) + 0x620);
}

static void add_links(struct table *table, const struct variant *variant)
{
	unsigned int links = option_boxes("links", variant->links, 2, 6);
	unsigned int bus = ubox_bus(table->die);

	for (unsigned int n = 0; n < links; n++) {
		add_function(PCI(bus, 16 + n, 1), 0x3241);
		add_listed(table, &upi, listed_id(n),
			   PCI(bus, 16 + n, 1) + 0x318);
		add_function(PCI(bus, 24 + n, 0), 0x3246);
		add_listed(table, &b2upi, listed_id(n),
			   PCI(bus, 24 + n, 0) + 0x408);
	}
}

/* Chosen: these addresses, and the numbers of boxes. */
static void add_fabric(struct table *table, uint64_t window)
{
	unsigned int cxls = option_boxes("cxls", 2, 1, 16);
	unsigned int b2hots = option_boxes("b2hots", 4, 1, 20);

	add_listed_row(table, &listed_cxlcm, cxls, window, 0x4000);
	add_listed_row(table, &listed_cxldp, cxls, window + 0x40000, 0x4000);
	add_listed_row(table, &b2cxl, cxls, window + 0x80000, 0x4000);
	if (option_flag("mapped-b2hot"))
		add_listed_row(table, &mapped_b2hot, b2hots, window + 0x100000,
			       0x4000);
	else
		add_listed_row(table, &b2hot, b2hots, 0x2b00, 0x10);
	add_listed_row(table, &mdf_sbo, option_boxes("mdfs", 8, 1, 80), 0x3800,
		       0x10);
}

static const struct unit *ubox_of(const struct variant *variant)
{
	if (option_flag("grr"))
		return &grr_ubox;
	return variant->stalled_ubox ? &stalled_ubox : &ubox;
}

/* With sub-NUMA clusters, the second table is on another node. */
static uint64_t table_function(unsigned int die, unsigned int nth,
			       uint64_t list)
{
	if (nth != SECOND_COMPUTE && tables_are_on_stacks())
		return list + PCI(0, 0, 1 + nth);
	return PCI(ubox_bus(die) + (nth == SECOND_COMPUTE), 0, 2 + nth);
}

static void add_tables(struct table **tables, unsigned int die, uint64_t list)
{
	bool one_table = option_flag("one-table");
	bool one_global = option_flag("one-global");
	struct box *gate = NULL;

	for (unsigned int i = 0; i < TABLES; i++) {
		if (i && one_table) {
			tables[i] = tables[0];
			continue;
		}
		if (!i || !one_global)
			gate = add_gate(&msr_global, die,
					MSR_GLOBAL_CONTROLS + 4 * i);
		tables[i] = add_table(die, gate, 0);
		add_table_function(table_function(die, i, list), tables[i]);
	}
}

void build_gnr(unsigned int die)
{
	const struct variant *variant = chosen_variant();
	uint64_t window = add_die_window(die);
	/* The index that PCM gives slot 1.  Chosen: that on Granite Rapids-D. */
	unsigned int device_stack = option_flag("grr") ? 1 : 2;
	struct table *tables[TABLES];

	claim_msrs(0x2000, 0x3fff);
	add_tables(tables, die, add_stacks(die, variant->slots));
	add_compute(tables, variant, window);
	add_stack_units(tables[IO], variant);
	add_root_ports(tables[IO]);
	add_links(tables[IO], variant);
	if (variant->cxl)
		add_fabric(tables[IO], window);
	add_listed(tables[IO], ubox_of(variant), 0, variant->ubox);
	/* Chosen: one PCU for each table, and their address. */
	for (unsigned int i = 0; i < TABLES; i++)
		add_listed(tables[i], &pcu, listed_id(i), 0x3f00 + 0x10 * i);

	generation = variant->generation;
	train_links(die);
	place_device(die, device_stack, 0x2900 + 0x10 * device_stack);
}
