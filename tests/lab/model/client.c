// SPDX-License-Identifier: GPL-2.0
/*
 * The clients from Sandy Bridge to Alder Lake.  The clock rates are chosen.
 */
#include "client.h"

/* Chosen: the address.  With "high-mchbar" it needs both of its dwords. */
#define LOW_MCHBAR 0xfedc0000
#define HIGH_MCHBAR 0x3ffedc0000

#define TIGER_LAKE_L 0x8c
#define ROCKET_LAKE 0xa7

#define CLIENT_EVENT (BITS(15, 0) | BIT(18) | BITS(28, 23))

#define MSR_UNIT(unit_name, events, control, counter)              \
	.name = unit_name, .access = LAB_MSR, .width = 44,         \
	.event_bits = events, .enable_bit = BIT(22),               \
	.registers = LIST(span, { LAB_CONTROL, 2, control, 1, 8 }, \
			  { LAB_COUNTER, 2, counter, 1, 8 })

static const struct span clock_registers[] = {
	{ LAB_FIXED_CONTROL, 1, 0, 0, 8 },
	{ LAB_FIXED_COUNTER, 1, 1, 0, 8 },
	{}
};

static const struct source clock_source[] = { TICKS(0xff, 3000), {} };

#define EARLY_GLOBAL(reset_value)                                           \
	{                                                                   \
		.name = "global", .access = LAB_MSR, .lost_in_c7 = true,    \
		.registers = LIST(span, { LAB_GLOBAL_CONTROL, 1, 0, 0, 8 }, \
				  { LAB_BOX_STATUS, 1, 1, 0, 8 }),          \
		.switches = &(const struct switches){                       \
			.enable = BIT(29),                                  \
			.inert = BITS(4, 0) | BITS(31, 30),                 \
			.at_reset = reset_value,                            \
		},                                                          \
	}

static const struct unit closed_global = EARLY_GLOBAL(0);
static const struct unit open_global = EARLY_GLOBAL(BIT(29));

static const struct unit adl_global = {
	.name = "global",
	.access = LAB_MSR,
	.registers = LIST(span, { LAB_GLOBAL_CONTROL, 1, 0, 0, 8 }),
	.switches = &(const struct switches){ .enable = BIT(29) },
	.lost_in_c7 = true,
};

/* The clock counter belongs to box 0. */
static const struct unit skl_cbox = {
	MSR_UNIT("cbox", CLIENT_EVENT, 0, 6),
	.sources = clock_source,
};

static const struct unit tgl_cbox = { MSR_UNIT("cbox", CLIENT_EVENT, 0, 2) };

static const struct unit adl_cbox = {
	MSR_UNIT("cbox", CLIENT_EVENT | BIT(29), 0, 2),
};

static const struct unit skl_arb = {
	MSR_UNIT("arb", CLIENT_EVENT, 2, 0),
	.constraints =
		LIST(constraint, { 0x80, 0x80, 0x1 }, { 0x83, 0x83, 0x1 }),
};

static const struct constraint later_arb_constraints[] = { { 0x80, 0x80, 0x1 },
							   { 0x83, 0x83, 0x1 },
							   { 0x85, 0x85, 0x1 },
							   {} };

static const struct unit tgl_arb = {
	MSR_UNIT("arb", CLIENT_EVENT, 2, 0),
	.constraints = later_arb_constraints,
};

/* Linux and Intel's list know only what was the second counter. */
static const struct unit icl_arb = {
	.name = "arb",
	.access = LAB_MSR,
	.width = 44,
	.event_bits = CLIENT_EVENT,
	.enable_bit = BIT(22),
	.registers = LIST(span, { LAB_CONTROL, 1, 3, 0, 8 },
			  { LAB_COUNTER, 1, 1, 0, 8 }),
};

static const struct unit adl_arb = {
	MSR_UNIT("arb", CLIENT_EVENT, 0, 2),
	.constraints = later_arb_constraints,
};

static const struct unit uncore_clock = {
	.name = "clock",
	.access = LAB_MSR,
	.width = 48,
	.registers = clock_registers,
	.sources = clock_source,
};

static const struct unit skl_imc = {
	.name = "imc",
	.access = LAB_MMIO,
	.width = 32,
	.plain_codes = true,
	.registers = LIST(span, { LAB_FREE_COUNTER, 2, 0x5050, 4, 4, 1 },
			  { LAB_FREE_COUNTER, 3, 0x5040, 4, 4, 3 }),
	.sources = LIST(source, { LOADS, 1 }, { STORES, 2 },
			{ LOADS, 4, .copy = true },
			{ STORES, 4, .copy = true }),
};

static const struct unit imc_free_running = FREE_RUNNING_IMC(LINES);

const struct switches adl_imc_switches = {
	.freeze = BIT(0),
	.reset_controls = BIT(1),
	.reset_counters = BIT(2),
};

static const struct unit adl_imc_global = {
	.name = "global",
	.access = LAB_MMIO,
	.registers = LIST(span, { LAB_GLOBAL_CONTROL, 1, 0xd9c0, 0, 4 }),
	.switches = &adl_imc_switches,
};

static const struct unit adl_imc = {
	ADL_IMC,
	.sources = LIST(source, TICKS(0x01, 1200), { LOADS, 0x22 },
			{ STORES, 0x23 }),
};

uint64_t add_host_bridge(uint16_t device_id)
{
	uint64_t mchbar = option_flag("high-mchbar") ? HIGH_MCHBAR : LOW_MCHBAR;

	if (die_count != 1)
		fatal("a client has one die");

	add_function(PCI(0, 0, 0), option_number("bridge", device_id, 0xfffe));
	set_config(MODEL_MCHBAR, mchbar | !option_flag("no-mchbar"));
	set_config(MODEL_MCHBAR + 4, mchbar >> 32);
	add_window(mchbar, 2 * CONTROLLER_BYTES);
	return mchbar;
}

/* The global control of controller 1 acts on both. */
void add_adl_controllers(const struct unit *unit, uint64_t mchbar)
{
	struct box *gate;

	add_gate(&adl_imc_global, 0, mchbar);
	gate = add_gate(&adl_imc_global, 0, mchbar + CONTROLLER_BYTES);
	for (unsigned int n = 0; n < 2; n++)
		add_gated(gate, unit, n, mchbar + n * CONTROLLER_BYTES);
}

void finish_controllers(const struct unit *unit, uint64_t mchbar,
			uint32_t offset)
{
	uint64_t second = mchbar + CONTROLLER_BYTES;

	add_box(unit, 0, 0, mchbar + offset);
	add_box(unit, 0, 1, second + offset);
	if (!option_flag("one-controller"))
		return;
	for_each_box(box)
		if (box->base - second < CONTROLLER_BYTES)
			set_fault(box, LAB_DEAD);
}

/* Chosen: each core has one cache slice, and so one CBOX. */
unsigned int count_slices(unsigned int max)
{
	unsigned int slices =
		option_number("slices", topology.cores_per_die, max);

	if (!slices || slices > max)
		fatal("this client has 1 to %u cache slices, not %u", max,
		      slices);
	return slices;
}

/* Chosen: the MSR counts nothing else.  What else it counts reads as 0. */
struct box *add_cboxes(struct box *gate, const struct unit *unit,
		       unsigned int slices, uint32_t (*first_msr)(unsigned int n))
{
	unsigned int told = option_number("slice-count", slices, 0xf);
	struct box *first = add_gated(gate, unit, 0, first_msr(0));

	add_constant_msr(0, MSR_CBOX_COUNT, told);
	for (unsigned int n = 1; n < slices || n < told; n++) {
		struct box *box = add_gated(gate, unit, n, first_msr(n));

		if (n >= slices)
			make_absent(box);
	}
	return first;
}

static struct box *add_early_global(const struct unit *unit, uint32_t msr)
{
	claim_msrs(0x391, 0x396);
	claim_msrs(0x3b0, 0x3bf);
	claim_msrs(0x700, 0x76f);
	claim_msrs(0xe00, 0xfff);
	return add_gate(unit, 0, msr);
}

/* Chosen: Comet Lake's last two follow the eighth. */
static uint32_t skl_cbox_msr(unsigned int n)
{
	return (n < 7 ? 0x700 : 0xf00) + 0x10 * n;
}

static uint32_t tgl_cbox_msr(unsigned int n)
{
	return 0x700 + 8 * n;
}

static uint32_t adl_cbox_msr(unsigned int n)
{
	return 0x2000 + 8 * n;
}

static void add_skl_units(struct box *gate, unsigned int slices,
			  uint16_t bridge)
{
	add_registers(add_cboxes(gate, &skl_cbox, slices, skl_cbox_msr),
		      clock_registers, 0x394);
	add_gated(gate, &skl_arb, 0, 0x3b0);
	add_box(&skl_imc, gate->die, 0, add_host_bridge(bridge));
}

/* One that Linux knows. */
static uint16_t snb_bridge(void)
{
	switch (cpu_model()) {
	case 0x2a:
		return 0x0100;
	case 0x3a:
		return 0x0150;
	case 0x45:
		return 0x0a04;
	case 0x3d:
	case 0x47:
		return 0x1604;
	default:
		return 0x0c00;
	}
}

void build_snb(unsigned int die)
{
	struct box *gate = add_early_global(&closed_global, 0x391);
	unsigned int slices = count_slices(4);
	unsigned int told = option_number("slice-count", slices, 0xf);

	(void)die;
	add_skl_units(gate, slices, snb_bridge());
	for (unsigned int n = told > slices ? told : slices; n < 4; n++)
		make_absent(add_gated(gate, &skl_cbox, n, skl_cbox_msr(n)));
}

void build_skl(unsigned int die)
{
	unsigned int slices = count_slices(10);

	(void)die;
	add_skl_units(add_early_global(&closed_global, 0xe01), slices,
		      slices > 8 ? 0x9b33 : 0x191f);
}

/* Chosen: the global control starts enabled, since Linux never writes it. */
void build_icl(unsigned int die)
{
	bool open = option_number("open-gates", 1, 1);
	uint64_t mchbar = add_host_bridge(0x8a12);
	struct box *gate =
		add_early_global(open ? &open_global : &closed_global, 0xe01);

	add_cboxes(gate, &tgl_cbox, count_slices(8), tgl_cbox_msr);
	add_gated(gate, &icl_arb, 0, 0x3b0);
	add_gated(gate, &uncore_clock, 0, 0x394);
	add_box(&skl_imc, die, 0, mchbar);
}

void build_tgl(unsigned int die)
{
	unsigned int model = option_number("model", TIGER_LAKE_L, 0xff);
	uint64_t mchbar =
		add_host_bridge(model == ROCKET_LAKE ? 0x4c43 : 0x9a14);
	struct box *gate = add_early_global(&closed_global, 0xe01);

	add_cboxes(gate, &tgl_cbox, count_slices(8), tgl_cbox_msr);
	add_gated(gate, &tgl_arb, 0, 0x3b0);
	add_gated(gate, &uncore_clock, 0, 0x394);

	if (model == ROCKET_LAKE)
		add_box(&skl_imc, die, 0, mchbar);
	else
		finish_controllers(&imc_free_running, mchbar,
				   model == TIGER_LAKE_L ? 0x5000 : 0xd800);
}

void build_adl(unsigned int die)
{
	uint64_t mchbar = add_host_bridge(0x4660);
	struct box *gate = add_gate(&adl_global, die, 0x2ff0);

	claim_msrs(0x2000, 0x2fff);
	add_cboxes(gate, &adl_cbox, count_slices(12), adl_cbox_msr);
	for (unsigned int n = 0; n < 2; n++)
		add_gated(gate, &adl_arb, n, 0x2fd0 + 8 * n);
	add_gated(gate, &uncore_clock, 0, 0x2fde);

	add_adl_controllers(&adl_imc, mchbar);
	finish_controllers(&imc_free_running, mchbar, 0xd800);
}
