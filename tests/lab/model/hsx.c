// SPDX-License-Identifier: GPL-2.0
/*
 * Haswell-EP and -EX, and Broadwell-EP, -EX and -DE.  The clock rates are chosen,
 * but for the PCU's.  Where sources disagree on a width, it is the lower.
 */
#include "ring.h"

#define HASWELL 0x3f
#define BROADWELL_DE 0x56

#define THREAD_FILTER BITS(5, 0)
#define LINK_FILTER BITS(9, 6)
#define STATE_FILTER BITS(23, 17)
#define NODE_FILTER BITS(47, 32)
#define OPCODE_FILTER BITS(63, 52)

#define SWITCHES                                             \
	.reset_controls = BIT(0), .reset_counters = BIT(1), \
	.freeze = BIT(8), .freeze_enable = BIT(16)

static const struct switches switches = { SWITCHES };
static const struct switches sbox_switches = { SWITCHES,
					       .one_bit_at_a_time = true };

#define PCI_UNIT(unit_name, bits, events, counters, ...)                       \
	RING_UNIT(unit_name, LAB_PCI, bits, &switches, events),                \
	.registers = RING_DWORDS(counters, { LAB_BOX_STATUS, 1, 0xf8, 0, 4 }, \
				 ##__VA_ARGS__)

#define BY_NODE(event) { 0x40ff, 0x4000 | (event), NODE_FILTER }

static const struct filter_use cbox_filter_uses[] = {
	{ CHA_TID_ENABLE, CHA_TID_ENABLE, THREAD_FILTER },
	USE(0x35, 0x01, LINK_FILTER),
	USE(0x34, 0x03, STATE_FILTER), USE(0x34, 0x05, STATE_FILTER),
	USE(0x34, 0x09, STATE_FILTER), USE(0x34, 0x11, STATE_FILTER),
	USE(0x34, 0x21, STATE_FILTER),
	USE(0x34, 0x41, STATE_FILTER | NODE_FILTER),
	BY_NODE(0x28), BY_NODE(0x29), BY_NODE(0x2a),
	BY_NODE(0x32), BY_NODE(0x33), BY_NODE(0x37),
	TOR_USE(0x41, NODE_FILTER | OPCODE_FILTER),
	TOR_USE(0x43, NODE_FILTER | OPCODE_FILTER),
	TOR_USE(0x44, NODE_FILTER), TOR_USE(0x48, NODE_FILTER),
	TOR_USE(0x4a, NODE_FILTER), TOR_USE(0x50, NODE_FILTER),
	TOR_USE(0x01, OPCODE_FILTER), TOR_USE(0x03, OPCODE_FILTER),
	TOR_USE(0x21, OPCODE_FILTER), TOR_USE(0x23, OPCODE_FILTER),
	TOR_USE(0x81, OPCODE_FILTER), TOR_USE(0x83, OPCODE_FILTER),
	{}
};

/* In a list of constraints the first that fits counts, so the extra ones lead. */
#define CBOX(...)                                                              \
	{                                                                      \
		RING_UNIT("cbox", LAB_MSR, 48, &switches, BASIC_EVENT),        \
		.registers = MSRS(4, 0xe00, 0xe01, 0xe08, 0xe07,               \
				  { LAB_FILTER, 2, 0xe05, 1, 8 }),             \
		.mode_bits = CHA_TID_ENABLE,                                   \
		.constraints = LIST(constraint, __VA_ARGS__,                   \
				    { 0x11, 0x11, 0x1 }, { 0x36, 0x36, 0x1 },  \
				    { 0x3e, 0x3e, 0x1 }),                      \
		.filter_bits = THREAD_FILTER | LINK_FILTER | STATE_FILTER |    \
			       NODE_FILTER | OPCODE_FILTER,                    \
		.filter_uses = cbox_filter_uses,                               \
		.sources = LIST(source, TICKS(0x00, 2000)),                    \
	}

#define UBOX(bits, ...)                                                        \
	RING_UNIT("ubox", LAB_MSR, bits, NULL, UBOX_EVENT), .fixed_width = 48, \
	.registers = LIST(span, { LAB_FIXED_CONTROL, 1, 0x703, 0, 8 },         \
			  { LAB_FIXED_COUNTER, 1, 0x704, 0, 8 },               \
			  { LAB_CONTROL, 2, 0x705, 1, 8 },                     \
			  { LAB_BOX_STATUS, 1, 0x708, 0, 8 },                  \
			  { LAB_COUNTER, 2, 0x709, 1, 8 }, ##__VA_ARGS__),     \
	.sources = LIST(source, TICKS(0xff, 2000))

#define PCU(mhz)                                                      \
	RING_UNIT("pcu", LAB_MSR, 48, &switches, PCU_EVENT),          \
	.registers = MSRS(4, 0x710, 0x711, 0x717, 0x716,              \
			  { LAB_FILTER, 1, 0x715, 0, 8 }),            \
	.filter_bits = BITS(31, 0), .filter_uses = band_filter_uses, \
	.sources = LIST(source, STEADY(0x00, mhz))

#define SBOX(bits)                                                             \
	{                                                                      \
		RING_UNIT("sbox", LAB_MSR, bits, &sbox_switches, BASIC_EVENT), \
		.registers = MSRS(4, 0x720, 0x721, 0x726, 0x725),              \
		.mode_bits = CHA_TID_ENABLE,                                   \
		.sources = LIST(source, TICKS(0x00, 2000)),                    \
	}

#define R2PCIE(...)                                                           \
	{                                                                     \
		PCI_UNIT("r2pcie", 48, BASIC_EVENT, 4),                       \
		.constraints = LIST(constraint, __VA_ARGS__,                  \
				    { 0x13, 0x13, 0x1 }, { 0x23, 0x23, 0x1 }, \
				    { 0x25, 0x25, 0x1 }, { 0x2a, 0x2a, 0x1 }, \
				    { 0x10, 0x11, 0x3 }, { 0x26, 0x26, 0x3 }, \
				    { 0x28, 0x28, 0x3 }, { 0x2c, 0x2d, 0x3 }), \
		.sources = LIST(source, TICKS(0x01, 2000)),                   \
	}

#define R3QPI(...)                                                            \
	{                                                                     \
		PCI_UNIT("r3qpi", 44, BASIC_EVENT, 3),                        \
		.constraints = LIST(constraint, { 0x13, 0x13, 0x1 },          \
				    { 0x2a, 0x2b, 0x1 }, { 0x10, 0x11, 0x3 }, \
				    { 0x14, 0x15, 0x3 }, { 0x1f, 0x23, 0x3 }, \
				    { 0x25, 0x26, 0x3 }, { 0x28, 0x29, 0x3 }, \
				    { 0x2c, 0x2f, 0x3 }, { 0x33, 0x34, 0x3 }, \
				    { 0x36, 0x39, 0x3 }, ##__VA_ARGS__),      \
		.sources = LIST(source, TICKS(0x01, 2000)),                   \
	}

static const struct part {
	uint16_t ids; /* the high byte of every device id */
	unsigned int max_cboxes;
	unsigned int fewest_sboxes;
	struct unit ubox, pcu, sbox, cbox, r2pcie, r3qpi;
} haswell = {
	.ids = 0x2f00,
	.max_cboxes = 18,
	.fewest_sboxes = 2,
	.ubox = { UBOX(44, { LAB_FILTER, 1, 0x707, 0, 8 }),
		  .filter_bits = BITS(5, 0),
		  .filter_uses = LIST(filter_use, { 0xff, 0x41, BITS(5, 0) }) },
	.pcu = { PCU(800) },
	.sbox = SBOX(44),
	.cbox = CBOX({ 0x01, 0x01, 0x1 }, { 0x09, 0x09, 0x1 },
		     { 0x3b, 0x3b, 0x1 }, { 0x38, 0x38, 0x3 }),
	.r2pcie = R2PCIE({ 0x24, 0x24, 0x1 }, { 0x27, 0x27, 0x1 },
			 { 0x29, 0x29, 0x3 }, { 0x2b, 0x2b, 0x3 },
			 { 0x32, 0x35, 0x3 }),
	.r3qpi = R3QPI({ 0x01, 0x01, 0x3 }, { 0x12, 0x12, 0x3 },
		       { 0x31, 0x32, 0x3 }),
}, broadwell = {
	.ids = 0x6f00,
	.max_cboxes = 24,
	.ubox = { UBOX(48) },
	.pcu = { PCU(1000),
		 .constraints = LIST(constraint, { 0x80, 0xff, 0xe }) },
	.sbox = SBOX(48),
	.cbox = CBOX({ 0x09, 0x09, 0x3 }),
	.r2pcie = R2PCIE({ 0x32, 0x33, 0x3 }),
	.r3qpi = R3QPI(),
};

static const struct unit ha = {
	PCI_UNIT("ha", 48, BASIC_EVENT, 4),
	.constraints =
		LIST(constraint, { 0x61, 0x62, 0x7 }, { 0x64, 0x65, 0x7 }),
	.sources = LIST(source, TICKS(0x00, 2000)),
};

static const struct unit imc = {
	PCI_UNIT("imc", 48, BASIC_EVENT, 4, FIXED_DWORDS),
	.sources = CHANNEL_SOURCES(1066),
};

static const struct unit qpi = {
	PCI_UNIT("qpi", 48, BASIC_EVENT | EXTRA_SELECT, 4),
	PACKET_FILTER,
	.sources = LIST(source, STEADY(0x14, 1200)),
};

static const struct unit irp = {
	PCI_UNIT("irp", 48, BASIC_EVENT, 4),
	.constraints = irp_constraints,
	.sources = LIST(source, TICKS(0x00, 1000)),
};

static bool is_de(void)
{
	return cpu_model() == BROADWELL_DE;
}

/* Chosen: Broadwell-DE has no SBOX, whatever its capability bits say. */
static void add_sboxes(const struct part *part, struct box *gate)
{
	unsigned int count = option_number("sboxes", 4, 4);
	uint64_t capabilities = PCI(ubox_bus(gate->die) + 1, 30, 3);

	if (count != 4 && count != part->fewest_sboxes)
		fatal("this CPU has 4 SBOXes or %u", part->fewest_sboxes);
	if (!option_flag("no-capid")) {
		add_function(capabilities, part->ids | 0xc0);
		set_config(capabilities + 0x94,
			   count == 4 ? BIT(7) : ~BITS(7, 6));
	}
	for (unsigned int n = 0; n < count && !is_de(); n++)
		add_gated(gate, &part->sbox, n, 0xa * n);
}

static void add_links(const struct part *part, struct box *gate)
{
	unsigned int die = gate->die, ids = part->ids;
	unsigned int usual = is_de() ? 0 : option_flag("ex") ? 3 : 2;
	unsigned int links = option_number("links", usual, 3);
	const struct slot qpis[] = { { 8, 2, ids | 0x32 },
				     { 9, 2, ids | 0x33 },
				     { 10, 2, ids | 0x3a } };
	const struct slot filters[] = { { 8, 6, ids | 0x86 },
					{ 9, 6, ids | 0x96 },
					{ 10, 6, ids | 0x46 } };
	const struct slot r3qpis[] = { { 11, 1, ids | 0x36 },
				       { 11, 2, ids | 0x37 },
				       { 11, 5, ids | 0x3e } };

	add_ring_functions(die, gate, &qpi, qpis, links);
	for (unsigned int n = 0; n < links; n++)
		add_packet_filter(die, n, filters[n]);
	add_ring_functions(die, gate, &part->r3qpi, r3qpis,
			   option_number("r3qpis", usual, 3));
}

static void add_functions(const struct part *part, struct box *gate)
{
	unsigned int die = gate->die, ids = part->ids;
	unsigned int homes = option_number("homes", is_de() ? 1 : 2, 2);
	const struct slot agents[] = { { 18, 1, ids | 0x30 },
				       { 18, 5, ids | 0x38 } };
	const struct slot channels[] = {
		{ 20, 0, ids | 0xb0 }, { 20, 1, ids | 0xb1 },
		{ 21, 0, ids | 0xb4 }, { 21, 1, ids | 0xb5 },
		{ 23, 0, ids | 0xd0 }, { 23, 1, ids | 0xd1 },
		{ 24, 0, ids | 0xd4 }, { 24, 1, ids | 0xd5 },
	};

	add_ring_ubox(die, (struct slot){ 16, 5, ids | 0x1e });
	add_ring_functions(die, gate, &ha, agents, homes);
	add_ring_functions(die, gate, &imc, channels, 4 * homes);
	add_ring_functions(die, gate, &part->r2pcie,
			   &(struct slot){ 16, 1, ids | 0x34 }, 1);
	add_irp(die, gate, &irp, ids | 0x39);
}

/* The units whose controls LIKWID writes twice. */
static bool has_erratum(const struct part *part, const struct unit *unit)
{
	return unit == &part->sbox || unit == &part->r2pcie ||
	       unit == &part->r3qpi ||
	       (part == &haswell && unit->access == LAB_PCI);
}

void build_hsx(unsigned int die)
{
	const struct part *part = cpu_model() == HASWELL ? &haswell : &broadwell;
	struct box *gate = add_gate(&ring_global, die, 0x700);

	option_flag("bdx");
	option_flag("bdx-de");
	claim_msrs(0x700, 0x76f);
	claim_msrs(0xe00, 0xfff);
	add_gated(gate, &part->ubox, 0, 0);
	add_gated(gate, &part->pcu, 0, 0);
	add_ring_cboxes(die, gate, &part->cbox, part->max_cboxes, 0x10);
	add_sboxes(part, gate);
	add_functions(part, gate);
	add_links(part, gate);

	for_each_box(box)
		box->forgets_events = has_erratum(part, box->unit);
	generation = HSX;
	train_links(die);
}
