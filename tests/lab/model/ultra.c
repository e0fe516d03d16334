// SPDX-License-Identifier: GPL-2.0
/*
 * The clients from Meteor Lake to Nova Lake.  No real discovery table has been
 * published, so the listed units have Lunar Lake's addresses and geometry.  The
 * clock rates and the table's address are chosen.
 *
 * Some macros give several rows of a table, so checkpatch ignores: COMPLEX_MACRO
 */
#include "client.h"
#include "listed.h"
#include "workload.h"

#define WILDCAT_LAKE 0xd5
#define ARROW_LAKE_H 0xc5
#define ARROW_LAKE 0xc6

/* Chosen: with "high-safbar" the address has a low dword of 0. */
#define LOW_SAFBAR 0xfa000000
#define HIGH_SAFBAR 0x3f00000000
#define SAFBAR_BYTES 0x1000000

/* The box controls, from SAFBAR.  The global control follows the SNCU's. */
#define SNCU 0xe4b380
#define FIRST_HBO 0xe54548
#define SECOND_HBO 0xe53548
#define SNCU_TO_GLOBAL 0x380

#define MSR_UNIT(unit_name)                                  \
	.name = unit_name, .access = LAB_MSR, .width = 48,   \
	.event_bits = BITS(15, 0) | BIT(18) | BITS(29, 23),  \
	.enable_bit = BIT(22),                               \
	.registers = LIST(span, { LAB_CONTROL, 2, 2, 1, 8 }, \
			  { LAB_COUNTER, 2, 8, 1, 8 })

static const struct unit cbox = { MSR_UNIT("cbox") };
static const struct unit lnl_arb = { MSR_UNIT("arb") };
static const struct unit hac_cbox = { MSR_UNIT("hac_cbox") };
static const struct unit hac_arb = { MSR_UNIT("hac_arb") };
static const struct unit santa = { MSR_UNIT("santa") };
static const struct unit core_bridge = { MSR_UNIT("ia_core_bridge") };

static const struct unit mtl_arb = {
	MSR_UNIT("arb"),
	.constraints = LIST(constraint, { 0x85, 0x85, 0x1 }),
};

#define CLOCK_UNIT(unit_name)                                              \
	{                                                                  \
		.name = unit_name, .access = LAB_MSR, .width = 48,         \
		.registers = LIST(span, { LAB_FIXED_CONTROL, 1, 2, 0, 8 }, \
				  { LAB_FIXED_COUNTER, 1, 8, 0, 8 }),      \
		.sources = LIST(source, TICKS(0xff, 3000)),                \
	}

static const struct unit cncu = CLOCK_UNIT("cncu");
static const struct unit mtl_sncu = CLOCK_UNIT("sncu");

#define MSR_GATE(reset_value)                                                  \
	{                                                                      \
		.name = "global", .access = LAB_MSR,                           \
		.registers = LIST(span, { LAB_GLOBAL_CONTROL, 1, 0xe, 0, 8 }), \
		.switches = &(const struct switches){                          \
			.enable = BIT(29),                                     \
			.at_reset = reset_value,                               \
		},                                                             \
	}

static const struct unit closed_gate = MSR_GATE(0);
static const struct unit open_gate = MSR_GATE(BIT(29));

#define MAPPED_GATE(gate_switches)                                           \
	{                                                                    \
		.name = "global", .access = LAB_MMIO,                        \
		.registers = LIST(span, { LAB_GLOBAL_CONTROL, 1, 0, 0, 4 }), \
		.switches = gate_switches,                                   \
	}

/* Nothing in a table counts until software clears the freeze bit. */
static const struct switches starts_frozen = { .freeze = BIT(0),
					       .at_reset = BIT(0) };
static const struct unit table_gate = MAPPED_GATE(&starts_frozen);
static const struct unit lnl_gate = MAPPED_GATE(&adl_imc_switches);

/* Data in pieces of 32 bytes, and the commands that move one piece or two. */
#define MEMORY_SOURCES                                        \
	{ LOADS, 0x3a, .grain = HALF_LINES },                 \
	{ STORES, 0x3b, .grain = HALF_LINES },                \
	{ LOADS, 0x3c, .copy = true, .grain = HALF_LINES },   \
	{ STORES, 0x3c, .copy = true, .grain = HALF_LINES },  \
	{ LOADS, 0x22, .copy = true, .grain = COMMANDS },     \
	{ STORES, 0x23, .copy = true, .grain = COMMANDS }

/* Only the lists of Lunar and Panther Lake have the controller's clock. */
static const struct source memory_alone[] = { MEMORY_SOURCES, {} };
static const struct source memory_and_clock[] = { MEMORY_SOURCES,
						  TICKS(0x01, 1200), {} };

static const struct unit imc_free_running = FREE_RUNNING_IMC(COMMANDS);
static const struct unit mtl_imc = { ADL_IMC, .sources = memory_alone };
static const struct unit lnl_imc = { ADL_IMC, .sources = memory_and_clock };

#define MAPPED_UNIT(unit_name, type, box_switches, counters, control, counter) \
	.name = unit_name, .type_id = type, .access = LAB_MMIO, .width = 64,   \
	.switches = box_switches, .event_bits = BASIC_EVENT,                   \
	.registers = LIST(span, { LAB_BOX_CONTROL, 1, 0, 0, 4 },               \
			  { LAB_CONTROL, counters, control, 4, 4 },            \
			  { LAB_COUNTER, counters, counter, 8, 8 })

#define LISTED_IMC MAPPED_UNIT("imc", 6, &listed_switches, 5, 0x0c, 0x24)
#define HBO_UNIT(switches) { MAPPED_UNIT("hbo", 41, switches, 4, 0x08, 0x28) }
/* Linux's offsets for Lunar Lake overlap.  Chosen: it has them swapped. */
#define SNCU_UNIT(switches) { MAPPED_UNIT("sncu", 34, switches, 2, 0x10, 0x18) }

static const struct unit ptl_imc = { LISTED_IMC, .sources = memory_and_clock };
static const struct unit nvl_imc = { LISTED_IMC, .sources = memory_alone };
static const struct unit lnl_hbo = HBO_UNIT(&adl_imc_switches);
static const struct unit lnl_sncu = SNCU_UNIT(&adl_imc_switches);
static const struct unit listed_hbo = HBO_UNIT(&listed_switches);
static const struct unit listed_sncu = SNCU_UNIT(&listed_switches);

static void start_workload(const struct target *target, const double *value)
{
	static const struct unit *const units[] = { &mtl_imc,
						    &imc_free_running };

	for (size_t i = 0; i < COUNT_OF(units); i++) {
		for (const struct source *s = units[i]->sources; s->origin; s++)
			emit(target, units[i]->name, s->config, 0,
			     value[s->origin == LOADS ? READ : WRITE] / LINE *
				     events_in_two_lines(s->grain) / 2);
	}
}

const struct effects ultra_effects = {
	.units = { [MEMORY] = "imc_free_running" },
	.start = start_workload,
};

/* Returns the address in MCHBAR. */
static uint64_t begin(uint16_t bridge)
{
	generation = ULTRA;
	claim_msrs(0x2000, 0x2fff);
	return add_host_bridge(bridge);
}

/* Chosen: it starts closed.  @above is a global control, or NULL. */
static struct box *add_msr_gate(uint32_t base, struct box *above)
{
	bool open = option_flag("open-gates");
	struct box *gate = add_gate(open ? &open_gate : &closed_gate, 0, base);

	gate->gate = above;
	return gate;
}

static void add_pair(struct box *gate, const struct unit *unit, uint32_t base)
{
	add_gated(gate, unit, 0, base);
	add_gated(gate, unit, 1, base + 0x10);
}

static uint32_t mtl_cbox_msr(unsigned int n)
{
	return 0x2440 + 0x10 * n;
}

/* Linux takes every part to have @count.  Chosen: no MSR says otherwise. */
static void add_uncounted_cboxes(struct box *gate, uint32_t base,
				 unsigned int count)
{
	unsigned int slices = option_number("slices", count, count);

	add_constant_msr(0, MSR_CBOX_COUNT, option_number("slice-count", 0, 0xf));
	for (unsigned int n = 0; n < count; n++) {
		struct box *box = add_gated(gate, &cbox, n, base + 0x10 * n);

		if (n >= slices)
			make_absent(box);
	}
}

static uint64_t add_safbar(void)
{
	uint64_t safbar = option_flag("high-safbar") ? HIGH_SAFBAR : LOW_SAFBAR;

	set_config(MODEL_SAFBAR, safbar | !option_flag("no-safbar"));
	set_config(MODEL_SAFBAR + 4, safbar >> 32);
	add_window(safbar, SAFBAR_BYTES);
	return safbar;
}

/* Chosen: each gate stops the units whose MSRs are near it. */
void build_mtl(unsigned int die)
{
	bool arrow = cpu_model() == ARROW_LAKE || cpu_model() == ARROW_LAKE_H;
	bool crossed = option_flag("crossed-gates");
	uint64_t mchbar = begin(arrow ? 0x7d06 : 0x7d01);
	struct box *cores = add_msr_gate(crossed ? 0x2000 : 0x2400, NULL);
	struct box *soc = add_msr_gate(crossed ? 0x2400 : 0x2000, NULL);

	(void)die;
	add_cboxes(cores, &cbox, count_slices(12), mtl_cbox_msr);
	add_pair(cores, &mtl_arb, 0x2410);
	add_gated(cores, &cncu, 0, 0x2400);
	add_pair(soc, &hac_cbox, 0x2040);
	add_pair(soc, &hac_arb, 0x2010);
	add_gated(soc, &mtl_sncu, 0, 0x2000);

	add_adl_controllers(&mtl_imc, mchbar);
	finish_controllers(&imc_free_running, mchbar, 0xd800);
}

/* Chosen: the host bridge's id, and which units each gate stops. */
void build_lnl(unsigned int die)
{
	uint64_t mchbar = begin(0x6400), safbar = add_safbar();
	struct box *gate = add_msr_gate(0x2400, NULL);

	add_uncounted_cboxes(gate, 0x2440, 4);
	add_pair(gate, &lnl_arb, 0x2410);

	gate = add_gate(&lnl_gate, die, safbar + SNCU + SNCU_TO_GLOBAL);
	add_gated(gate, &lnl_sncu, 0, safbar + SNCU);
	add_gated(gate, &lnl_hbo, 0, safbar + FIRST_HBO);
	add_gated(gate, &lnl_hbo, 1, safbar + SECOND_HBO);

	add_adl_controllers(&lnl_imc, mchbar);
	finish_controllers(&imc_free_running, mchbar, 0xd800);
}

/*
 * Chosen: the table names the global control that is in the SNCU, and that stops
 * only the table's units.  Returns what is above the gates of the MSR units.
 */
static struct box *add_mapped_units(uint32_t table_msr, const struct unit *imc,
				    uint64_t mchbar)
{
	uint64_t safbar = add_safbar(), global = safbar + SNCU + SNCU_TO_GLOBAL;
	struct box *gate = add_gate(&table_gate, 0, global), *named = gate;
	struct table *table;

	if (option_flag("two-globals")) {
		named = add_gate(&table_gate, 0, global + 0x1000);
		named->gate = gate;
	}
	table = add_table(0, named, safbar);
	add_constant_msr(0, table_msr,
			 option_flag("no-table") ? 0 : table->address);
	add_listed_row(table, imc, 2, mchbar + 0xd9c4, CONTROLLER_BYTES);
	add_listed(table, &listed_sncu, listed_id(0), safbar + SNCU);
	add_listed(table, &listed_hbo, 0, safbar + FIRST_HBO);
	add_listed(table, &listed_hbo, 1, safbar + SECOND_HBO);

	finish_controllers(&imc_free_running, mchbar, 0xd800);
	return option_flag("wide-freeze") ? gate : NULL;
}

/* Chosen: which units each gate stops. */
void build_ptl(unsigned int die)
{
	uint64_t mchbar = begin(cpu_model() == WILDCAT_LAKE ? 0xfd00 : 0xb000);
	struct box *above = add_mapped_units(0x201e, &ptl_imc, mchbar);
	struct box *gate = add_msr_gate(0x2400, above);

	add_uncounted_cboxes(gate, 0x2440, 6);
	add_pair(gate, &santa, 0x2410);
	add_box(&core_bridge, die, 0, 0x2020);
	add_gated(gate, &cncu, 0, 0x2400);
	add_gated(add_msr_gate(0x2540, above), &cncu, 1, 0x2540);
}

/* Chosen: the one gate stops every MSR unit. */
void build_nvl(unsigned int die)
{
	struct box *above = add_mapped_units(0x711, &nvl_imc, begin(0xd701));
	struct box *gate = add_msr_gate(0x2020, above);

	(void)die;
	add_uncounted_cboxes(gate, 0x2100, 12);
	add_pair(gate, &santa, 0x2040);
	add_gated(gate, &cncu, 0, 0x2020);
}
