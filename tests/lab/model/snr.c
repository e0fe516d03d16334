// SPDX-License-Identifier: GPL-2.0
/* Snow Ridge.  The clock rates and memory addresses are chosen. */
#include "icx.h"

#define CHAS 6
#define STACKS 5
#define PCIE_STACK_ID 1
#define PCIE_STACK_BOX 4

/* No status register is known, but for the IIO's. */
#define PLAIN_MSRS(counters, box_control, control, counter, ...) \
	LIST(span, { LAB_BOX_CONTROL, 1, box_control, 0, 8 },    \
	     { LAB_CONTROL, counters, control, 1, 8 },           \
	     { LAB_COUNTER, counters, counter, 1, 8 }, ##__VA_ARGS__)

static const struct unit ubox = {
	UNLISTED("ubox", LAB_MSR, BASIC_EVENT),
	.registers = LIST(span, { LAB_CONTROL, 2, 0x1f91, 1, 8 },
			  { LAB_FIXED_CONTROL, 1, 0x1f93, 0, 8 },
			  { LAB_FIXED_COUNTER, 1, 0x1f94, 0, 8 },
			  { LAB_COUNTER, 2, 0x1f98, 1, 8 }),
	.sources = LIST(source, TICKS(0xff, 2000)),
};

static const struct unit pcu = {
	UNLISTED("pcu", LAB_MSR, BASIC_EVENT),
	.registers = PLAIN_MSRS(4, 0x1ef0, 0x1ef1, 0x1ef8,
				{ LAB_FILTER, 1, 0x1efc, 0, 8 }),
	.filter_bits = BITS(31, 0),
	.filter_uses = band_filter_uses,
	.sources = LIST(source, STEADY(0x00, 1000)),
};

static const struct unit cha = {
	UNLISTED("cha", LAB_MSR, BASIC_EVENT | BITS(57, 32)),
	.registers = PLAIN_MSRS(4, 0x1c00, 0x1c01, 0x1c08,
				{ LAB_FILTER, 1, 0x1c05, 0, 8 }),
	.mode_bits = CHA_TID_ENABLE,
	.constraints = icx_cha_constraints,
	.filter_bits = BITS(9, 0),
	.filter_uses = LIST(filter_use,
			    { CHA_TID_ENABLE, CHA_TID_ENABLE, BITS(9, 0) }),
	.sources = LIST(source, TICKS(0x00, 2000)),
};

static const struct unit iio = {
	UNLISTED("iio", LAB_MSR, IIO_EVENT),
	.registers = MSRS(4, 0x1e00, 0x1e08, 0x1e01, 0x1e07),
	.constraints = icx_iio_constraints,
	.sources = LIST(source, TICKS(0x01, 1000)),
};

static const struct unit m2pcie = {
	UNLISTED("m2pcie", LAB_MSR, BASIC_EVENT),
	.registers = PLAIN_MSRS(4, 0x1e50, 0x1e58, 0x1e51),
	.constraints = icx_m2pcie_constraints,
	.sources = LIST(source, TICKS(0x01, 2000)),
};

static const struct unit irp = {
	UNLISTED("irp", LAB_MSR, BASIC_EVENT),
	.registers = PLAIN_MSRS(2, 0x1ea0, 0x1ea8, 0x1ea1),
	.sources = LIST(source, TICKS(0x01, 1000)),
};

static const struct unit iio_free_running = {
	.name = "iio_free_running",
	.access = LAB_MSR,
	.width = 48,
	.registers = LIST(span, { LAB_FREE_COUNTER, 1, 0x1eac, 0, 8, 0x10 },
			  { LAB_FREE_COUNTER, 8, 0x1f00, 1, 8, 0x20 }),
	.sources = LIST(source, IOCLK(0x10ff, 1000)),
};

/* On silicon this function is a root port, and has that port's driver. */
static const struct unit pcie3 = {
	UNLISTED("pcie3", LAB_PCI, BASIC_EVENT | BITS(46, 32)),
	.registers = LIST(span, { LAB_BOX_CONTROL, 1, 0x4e0, 0, 4 },
			  { LAB_CONTROL, 4, 0x508, 8, 8 },
			  { LAB_COUNTER, 4, 0x4e8, 8, 8 }),
};

static const struct unit imc_free_running = {
	.name = "imc_free_running",
	.access = LAB_MMIO,
	.width = 48,
	.registers = LIST(span, { LAB_FREE_COUNTER, 1, 0x22b0, 0, 8, 0x10 },
			  { LAB_FREE_COUNTER, 2, 0x2290, 8, 8, 0x20 }),
	.sources = LIST(source, DCLK(0x10ff, 1600), { LOADS, 0x20ff },
			{ STORES, 0x21ff }),
};

static void add_functions(unsigned int die)
{
	uint64_t m2m = PCI(ubox_bus(die), 12, 0);
	uint64_t port = PCI(stack_bus(die, PCIE_STACK_ID), 4, 0);

	/* Chosen: the UBOX has Ice Lake's slot. */
	add_ubox_function(PCI(ubox_bus(die), 0, 0), 0x3460, die);
	add_icx_root_buses(die, STACKS);
	add_function(m2m, 0x344a);
	add_box(&icx_m2m, die, 0, m2m);
	add_function(port, 0x334a);
	add_box(&pcie3, die, 0, port);
}

/* Linux resets the controller's first dword, which is no box control. */
static void add_memory(unsigned int die)
{
	uint64_t function = PCI(ubox_bus(die), 0, 1);
	uint64_t base = add_die_window(die) + 0x100000;

	add_function(function, 0x3451);
	set_controller_base(function, 0xd8, base);
	tolerate_write(LAB_MMIO, base);
	add_box(&imc_free_running, die, 0, base);
	for (unsigned int n = 0; n < 2; n++)
		add_box(&icx_imc, die, n, base + 0x22800 + 0x4000 * n);
}

void build_snr(unsigned int die)
{
	unsigned int chas = option_number("chas", CHAS, CHAS);

	claim_msrs(0x1c00, 0x1fff);
	add_box(&ubox, die, 0, 0);
	add_box(&pcu, die, 0, 0);
	for (unsigned int n = 0; n < CHAS; n++) {
		struct box *box = add_box(&cha, die, n, 0x10 * n);

		if (n >= chas)
			make_absent(box);
	}
	for (unsigned int n = 0; n < STACKS; n++) {
		add_box(&iio, die, n, 0x10 * n);
		add_box(&m2pcie, die, n, 0x10 * n);
		add_box(&irp, die, n, 0x10 * n);
		add_box(&iio_free_running, die, n, 0x10 * n);
	}
	add_functions(die);
	add_memory(die);

	generation = SNR;
	place_device(die, PCIE_STACK_BOX, 0x10 * PCIE_STACK_BOX);
}
