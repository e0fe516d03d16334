// SPDX-License-Identifier: GPL-2.0
/*
 * Sapphire and Emerald Rapids.  "Chosen" marks what no source gives; so are the
 * clock rates, and the numbers of boxes but for CHAs and channels.
 */
#include "listed.h"

#define MSR_CHA_COUNT 0x2ffe
#define IIO_STACKS 12
#define SMALL_SLOTS (BITS(5, 0) | BIT(8))

static const struct unit iio = {
	LISTED("iio", 1, LAB_MSR, IIO_EVENT),
	.registers = MSR_BOX(4),
	.constraints = LIST(constraint, { 0x02, 0x03, 0x3 },
			    { 0x83, 0x83, 0x3 }, { 0x88, 0x88, 0xc },
			    { 0xc0, 0xc0, 0xc }, { 0xc5, 0xc5, 0xc },
			    { 0xd5, 0xd5, 0xc }, { 0x40, 0x40, 0x1 },
			    { 0x41, 0x41, 0x1, 0xc0 }),
	.sources = LIST(source, TICKS(0x01, 1000)),
};

static const struct unit irp = {
	LISTED("irp", 2, LAB_MSR, WIDE_EVENT),
	.registers = MSR_BOX(2),
	.sources = LIST(source, TICKS(0x01, 1000)),
};

#define M2PCIE(method, box)                                                  \
	{                                                                    \
		LISTED("m2pcie", 3, method, WIDE_EVENT),                     \
			.registers = box,                                    \
			.constraints = LIST(constraint, { 0x14, 0x14, 0x3 }, \
					    { 0x23, 0x23, 0x3 },             \
					    { 0x2d, 0x2d, 0x3 }),            \
			.sources = LIST(source, TICKS(0x01, 2000)),          \
	}

static const struct unit m2pcie = M2PCIE(LAB_MSR, MSR_BOX(4));
static const struct unit pci_m2pcie =
	M2PCIE(LAB_PCI, MAPPED_BOX(4, 0x30, 8, 8));

static const struct unit pcu = {
	LISTED("pcu", 4, LAB_MSR, BASIC_EVENT),
	.registers = MSR_BOX(4),
	.constraints = LIST(constraint, { 0x06, 0x06, 0x1 }),
	.sources = LIST(source, STEADY(0x01, 1000)),
};

static const struct unit ubox = {
	LISTED("ubox", 5, LAB_MSR, BASIC_EVENT),
	.registers = MSR_BOX(2, { LAB_FIXED_CONTROL, 1, 0xe, 0, 8 },
			     { LAB_FIXED_COUNTER, 1, 0xf, 0, 8 }),
	.constraints = LIST(constraint, { 0x4c, 0x4f, 0x1 }),
	.sources = LIST(source, TICKS(0xff, 2000)),
};

static const struct unit imc = {
	LISTED("imc", 6, LAB_MMIO, BASIC_EVENT),
	.registers = CHANNEL_BOX(),
	.sources = LIST(source, STEADY(0x0001, 1200), STEADY(0x0101, 2400),
			DCLK(0xff, 2400), { LOADS, 0xcf05 },
			{ STORES, 0xf005 }),
};

static const struct unit m2m = {
	LISTED("m2m", 7, LAB_PCI, WIDE_EVENT),
	.registers = MAPPED_BOX(4, 0x30, 8, 8),
	.sources = LIST(source, TICKS(0x01, 2000)),
};

static const struct unit upi = {
	LISTED("upi", 8, LAB_PCI, WIDE_EVENT),
	.registers = MAPPED_BOX(4, 0x38, 8, 8),
	.sources = LIST(source, STEADY(0x01, 2000)),
	.misdescribed = true,
};

static const struct constraint m3upi_constraints[] = { { 0x1c, 0x1f, 0x1 },
						       { 0x40, 0x40, 0x7 },
						       { 0x4e, 0x50, 0x7 },
						       { 0x21, 0x21, 0x1 },
						       { 0x30, 0x30, 0x1 },
						       { 0x35, 0x35, 0x1 },
						       { 0x43, 0x43, 0x1 },
						       { 0x47, 0x4d, 0x1 },
						       { 0x51, 0x61, 0x1 },
						       { 0x7d, 0x7e, 0x1 },
						       {} };

/* Linux steps the controls by 8 and PCM by 4; only silicon can tell. */
#define M3UPI(step)                                                 \
	{                                                           \
		LISTED("m3upi", 9, LAB_PCI, WIDE_EVENT),            \
			.registers = MAPPED_BOX(4, 0x38, step, 8),  \
			.constraints = m3upi_constraints,           \
			.sources = LIST(source, TICKS(0x01, 2000)), \
			.misdescribed = true,                       \
	}

static const struct unit m3upi = M3UPI(8);
static const struct unit narrow_m3upi = M3UPI(4);

static const struct unit mdf = {
	LISTED("mdf", 11, LAB_MSR, WIDE_EVENT),
	.registers = MSR_BOX(4),
	.sources = LIST(source, TICKS(0x01, 2000)),
};

static const struct unit hbm = {
	LISTED("hbm", 14, LAB_MMIO, BASIC_EVENT),
	.registers = MAPPED_BOX(4, 0x40, 4, 8),
	.sources = LIST(source, STEADY(0x0001, 800), STEADY(0x0101, 1600)),
};

static const struct unit iio_free_running = {
	.name = "iio_free_running",
	.access = LAB_MSR,
	.width = 48,
	.registers = LIST(span, { LAB_FREE_COUNTER, 1, 0x340e, 0, 8, 0x10 },
			  { LAB_FREE_COUNTER, 8, 0x3800, 1, 8, 0x20 },
			  { LAB_FREE_COUNTER, 8, 0x3808, 1, 8, 0x30 }),
	.sources = LIST(source, IOCLK(0x10ff, 1000)),
};

static const struct unit imc_free_running = {
	.name = "imc_free_running",
	.access = LAB_MMIO,
	.width = 48,
	.registers = LIST(span, { LAB_FREE_COUNTER, 1, 0x22b0, 0, 8, 0x10 },
			  { LAB_FREE_COUNTER, 2, 0x2318, 8, 8, 0x20 }),
	.sources = LIST(source, DCLK(0x10ff, 2400)),
};

static void add_chas(struct table *table, bool mcc)
{
	unsigned int count = option_chas(table->die, mcc ? 32 : 56, 128);
	uint64_t fuses = PCI(ubox_bus(table->die) + 1, 30, 3);
	uint64_t present = count < 64 ? BIT(count) - 1 : ~0ULL;

	for (unsigned int n = 0; n < count; n++)
		add_listed(table, &listed_cha, n, 0x2000 + 0x10 * n);

	/* Emerald Rapids XCC leaves the count to the table. */
	settings.cha_count = option_flag("emr") && !mcc ? 0 : count;
	if (!table->die && option_number("first-chas", 0, 128))
		add_constant_msr(0, MSR_CHA_COUNT, settings.cha_count);
	else
		add_live_msr(table->die, MSR_CHA_COUNT, &settings.cha_count);

	add_function(fuses, 0x325b);
	set_config(fuses + 0x94, (mcc ? 1 : 3) << 6);
	set_config(fuses + 0x9c, present);
	set_config(fuses + 0xa0, present >> 32);
}

/* Index n has its MSRs at 0x10 * n from each unit's first. */
struct stacks {
	uint32_t slots;
	uint32_t indexes;
	uint8_t ids[IIO_STACKS]; /* in the table, by index */
};

/*
 * A Xeon 8480+.  Chosen: how indexes 0, 1, 3, 5 and 8 share out the ids 0, 1,
 * 3, 6 and 9.
 */
static const struct stacks xcc_stacks = {
	.slots = BITS(5, 0) | BITS(11, 8),
	.indexes = BITS(9, 0),
	.ids = { 1, 0, 5, 3, 7, 6, 11, 8, 9, 2 },
};

/* Chosen: which index has which id on Emerald Rapids, and MCC's ids. */
static struct stacks choose_stacks(bool mcc)
{
	bool xcc = !mcc && !option_flag("emr");
	bool moved = option_number("stack-ids",
				   !mcc || option_flag("sparse-ids"), 1);
	struct stacks stacks = xcc_stacks;

	if (mcc) {
		stacks.slots = SMALL_SLOTS;
		stacks.indexes = BITS(5, 0) | BIT(10);
	} else if (moved && !xcc) {
		stacks.slots = SMALL_SLOTS;
		stacks.indexes = BITS(3, 0) | BITS(8, 6);
	}
	if (option_flag("small"))
		stacks.indexes &= mcc ? BITS(3, 0) : BITS(2, 0);

	for (unsigned int n = 0; n < IIO_STACKS; n++)
		if (!moved || !xcc)
			stacks.ids[n] = moved ? rotated_id(stacks.indexes, n) :
						n;
	return stacks;
}

/* Chosen: the access method and the address. */
static void add_m2pcie(struct table *table, unsigned int id, unsigned int index)
{
	uint64_t function = PCI(ubox_bus(table->die), 16 + index, 0);

	if (!option_flag("pci-m2pcie")) {
		add_listed(table, &m2pcie, id, 0x3200 + 0x10 * index);
		return;
	}
	add_function(function, 0x3245);
	add_listed(table, &pci_m2pcie, id, function + 0x438);
}

/* Chosen: a stack's IRP and M2PCIe have the id of its IIO. */
static void add_io(struct table *table, const struct stacks *stacks)
{
	unsigned int m2pcies = option_boxes("m2pcies", 6, 1, IIO_STACKS);
	unsigned int last = 0;

	for (unsigned int id = option_flag("no-iio-0"); id < IIO_STACKS; id++) {
		for (unsigned int n = 0; n < IIO_STACKS; n++) {
			if (!(stacks->indexes & BIT(n)) || stacks->ids[n] != id)
				continue;
			add_listed(table, &iio, id, 0x3000 + 0x10 * n);
			add_listed(table, &irp, id, 0x3400 + 0x10 * n);
			if (m2pcies) {
				add_m2pcie(table, id, n);
				m2pcies--;
			}
			last = id;
		}
	}

	/* These go by index.  Linux takes them to answer up to the last id. */
	for (unsigned int n = 0; n <= last; n++)
		add_box(&iio_free_running, table->die, n, 0x10 * n);
}

/* Chosen: the device id. */
static void add_m2m(struct table *table, unsigned int id, uint64_t function)
{
	add_function(function, 0x324a);
	add_listed(table, &m2m, id, function + 0x438);
}

/* Linux derives a controller from a channel's id, so those are never moved. */
static void add_memory(struct table *table, uint64_t window)
{
	unsigned int channels = option_boxes("channels", 8, 4, 8);
	unsigned int bus = ubox_bus(table->die);

	add_function(PCI(bus, 0, 1), 0x3251);
	for (unsigned int n = 0; n < channels; n++) {
		uint64_t base = window + 0x280000 + 0x80000 * (n / 2);

		if (!option_flag("sparse-ids") || n % 4 != 2)
			add_listed(table, &imc, n,
				   base + 0x22800 + 0x8000 * (n % 2));
		if (n % 2)
			continue;
		set_controller_base(PCI(bus, 0, 1), 0xd8 + 4 * (n / 2), base);
		add_box(&imc_free_running, table->die, n / 2, base);
		add_m2m(table, listed_id(n / 2), PCI(bus, 12 + n / 2, 0));
	}

	/* Chosen: which functions these are, and the address of HBM. */
	for (unsigned int n = 0; n < 4 && option_flag("xeon-max"); n++)
		add_m2m(table, 14 + n, PCI(bus, 12 + n, 1));
	add_listed_row(table, &hbm, option_boxes("hbms", 4, 1, 32),
		       window + 0x100000, 0x4000);
}

/* Chosen: the addresses, and the ids of CXLDP. */
static void add_cxl(struct table *table, uint64_t window)
{
	bool captured = option_number("cxl-ids", 0, 1);
	unsigned int count = option_boxes("cxls", captured ? 6 : 2, 1, 16);

	/* The captured ids are 2, 4, 6, 8, 16 and 18. */
	for (unsigned int n = 0; n < count; n++)
		add_listed(table, &listed_cxlcm,
			   captured ? 2 * n + (n < 4 ? 2 : 8) : listed_id(n),
			   window + 0x4000 * n);
	add_listed_row(table, &listed_cxldp, count, window + 0x40000, 0x4000);
}

static void add_links(struct table *table)
{
	unsigned int links = option_boxes("links", 3, 2, 4);
	unsigned int bus = ubox_bus(table->die);

	for (unsigned int n = 0; n < links; n++) {
		add_function(PCI(bus, 1 + n, 1), 0x3241);
		set_upi_peer(PCI(bus, 1 + n, 1), table->die, n);
		add_function(PCI(bus, 5 + n, 1), 0x3246);
	}
	for (unsigned int n = 0; n < links; n++)
		add_listed(table, &upi, n, PCI(bus, 1 + n, 1) + 0x318);
	for (unsigned int n = 0; n < links; n++)
		add_listed(table,
			   option_flag("narrow-m3upi") ? &narrow_m3upi : &m3upi,
			   n, PCI(bus, 5 + n, 1) + 0xa0);
}

/* The one published listing has no type 5.  The registers answer even so. */
static void add_ubox(struct table *table)
{
	if (option_flag("ubox"))
		add_listed(table, &ubox, 0, 0x2fd0);
	else
		add_gated(table->gate, &ubox, 0, 0x2fd0)->hidden = true;
}

void build_spr(unsigned int die)
{
	struct box *gate = add_gate(&msr_global, die, 0x2ff0);
	struct table *table = add_table(die, gate, 0);
	unsigned int bus = ubox_bus(die);
	bool mcc = option_flag("mcc");
	struct stacks stacks = choose_stacks(mcc);
	uint64_t window = add_die_window(die);
	uint64_t list = add_stacks(die, stacks.slots);
	/* The index that PCM gives slot 1. */
	unsigned int device_stack = mcc || option_flag("emr") ? 1 : 2;

	claim_msrs(0x2000, 0x3fff);
	settings.bad_upi = mcc;

	add_ubox_function(PCI(bus, 0, 0), 0x3250, die);
	if (!option_flag("no-table"))
		add_table_function(tables_are_on_stacks() ?
					   list + PCI(0, 0, 1) :
					   PCI(bus, 0, 2),
				   table);

	add_chas(table, mcc);
	add_io(table, &stacks);
	add_memory(table, window);
	add_cxl(table, window);
	add_links(table);
	add_ubox(table);
	/* Chosen: these addresses. */
	add_listed(table, &pcu, 0, 0x2fc0);
	add_listed_row(table, &mdf, option_boxes("mdfs", 8, 1, 40), 0x2800,
		       0x10);

	generation = option_flag("emr") ? EMR : SPR;
	train_links(die);
	place_device(die, device_stack, 0x3000 + 0x10 * device_stack);
}
