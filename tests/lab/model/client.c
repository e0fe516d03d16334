// SPDX-License-Identifier: GPL-2.0
/*
 * Skylake, Tiger Lake, Rocket Lake and Alder Lake clients.  The clock rates and
 * the address in MCHBAR are chosen.
 */
#include "hardware.h"

#define MSR_CBOX_COUNT 0x396
#define MCHBAR 0xfedc0000
#define CONTROLLER_BYTES 0x10000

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

static const struct unit skl_global = {
	.name = "global",
	.access = LAB_MSR,
	.registers = LIST(span, { LAB_GLOBAL_CONTROL, 1, 0, 0, 8 },
			  { LAB_BOX_STATUS, 1, 1, 0, 8 }),
	.switches =
		&(const struct switches){
			.enable = BIT(29),
			.inert = BITS(4, 0) | BITS(31, 30),
		},
};

static const struct unit adl_global = {
	.name = "global",
	.access = LAB_MSR,
	.registers = LIST(span, { LAB_GLOBAL_CONTROL, 1, 0, 0, 8 }),
	.switches = &(const struct switches){ .enable = BIT(29) },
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

static const struct unit imc_free_running = {
	.name = "imc_free_running",
	.access = LAB_MMIO,
	.width = 64,
	.registers = LIST(span, { LAB_FREE_COUNTER, 1, 0x40, 0, 8, 0x10 },
			  { LAB_FREE_COUNTER, 1, 0x58, 0, 8, 0x20 },
			  { LAB_FREE_COUNTER, 1, 0xa0, 0, 8, 0x30 }),
	.sources = LIST(source, { LOADS, 0x20ff }, { STORES, 0x30ff },
			{ LOADS, 0x10ff, .copy = true },
			{ STORES, 0x10ff, .copy = true }),
};

static const struct switches adl_imc_switches = {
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
	.name = "imc",
	.access = LAB_MMIO,
	.width = 64,
	.registers = LIST(span, { LAB_BOX_CONTROL, 1, 0xd9c4, 0, 4 },
			  { LAB_CONTROL, 5, 0xd9d0, 4, 4 },
			  { LAB_COUNTER, 5, 0xd9e8, 8, 8 }),
	.switches = &adl_imc_switches,
	.event_bits = BITS(11, 0) | BIT(18),
	.sources = LIST(source, TICKS(0x01, 1200), { LOADS, 0x22 },
			{ STORES, 0x23 }),
};

/* One CBOX for each core.  Returns how many. */
static unsigned int add_uncore(uint16_t bridge_id)
{
	unsigned int cboxes = topology.cores_per_die;

	if (die_count != 1 || cboxes > 8)
		fatal("a client has one die of at most 8 cores");

	add_constant_msr(0, MSR_CBOX_COUNT, cboxes);
	add_function(PCI(0, 0, 0), bridge_id);
	set_config(MODEL_MCHBAR, MCHBAR | !option_flag("no-mchbar"));
	add_window(MCHBAR, 2 * CONTROLLER_BYTES);
	return cboxes;
}

static struct box *add_skl_global(void)
{
	claim_msrs(0x391, 0x396);
	claim_msrs(0x3b0, 0x3bf);
	claim_msrs(0x700, 0x76f);
	claim_msrs(0xe00, 0xfff);
	return add_gate(&skl_global, 0, 0xe01);
}

static void add_free_running(uint32_t offset)
{
	for (unsigned int n = 0; n < 2; n++)
		add_box(&imc_free_running, 0, n,
			MCHBAR + n * CONTROLLER_BYTES + offset);
}

void build_skl(unsigned int die)
{
	unsigned int cboxes = add_uncore(0x191f);
	struct box *gate = add_skl_global();

	add_registers(add_gated(gate, &skl_cbox, 0, 0x700), clock_registers,
		      0x394);
	for (unsigned int n = 1; n < cboxes; n++)
		add_gated(gate, &skl_cbox, n, n < 7 ? 0x700 + 0x10 * n : 0xf70);
	add_gated(gate, &skl_arb, 0, 0x3b0);
	add_box(&skl_imc, die, 0, MCHBAR);
}

void build_tgl(unsigned int die)
{
	unsigned int model = option_number("model", TIGER_LAKE_L, 0xff);
	unsigned int cboxes =
		add_uncore(model == ROCKET_LAKE ? 0x4c43 : 0x9a14);
	struct box *gate = add_skl_global();

	for (unsigned int n = 0; n < cboxes; n++)
		add_gated(gate, &tgl_cbox, n, 0x700 + 8 * n);
	add_gated(gate, &tgl_arb, 0, 0x3b0);
	add_gated(gate, &uncore_clock, 0, 0x394);

	if (model == ROCKET_LAKE)
		add_box(&skl_imc, die, 0, MCHBAR);
	else
		add_free_running(model == TIGER_LAKE_L ? 0x5000 : 0xd800);
}

void build_adl(unsigned int die)
{
	unsigned int cboxes = add_uncore(0x4660);
	struct box *gate = add_gate(&adl_global, die, 0x2ff0);

	claim_msrs(0x2000, 0x2fff);
	for (unsigned int n = 0; n < cboxes; n++)
		add_gated(gate, &adl_cbox, n, 0x2000 + 8 * n);
	for (unsigned int n = 0; n < 2; n++)
		add_gated(gate, &adl_arb, n, 0x2fd0 + 8 * n);
	add_gated(gate, &uncore_clock, 0, 0x2fde);

	/* The global control of controller 1 acts on both. */
	add_gate(&adl_imc_global, die, MCHBAR);
	gate = add_gate(&adl_imc_global, die, MCHBAR + CONTROLLER_BYTES);
	for (unsigned int n = 0; n < 2; n++)
		add_gated(gate, &adl_imc, n, MCHBAR + n * CONTROLLER_BYTES);
	add_free_running(0xd800);
}
