// SPDX-License-Identifier: GPL-2.0
/*
 * Sandy Bridge-EP, and Ivy Bridge-EP and -EX.  The clock rates are chosen, but
 * for the PCU's.  Where sources disagree on a width, it is the lower.
 *
 * Some macros give several rows of a table, so checkpatch ignores: COMPLEX_MACRO
 */
#include "ring.h"

#define SANDY_BRIDGE 0x2d
/* Chosen: Ivy Bridge lacks this bit, since Linux accepts it nowhere. */
#define INVERT BIT(23)
#define IVB_EVENT (BASIC_EVENT & ~INVERT)

#define THREAD_FILTER BITS(4, 0)
#define SNB_NODE BITS(17, 10)
#define SNB_STATE BITS(22, 18)
#define SNB_OPCODE BITS(31, 23)
#define IVB_LINK BITS(8, 5)
#define IVB_STATE BITS(22, 17)
#define IVB_NODE BITS(47, 32)
#define IVB_OPCODE BITS(63, 52)

#define RESETS .reset_controls = BIT(0), .reset_counters = BIT(1)

static const struct switches snb_switches = {
	RESETS,
	.freeze = BIT(8),
	.freeze_enable = BIT(16),
};

static const struct switches snb_ha_switches = {
	.freeze = BIT(8),
	.freeze_enable = BIT(16),
	.must_be_0 = BITS(1, 0),
};

static const struct switches ivb_imc_switches = {
	RESETS,
	.freeze = BIT(8),
	.must_be_1 = BITS(17, 16),
};

#define SHARED_USES(state, node, opcode)                                     \
	{ CHA_TID_ENABLE, CHA_TID_ENABLE, THREAD_FILTER },                   \
	USE(0x34, 0x03, state), USE(0x34, 0x05, state),                      \
	USE(0x34, 0x09, state), USE(0x34, 0x41, (state) | (node)),           \
	USE(0x34, 0x43, (state) | (node)), USE(0x34, 0x45, (state) | (node)), \
	USE(0x34, 0x49, (state) | (node)), TOR_USE(0x01, opcode),            \
	TOR_USE(0x03, opcode), TOR_USE(0x41, (node) | (opcode)),             \
	TOR_USE(0x43, (node) | (opcode)), TOR_USE(0x44, node),               \
	TOR_USE(0x48, node), TOR_USE(0x4a, node), USE(0x35, 0x50, node),     \
	{ 0x40ff, 0x4037, node }

static const struct filter_use snb_filter_uses[] = {
	SHARED_USES(SNB_STATE, SNB_NODE, SNB_OPCODE), {}
};

static const struct filter_use ivb_filter_uses[] = {
	SHARED_USES(IVB_STATE, IVB_NODE, IVB_OPCODE),
	{ 0x10ff, 0x1031, IVB_LINK },
	USE(0x34, 0x11, IVB_STATE),
	USE(0x34, 0x51, IVB_STATE | IVB_NODE),
	USE(0x36, 0x50, IVB_NODE),
	TOR_USE(0x21, IVB_OPCODE),
	TOR_USE(0x23, IVB_OPCODE),
	TOR_USE(0x81, IVB_OPCODE),
	TOR_USE(0x83, IVB_OPCODE),
	{}
};

#define CBOX_CONSTRAINTS                                                \
	{ 0x01, 0x01, 0x1 }, { 0x11, 0x11, 0x1 }, { 0x36, 0x36, 0x1 }, \
	{ 0x3b, 0x3b, 0x1 }, { 0x02, 0x07, 0x3 }, { 0x09, 0x09, 0x3 }, \
	{ 0x12, 0x14, 0x3 }, { 0x21, 0x21, 0x3 }, { 0x23, 0x23, 0x3 }, \
	{ 0x31, 0x39, 0x3 }, { 0x1b, 0x1e, 0xc }, { 0x1f, 0x1f, 0xe }

#define R2PCIE_CONSTRAINTS                                              \
	{ 0x12, 0x12, 0x1 }, { 0x23, 0x23, 0x1 }, { 0x25, 0x25, 0x1 }, \
	{ 0x10, 0x11, 0x3 }, { 0x24, 0x26, 0x3 }, { 0x32, 0x34, 0x3 }

static const struct constraint r3qpi_constraints[] = {
	{ 0x13, 0x13, 0x1 }, { 0x10, 0x12, 0x3 }, { 0x20, 0x26, 0x3 },
	{ 0x28, 0x34, 0x3 }, { 0x36, 0x39, 0x3 }, {}
};

#define UBOX(events)                                                       \
	{                                                                  \
		RING_UNIT("ubox", LAB_MSR, 44, NULL,                       \
			  (events) | EXTRA_SELECT),                        \
		.registers = LIST(span, { LAB_FIXED_CONTROL, 1, 0xc08, 0, 8 }, \
				  { LAB_FIXED_COUNTER, 1, 0xc09, 0, 8 },   \
				  { LAB_CONTROL, 2, 0xc10, 1, 8 },         \
				  { LAB_COUNTER, 2, 0xc16, 1, 8 }),        \
		.sources = LIST(source, TICKS(0xff, 2000)),                \
	}

#define PCU(sw, events)                                                      \
	{                                                                    \
		RING_UNIT("pcu", LAB_MSR, 48, sw, (events) | EXTRA_SELECT),  \
		.registers = LIST(span, { LAB_BOX_CONTROL, 1, 0xc24, 0, 8 }, \
				  { LAB_CONTROL, 4, 0xc30, 1, 8 },           \
				  { LAB_FILTER, 1, 0xc34, 0, 8 },            \
				  { LAB_COUNTER, 4, 0xc36, 1, 8 }),          \
		.filter_bits = BITS(31, 0), .filter_uses = band_filter_uses, \
		.sources = LIST(source, STEADY(0x00, 800)),                  \
	}

#define CBOX(sw, events, filters)                                    \
	RING_UNIT("cbox", LAB_MSR, 44, sw, events),                  \
	.registers = LIST(span, { LAB_BOX_CONTROL, 1, 0xd04, 0, 8 }, \
			  { LAB_CONTROL, 4, 0xd10, 1, 8 },           \
			  { LAB_FILTER, filters, 0xd14, 6, 8 },      \
			  { LAB_COUNTER, 4, 0xd16, 1, 8 }),          \
	.mode_bits = CHA_TID_ENABLE, .sources = LIST(source, TICKS(0x00, 2000))

#define HA(sw, events)                                      \
	{                                                   \
		RING_UNIT("ha", LAB_PCI, 48, sw, events),   \
		.registers = RING_DWORDS(4),                \
		.sources = LIST(source, TICKS(0x00, 2000)), \
	}

#define IMC(sw, events, mhz)                               \
	{                                                  \
		RING_UNIT("imc", LAB_PCI, 48, sw, events), \
		.registers = RING_DWORDS(4, FIXED_DWORDS), \
		.sources = CHANNEL_SOURCES(mhz),           \
	}

#define QPI(sw, events)                                                     \
	{                                                                   \
		RING_UNIT("qpi", LAB_PCI, 48, sw, (events) | EXTRA_SELECT), \
		.registers = RING_DWORDS(4), PACKET_FILTER,                 \
		.sources = LIST(source, STEADY(0x14, 1000)),                \
	}

/* Between the ring and PCIe or the links. */
#define BRIDGE(unit_name, counters, sw, events, rules)                    \
	{                                                                 \
		RING_UNIT(unit_name, LAB_PCI, 44, sw, events),            \
		.registers = RING_DWORDS(counters), .constraints = rules, \
		.sources = LIST(source, TICKS(0x01, 2000)),               \
	}

static const struct part {
	unsigned int max_cboxes, max_homes, max_links;
	struct unit ubox, pcu, cbox, ha, imc, qpi, r2pcie, r3qpi;
	struct slot ubox_slot, r2pcie_slot;
	struct slot homes[2], channels[8], links[3], filters[2], r3qpis[3];
} sandy_bridge = {
	.max_cboxes = 8,
	.max_homes = 1,
	.max_links = 2,
	.ubox = UBOX(UBOX_EVENT),
	.pcu = PCU(&snb_switches, PCU_EVENT),
	.cbox = { CBOX(&snb_switches, BASIC_EVENT, 1),
		  .constraints = LIST(constraint, CBOX_CONSTRAINTS),
		  .filter_bits = THREAD_FILTER | SNB_NODE | SNB_STATE | SNB_OPCODE,
		  .filter_uses = snb_filter_uses },
	.ha = HA(&snb_ha_switches, BASIC_EVENT),
	.imc = IMC(&snb_switches, BASIC_EVENT, 800),
	.qpi = QPI(&snb_switches, BASIC_EVENT),
	.r2pcie = BRIDGE("r2pcie", 4, &snb_switches, BASIC_EVENT,
			 LIST(constraint, R2PCIE_CONSTRAINTS)),
	.r3qpi = BRIDGE("r3qpi", 3, &snb_switches, BASIC_EVENT,
			r3qpi_constraints),
	.ubox_slot = { 11, 0, 0x3ce0 },
	.r2pcie_slot = { 19, 1, 0x3c43 },
	.homes = { { 14, 1, 0x3c46 } },
	.channels = { { 16, 0, 0x3cb0 }, { 16, 1, 0x3cb1 },
		      { 16, 4, 0x3cb4 }, { 16, 5, 0x3cb5 } },
	.links = { { 8, 2, 0x3c41 }, { 9, 2, 0x3c42 } },
	.filters = { { 8, 6, 0x3c86 }, { 9, 6, 0x3c96 } },
	.r3qpis = { { 19, 5, 0x3c44 }, { 19, 6, 0x3c45 } },
}, ivy_bridge = {
	.max_cboxes = 15,
	.max_homes = 2,
	.max_links = 3,
	.ubox = UBOX(UBOX_EVENT & ~INVERT),
	.pcu = PCU(&unlisted_switches, PCU_EVENT & ~INVERT),
	.cbox = { CBOX(&unlisted_switches, IVB_EVENT, 2),
		  .constraints = LIST(constraint, CBOX_CONSTRAINTS,
				      { 0x3c, 0x3c, 0x3 }),
		  .filter_bits = THREAD_FILTER | IVB_LINK | IVB_STATE | IVB_NODE |
				 IVB_OPCODE,
		  .filter_uses = ivb_filter_uses },
	.ha = HA(&unlisted_switches, IVB_EVENT),
	.imc = IMC(&ivb_imc_switches, IVB_EVENT, 933),
	.qpi = QPI(&unlisted_switches, IVB_EVENT),
	.r2pcie = BRIDGE("r2pcie", 4, &unlisted_switches, IVB_EVENT,
			 LIST(constraint, R2PCIE_CONSTRAINTS,
			      { 0x13, 0x13, 0x1 }, { 0x28, 0x28, 0x3 })),
	.r3qpi = BRIDGE("r3qpi", 3, &unlisted_switches, IVB_EVENT,
			r3qpi_constraints),
	.ubox_slot = { 11, 0, 0x0e1e },
	.r2pcie_slot = { 19, 1, 0x0e34 },
	.homes = { { 14, 1, 0x0e30 }, { 28, 1, 0x0e38 } },
	.channels = { { 16, 4, 0x0eb4 }, { 16, 5, 0x0eb5 },
		      { 16, 0, 0x0eb0 }, { 16, 1, 0x0eb1 },
		      { 30, 4, 0x0ef4 }, { 30, 5, 0x0ef5 },
		      { 30, 0, 0x0ef0 }, { 30, 1, 0x0ef1 } },
	.links = { { 8, 2, 0x0e32 }, { 9, 2, 0x0e33 }, { 24, 2, 0x0e3a } },
	.filters = { { 8, 6, 0x0e86 }, { 9, 6, 0x0e96 } },
	.r3qpis = { { 19, 5, 0x0e36 }, { 19, 6, 0x0e37 }, { 18, 5, 0x0e3e } },
};

static const struct unit ivb_irp = {
	RING_UNIT("irp", LAB_PCI, 44, &unlisted_switches, IVB_EVENT),
	.registers = LIST(span, { LAB_BOX_CONTROL, 1, 0xf4, 0, 4 },
			  { LAB_CONTROL, 4, 0xd8, 4, 4 },
			  { LAB_COUNTER, 1, 0xa0, 0, 8 },
			  { LAB_COUNTER, 3, 0xb0, 8, 8, 1 }),
	.constraints = irp_constraints,
	.sources = LIST(source, TICKS(0x00, 1000)),
};

/* No match or mask is known for the third link. */
static void add_links(const struct part *part, unsigned int die,
		      struct box *gate)
{
	unsigned int usual = option_flag("ivb-ex") ? part->max_links : 2;
	unsigned int links = option_number("links", usual, part->max_links);

	add_ring_functions(die, gate, &part->qpi, part->links, links);
	for (unsigned int n = 0; n < links && n < COUNT_OF(part->filters); n++)
		add_packet_filter(die, n, part->filters[n]);
	add_ring_functions(die, gate, &part->r3qpi, part->r3qpis,
			   option_number("r3qpis", usual, part->max_links));
}

void build_snbep(unsigned int die)
{
	bool ivy = cpu_model() != SANDY_BRIDGE;
	const struct part *part = ivy ? &ivy_bridge : &sandy_bridge;
	unsigned int homes =
		option_number("homes", part->max_homes, part->max_homes);
	struct box *gate = ivy ? add_gate(&ring_global, die, 0xc00) : NULL;

	option_flag("ivbep");
	/* As Intel's manuals have it, though PCM reads a bit back. */
	settings.write_only_boxes = 1;
	claim_msrs(0xc00, 0xc3f);
	claim_msrs(0xd00, 0xeff);
	add_ring_box(die, gate, &part->ubox, 0, 0);
	add_ring_box(die, gate, &part->pcu, 0, 0);
	add_ring_cboxes(die, gate, &part->cbox, part->max_cboxes, 0x20);

	add_ring_ubox(die, part->ubox_slot);
	add_ring_functions(die, gate, &part->ha, part->homes, homes);
	add_ring_functions(die, gate, &part->imc, part->channels, 4 * homes);
	add_ring_functions(die, gate, &part->r2pcie, &part->r2pcie_slot, 1);
	add_links(part, die, gate);
	if (ivy)
		add_irp(die, gate, &ivb_irp, 0x0e39);

	generation = ivy ? IVB_EP : SNB_EP;
	train_links(die);
}
