// SPDX-License-Identifier: GPL-2.0
/* Skylake-SP, Cascade Lake and Cooper Lake.  The clock rates are chosen. */
#include "unlisted.h"

#define MSR_STACK_BUSES 0x300
#define STACKS 6
#define ROOT_BUSES 4

#define THREAD_FILTER BITS(8, 0)
#define LINK_FILTER BITS(12, 9)
#define STATE_FILTER BITS(26, 17)
#define OPCODE_FILTER \
	(BITS(33, 32) | BITS(37, 35) | BITS(60, 41) | BITS(63, 62))

static const struct filter_use cha_filter_uses[] = {
	{ CHA_TID_ENABLE, CHA_TID_ENABLE, THREAD_FILTER },
	{ 0xff, 0x38, THREAD_FILTER | LINK_FILTER },
	{ 0xff, 0x3b, THREAD_FILTER | LINK_FILTER },
	{ 0xffff, 0x0334, STATE_FILTER },
	{ 0xffff, 0x0534, STATE_FILTER },
	{ 0xffff, 0x0934, STATE_FILTER },
	{ 0xffff, 0x1134, STATE_FILTER },
	{ 0xffff, 0x3134, STATE_FILTER },
	{ 0xffff, 0x9134, STATE_FILTER },
	{ 0xff, 0x35, OPCODE_FILTER },
	{ 0xff, 0x36, OPCODE_FILTER },
	{}
};

static const struct unit cha = {
	UNLISTED("cha", LAB_MSR, BASIC_EVENT),
	.registers = MSRS(4, 0xe00, 0xe01, 0xe08, 0xe07,
			  { LAB_FILTER, 2, 0xe05, 1, 8 }),
	.mode_bits = CHA_TID_ENABLE,
	.constraints = LIST(constraint, { 0x11, 0x11, 0x1 },
			    { 0x36, 0x36, 0x1 }, { 0x3b, 0x3b, 0x1 }),
	.filter_bits = THREAD_FILTER | LINK_FILTER | STATE_FILTER |
		       OPCODE_FILTER,
	.filter_uses = cha_filter_uses,
	.sources = LIST(source, TICKS(0x00, 2000)),
};

static const struct unit iio = {
	UNLISTED("iio", LAB_MSR, BASIC_EVENT | BITS(46, 32)),
	.registers = MSRS(4, 0xa40, 0xa48, 0xa41, 0xa47),
	.constraints = LIST(constraint, { 0x83, 0x83, 0x3 },
			    { 0x88, 0x88, 0xc }, { 0x95, 0x95, 0xc },
			    { 0xc0, 0xc0, 0xc }, { 0xc5, 0xc5, 0xc },
			    { 0xd4, 0xd5, 0xc }),
	.sources = LIST(source, TICKS(0x01, 1000)),
};

static const struct unit irp = {
	UNLISTED("irp", LAB_MSR, BASIC_EVENT),
	.registers = MSRS(2, 0xa58, 0xa5b, 0xa59, 0xa5f),
	.sources = LIST(source, TICKS(0x01, 1000)),
};

static const struct unit iio_free_running = {
	.name = "iio_free_running",
	.access = LAB_MSR,
	.width = 36,
	.registers = LIST(span, { LAB_FREE_COUNTER, 1, 0xa45, 0, 8, 0x10 }),
	.sources = LIST(source, IOCLK(0x10ff, 1000)),
};

static const struct span iio_ports[] = {
	{ LAB_FREE_COUNTER, 8, 0xb00, 1, 8, 0x20 },
	{ LAB_FREE_COUNTER, 8, 0xb08, 1, 8, 0x30 },
	{}
};

static const struct unit imc = {
	UNLISTED("imc", LAB_PCI, BASIC_EVENT),
	.registers = DWORDS(4, 0xf4, 0xd8, 4, 0xa0, 0xf8,
			    { LAB_FIXED_CONTROL, 1, 0xf0, 0, 4 },
			    { LAB_FIXED_COUNTER, 1, 0xd0, 0, 8 }),
	.sources = LIST(source, STEADY(0x00, 1333), STEADY(0xff, 1333),
			{ LOADS, 0x0304 }, { STORES, 0x0c04 }),
};

static const struct unit m2m = {
	UNLISTED("m2m", LAB_PCI, BASIC_EVENT),
	.registers = DWORDS(4, 0x258, 0x228, 8, 0x200, 0x260),
	.sources = LIST(source, TICKS(0x00, 2000)),
};

static const struct unit upi = {
	UNLISTED("upi", LAB_PCI, BASIC_EVENT | BITS(43, 32) | BITS(55, 45)),
	.registers = DWORDS(4, 0x378, 0x350, 8, 0x318, 0x37c),
	.sources = LIST(source, STEADY(0x01, 1300)),
};

/* Chosen: the status register. */
static const struct unit m2pcie = {
	UNLISTED("m2pcie", LAB_PCI, BASIC_EVENT),
	.registers = DWORDS(4, 0xf4, 0xd8, 4, 0xa0, 0xf8),
	.constraints = LIST(constraint, { 0x23, 0x23, 0x3 }),
};

static const struct unit m3upi = {
	UNLISTED("m3upi", LAB_PCI, BASIC_EVENT),
	.registers = DWORDS(3, 0xf4, 0xd8, 4, 0xa0, 0xf8),
	.constraints = LIST(constraint, { 0x1c, 0x1e, 0x1 },
			    { 0x3c, 0x3c, 0x1 }, { 0x8e, 0x8e, 0x1 }),
	.sources = LIST(source, TICKS(0x01, 2000)),
};

static const struct place {
	const struct unit *unit;
	unsigned int id;
	unsigned int root; /* which of the die's root buses */
	unsigned int device;
	unsigned int function;
	uint16_t device_id;
} places[] = {
	{ &imc, 0, 2, 10, 2, 0x2042 },	 { &imc, 1, 2, 10, 6, 0x2046 },
	{ &imc, 2, 2, 11, 2, 0x204a },	 { &imc, 3, 2, 12, 2, 0x2042 },
	{ &imc, 4, 2, 12, 6, 0x2046 },	 { &imc, 5, 2, 13, 2, 0x204a },
	{ &m2m, 0, 2, 8, 0, 0x2066 },	 { &m2m, 1, 2, 9, 0, 0x2066 },
	{ &m3upi, 0, 3, 18, 1, 0x204d }, { &m3upi, 1, 3, 18, 2, 0x204e },
};

/* 0x00, 0x17, 0x3a and 0x5d on the first of two dies, as on real boards. */
static unsigned int root_bus(unsigned int die, unsigned int root)
{
	static const unsigned int offsets[] = { 0x00, 0x17, 0x3a, 0x5d };

	return root_bus_or(die, root,
			   first_bus(die) + offsets[root] * 2 / die_count);
}

/* Stacks 4 and 5 have no root bus. */
static void add_io(struct box *gate)
{
	unsigned int die = gate->die;
	uint64_t list = PCI(root_bus(die, 0), 8, 2), buses = BIT(63);

	add_function(list, 0x2016);
	for (unsigned int n = 0; n < ROOT_BUSES; n++) {
		buses |= (uint64_t)root_bus(die, n) << 8 * n;
		set_config_byte(list + 0xcc + n, root_bus(die, n));
	}
	add_constant_msr(die, MSR_STACK_BUSES, buses);
	add_function(PCI(root_bus(die, 1), 1, 0), ENDPOINT_ID);

	for (unsigned int n = 0; n < STACKS; n++) {
		add_gated(gate, &iio, n, 0x20 * n);
		add_gated(gate, &irp, n, 0x20 * n);
		add_registers(add_box(&iio_free_running, die, n, 0x20 * n),
			      iio_ports, 0x10 * n);
	}
}

/*
 * Cooper Lake has a second link on each device.  The third M3UPI comes with the
 * third link, but a part with no link still has the first two.
 */
static void add_links(struct box *gate)
{
	unsigned int most = option_flag("cpx") ? 6 : 3;
	unsigned int links = option_number("links", most, most);
	unsigned int bus = root_bus(gate->die, 3);

	for (unsigned int n = 0; n < links; n++) {
		uint64_t function = PCI(bus, 14 + n % 3, n / 3 * 4);

		add_pci_box(gate, &upi, n, function, 0x2058);
		set_upi_peer(function, gate->die, n);
	}
	if (links > 2)
		add_pci_box(gate, &m3upi, 2, PCI(bus, 18, 5), 0x204d);
}

/*
 * Boards show none of these, all, or all but box 2.  Linux looks for box 3 at
 * 21.5, where no capture has it.
 */
static void add_m2pcies(struct box *gate)
{
	unsigned int count = option_number("m2pcies", 4, 4);
	unsigned int bus = root_bus(gate->die, 3);
	bool captured = option_number("captured-slots", 1, 1);
	const struct {
		unsigned int id;
		uint64_t function;
	} slots[] = {
		{ 0, PCI(bus, 21, 1) },
		{ 1, PCI(bus, 22, 1) },
		{ 3, PCI(bus, captured ? 22 : 21, 5) },
		{ 2, PCI(bus, 23, 1) },
	};

	for (unsigned int n = 0; n < count; n++)
		add_pci_box(gate, &m2pcie, slots[n].id, slots[n].function,
			    0x2088);
}

void build_skx(unsigned int die)
{
	static const struct span status[] = {
		{ LAB_BOX_STATUS, 1, 0x701, 0, 8 }, {}
	};
	unsigned int chas = option_chas(die, 28, 28);
	struct box *gate = add_unlisted_base(die, chas);
	uint64_t fuses = PCI(root_bus(die, 1), 30, 3);

	add_registers(gate, status, 0);
	add_ubox_function(PCI(root_bus(die, 0), 8, 0), 0x2014, die);
	add_function(fuses, 0x2083);
	set_config(fuses + 0x9c, BIT(chas) - 1);
	for (unsigned int n = 0; n < chas; n++)
		add_gated(gate, &cha, n, 0x10 * n);

	add_io(gate);
	for (const struct place *p = places; p < places + COUNT_OF(places); p++)
		add_pci_box(gate, p->unit, p->id,
			    PCI(root_bus(die, p->root), p->device, p->function),
			    p->device_id);
	add_m2pcies(gate);
	add_links(gate);

	generation = SKX;
	if (option_flag("cpx") || option_number("stepping", 4, 15) > 4)
		generation = CLX;
	train_links(die);
	place_device(die, 1, 0x20);
}
