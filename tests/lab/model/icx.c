// SPDX-License-Identifier: GPL-2.0
/* Ice Lake-SP and -D.  The clock rates and memory addresses are chosen. */
#include "icx.h"

#define ICE_LAKE_D 0x6c
#define STACKS 6
#define CONTROLLERS 4
#define LINKS 3
/* Chosen: which channel of each controller is the inactive one. */
#define INACTIVE_CHANNELS (BIT(2) | BIT(4) | BIT(8) | BIT(9))

const struct constraint icx_cha_constraints[] = { { 0x11, 0x11, 0x1 },
						  { 0x36, 0x36, 0x1 },
						  {} };

const struct constraint icx_m2pcie_constraints[] = { { 0x14, 0x14, 0x3 },
						     { 0x23, 0x23, 0x3 },
						     { 0x2d, 0x2d, 0x3 },
						     {} };

const struct constraint icx_iio_constraints[] = { { 0x02, 0x03, 0x3 },
						  { 0x83, 0x83, 0x3 },
						  { 0x88, 0x88, 0xc },
						  { 0xc0, 0xc0, 0xc },
						  { 0xc5, 0xc5, 0xc },
						  { 0xd5, 0xd5, 0xc },
						  {} };

static const struct unit cha = {
	UNLISTED("cha", LAB_MSR, BASIC_EVENT | BITS(57, 32)),
	.registers = MSRS(4, 0, 1, 8, 7, { LAB_FILTER, 1, 5, 0, 8 }),
	.mode_bits = CHA_TID_ENABLE,
	.constraints = icx_cha_constraints,
	.filter_bits = BITS(9, 0),
	.filter_uses = LIST(filter_use,
			    { CHA_TID_ENABLE, CHA_TID_ENABLE, BITS(9, 0) }),
	.sources = LIST(source, TICKS(0x00, 2000)),
};

static const struct unit m2pcie = {
	UNLISTED("m2pcie", LAB_MSR, BASIC_EVENT),
	.registers = MSRS(4, 0xa40, 0xa46, 0xa41, 0xa45),
	.constraints = icx_m2pcie_constraints,
	.sources = LIST(source, TICKS(0x01, 2000)),
};

static const struct unit irp = {
	UNLISTED("irp", LAB_MSR, BASIC_EVENT),
	.registers = MSRS(2, 0xa4a, 0xa4d, 0xa4b, 0xa4f),
	.sources = LIST(source, TICKS(0x01, 1000)),
};

static const struct unit iio = {
	UNLISTED("iio", LAB_MSR, IIO_EVENT),
	.registers = MSRS(4, 0xa50, 0xa58, 0xa51, 0xa57),
	.constraints = icx_iio_constraints,
	.sources = LIST(source, TICKS(0x01, 1000)),
};

static const struct unit iio_free_running = {
	.name = "iio_free_running",
	.access = LAB_MSR,
	.width = 48,
	.registers = LIST(span, { LAB_FREE_COUNTER, 1, 0xa55, 0, 8, 0x10 }),
	.sources = LIST(source, IOCLK(0x10ff, 1000)),
};

static const struct span iio_ports[] = { { LAB_FREE_COUNTER, 8, 0, 1, 8, 0x20 },
					 {} };

const struct unit icx_m2m = {
	UNLISTED("m2m", LAB_PCI, BASIC_EVENT | BITS(39, 32)),
	.registers = DWORDS(4, 0x438, 0x468, 8, 0x440, 0x4a8),
	.sources = LIST(source, TICKS(0x00, 2000)),
};

static const struct unit upi = {
	UNLISTED("upi", LAB_PCI, WIDE_EVENT),
	.registers = DWORDS(4, 0x318, 0x350, 8, 0x320, 0x37c),
	.sources = LIST(source, STEADY(0x01, 1400)),
};

static const struct unit m3upi = {
	UNLISTED("m3upi", LAB_PCI, BASIC_EVENT),
	.registers = DWORDS(4, 0xa0, 0xd8, 4, 0xa8, 0xf8),
	.constraints = LIST(constraint, { 0x1c, 0x1f, 0x1 },
			    { 0x40, 0x40, 0x7 }, { 0x4e, 0x50, 0x7 }),
	.sources = LIST(source, TICKS(0x01, 2000)),
};

const struct unit icx_imc = {
	UNLISTED("imc", LAB_MMIO, BASIC_EVENT),
	.registers = DWORDS(4, 0, 0x40, 4, 8, 0x5c,
			    { LAB_FIXED_COUNTER, 1, 0x38, 0, 8 },
			    { LAB_FIXED_CONTROL, 1, 0x54, 0, 4 }),
	.sources = LIST(source, STEADY(0x00, 1600), STEADY(0xff, 800),
			{ LOADS, 0x0f04 }, { STORES, 0x3004 }),
};

static const struct unit imc_free_running = {
	.name = "imc_free_running",
	.access = LAB_MMIO,
	.width = 48,
	.registers = LIST(span, { LAB_FREE_COUNTER, 1, 0x22b0, 0, 8, 0x10 },
			  { LAB_FREE_COUNTER, 2, 0x2290, 8, 8, 0x20 },
			  { LAB_FREE_COUNTER, 2, 0x22a0, 8, 8, 0x30 }),
	.sources = LIST(source, DCLK(0x10ff, 1600), { LOADS, 0x20ff },
			{ STORES, 0x21ff }),
};

static uint32_t cha_base(unsigned int n)
{
	if (n < 18)
		return 0xe00 + 14 * n;
	return n < 34 ? 0xf0a + 14 * (n - 18) : 0xb60 + 14 * (n - 34);
}

static void add_io(struct box *gate)
{
	static const uint32_t offsets[] = { 0, 0x20, 0x40, 0x90, 0xb0, 0xd0 };
	static const uint32_t ports[] = { 0xaa0, 0xab0, 0xac0,
					  0xb30, 0xb40, 0xb50 };
	unsigned int die = gate->die;

	for (unsigned int n = 0; n < STACKS; n++) {
		add_gated(gate, &m2pcie, n, offsets[n]);
		add_gated(gate, &irp, n, offsets[n]);
		add_gated(gate, &iio, n, offsets[n]);
		add_registers(add_box(&iio_free_running, die, n, offsets[n]),
			      iio_ports, ports[n]);
	}
}

/* Stack id 0 is DMI.  Its bus also has telemetry, but no discovery table. */
void add_icx_root_buses(unsigned int die, unsigned int stacks)
{
	unsigned int bus = root_bus_or(die, 0, first_bus(die));
	/* On bus 0, the lab may need device 2 for itself. */
	uint64_t list = PCI(bus, bus ? 2 : 3, 0);

	add_stack_function(PCI(bus, 0, 0), die, 0);
	add_function(list, BUS_LIST_ID);
	add_function(list + PCI(0, 0, 1), TELEMETRY_ID);
	attach_telemetry(list + PCI(0, 0, 1), NULL);

	for (unsigned int id = 1; id < stacks; id++)
		if (has_root_bus(die, id))
			add_stack_function(PCI(stack_bus(die, id), 0, 0), die,
					   id);
	add_function(PCI(stack_bus(die, 1), 1, 0), ENDPOINT_ID);
}

static bool is_ice_lake_d(void)
{
	return option_flag("icx-d") ||
	       option_number("model", 0, 0xff) == ICE_LAKE_D;
}

/* Chosen: Ice Lake-D uses all three channels of a controller. */
static enum lab_fault channel_fault(unsigned int channel)
{
	bool inert = option_number("inert-channels", 1, 1);

	if (is_ice_lake_d())
		return LAB_HEALTHY;
	if (inert)
		return INACTIVE_CHANNELS & BIT(channel) ? LAB_INERT :
							  LAB_HEALTHY;
	return channel % 3 == 2 ? LAB_DEAD : LAB_HEALTHY;
}

static void add_controller(struct box *gate, unsigned int m, uint64_t base,
			   bool present)
{
	struct box *box = add_box(&imc_free_running, gate->die, m, base);

	box->fault = present ? LAB_HEALTHY : LAB_INERT;
	for (unsigned int c = 0; c < 3; c++) {
		box = add_gated(gate, &icx_imc, 3 * m + c,
				base + 0x22800 + 0x4000 * c);
		box->fault = present ? channel_fault(box->id) : LAB_INERT;
	}
}

/*
 * Chosen: a controller that the CPU lacks keeps its address, and is inert.
 * With "unset-bases" its offset reads 0, so all of those lead to one place.
 */
static void add_memory(struct box *gate)
{
	unsigned int controllers =
		option_number("controllers", CONTROLLERS, CONTROLLERS);
	bool unset = option_flag("unset-bases");
	unsigned int bus = ubox_bus(gate->die);
	uint64_t window = add_die_window(gate->die);

	add_function(PCI(bus, 0, 1), 0x3451);
	for (unsigned int m = 0; m < CONTROLLERS; m++) {
		bool present = m < controllers;
		uint64_t base = window;

		if (present || !unset)
			base += 0x100000 + 0x80000 * m;
		set_controller_base(PCI(bus, 0, 1), 0xd8 + 4 * m, base);
		if (m <= controllers || !unset)
			add_controller(gate, m, base, present);
		if (present)
			add_pci_box(gate, &icx_m2m, m, PCI(bus, 12 + m, 0),
				    0x344a);
	}
}

/* Linux resets these boxes at Skylake's offsets, where nothing is known to be. */
static void add_links(struct box *gate)
{
	unsigned int links =
		option_number("links", option_flag("icx-d") ? 0 : LINKS, LINKS);
	unsigned int bus = ubox_bus(gate->die);

	for (unsigned int n = 0; n < links; n++) {
		add_pci_box(gate, &upi, n, PCI(bus, 2 + n, 1), 0x3441);
		set_upi_peer(PCI(bus, 2 + n, 1), gate->die, n);
		tolerate_write(LAB_PCI, PCI(bus, 2 + n, 1) + 0x378);
		add_pci_box(gate, &m3upi, n, PCI(bus, 5 + n, 1), 0x3446);
		tolerate_write(LAB_PCI, PCI(bus, 5 + n, 1) + 0xf4);
	}
}

void build_icx(unsigned int die)
{
	static const struct span status[] = {
		{ LAB_BOX_STATUS, 2, 0x70e, 1, 8 }, {}
	};
	unsigned int chas = option_chas(die, 40, 40);
	struct box *gate = add_unlisted_base(die, chas);
	uint64_t fuses = PCI(ubox_bus(die) + 1, 30, 3);

	add_registers(gate, status, 0);
	add_ubox_function(PCI(ubox_bus(die), 0, 0), 0x3450, die);
	add_function(fuses, 0x345b);
	set_config(fuses + 0x9c, BIT(chas) - 1);
	set_config(fuses + 0xa0, (BIT(chas) - 1) >> 32);
	for (unsigned int n = 0; n < chas; n++)
		add_gated(gate, &cha, n, cha_base(n));

	add_io(gate);
	add_icx_root_buses(die, STACKS);
	add_memory(gate);
	add_links(gate);

	generation = ICX;
	train_links(die);
	/* Stack id 1 has the first PMU. */
	place_device(die, 0, 0);
}
