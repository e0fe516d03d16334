// SPDX-License-Identifier: GPL-2.0
/* Core Ultra: Meteor, Arrow, Lunar, Panther, Wildcat and Nova Lake. */
#include "platform/intel/mchbar.h"
#include "platform/intel/models.h"
#include "platform/label.h"
#include "platform/locate.h"

/*
 * No source says which units each of these MSRs starts, or whether it reads back. So all
 * are opened for any event, none is ever closed, and one that is seen closed stops all.
 */
#define GATE(msr)	{ .address = msr, .freeze = BIT(29), .release = BIT(29) }

/* The MSR units differ only in their addresses. */

/* Some of perf's metrics use the name that the threshold had on earlier CPUs. */
static const struct pmubox_format box_formats[] = {
	EVENT_FIELD, EDGE_FIELD, INV_FIELD, UMASK_FIELD,
	FIELD("threshold", 24, 29),
	FIELD("cmask", 24, 29),
	{}
};

#define BOX \
	.ops = &pmubox_msr_ops, .msr_offset = 0x10, COUNTERS(2, 48), .event_ctl = 2, \
	.perf_ctr = 8, .formats = box_formats

static const struct pmubox_constraint arb_constraints[] = {
	PMUBOX_CODES(0x85, 0x85, 0x1),
	{}
};

static const struct pmubox_type box = { BOX };
static const struct pmubox_type arb = { BOX, .constraints = arb_constraints };
/* perf looks for its events under that name. */
static const struct pmubox_type hac_cbox = { BOX, .alias = "hac_cbo" };

static const struct pmubox_type clock = {
	.ops = &pmubox_msr_ops,
	.msr_offset = 0x140,
	FIXED_COUNTER(48, 2, 8),
	.formats = pmubox_event_only_formats,
	.events = pmubox_clock_events,
};

#define BOXES(kind, unit, boxes, msr) \
	MSR_UNIT(kind), .name = unit, .num_boxes = boxes, .offset = msr
/* From Lunar Lake on, only the most that a part can have is known. */
#define SLICES(most, msr) \
	.type = &box, .locate = pmubox_locate_present, .name = "cbox", .num_boxes = most, \
	.offset = msr

/*
 * Intel's UNC_M_RD_DATA and _WR_DATA. The CAS events and the free-running counters count
 * commands, which move either 32 or 64 bytes.
 */
static const struct pmubox_named_event memory_totals[] = {
	MEMORY_BYTES_OF("32", "event=0x3a", "event=0x3b"),
	{}
};

static const struct pmubox_totals totals[] = {
	{ "imc", memory_totals },
	{}
};

/* Meteor Lake and Arrow Lake */

static const struct pmubox_unit mtl_units[] = {
	{ BOXES(&box, "cbox", MAX_CBOXES, 0x2440), .count = pmubox_count_cboxes },
	{ BOXES(&arb, "arb", 2, 0x2410) },
	{ BOXES(&clock, "cncu", 1, 0x2400), USE(ALWAYS) },
	{ BOXES(&hac_cbox, "hac_cbox", 2, 0x2040) },
	{ BOXES(&box, "hac_arb", 2, 0x2010) },
	{ BOXES(&clock, "sncu", 1, 0x2000), USE(ALWAYS) },
	{ CLIENT_IMC },
	{ CLIENT_IMC_FREE_RUNNING },
	{}
};

static const struct pmubox_freeze_reg mtl_gates[] = { GATE(0x240e), GATE(0x200e), {} };

const struct pmubox_family pmubox_mtl = {
	.name = "Meteor Lake or Arrow Lake",
	.unlisted = mtl_units,
	.gates = mtl_gates,
	.totals = totals,
};

/* Lunar Lake */

static const struct pmubox_format hbo_formats[] = {
	EVENT_FIELD, EDGE_FIELD, INV_FIELD, UMASK_FIELD,
	FIELD("threshold", 24, 31),
	{}
};

static const struct pmubox_type lnl_hbo = {
	.name = "hbo",
	.ops = &pmubox_mmio_ops,
	.num_boxes = 2,
	.window = 0x1000,
	.num_counters = 4,
	.perf_ctr_bits = 64,
	.box_ctl = 0x548,
	.box_freeze = BIT(0),
	.box_reset = GENMASK(2, 1),
	.event_ctl = 0x550,
	.perf_ctr = 0x570,
	.formats = hbo_formats,
};

/* From SAFBAR. The sncu is left out, since the one source has its registers overlap. */
#define LNL_SNCU	0xe4b000ULL
#define LNL_HBO_1	0xe53000
#define LNL_HBO_0	0xe54000

static const struct pmubox_freeze_reg lnl_freeze = {
	.address = LNL_SNCU + 0x700 - LNL_HBO_1,
	.freeze = BIT(0),
};

static const struct pmubox_unit lnl_units[] = {
	{ SLICES(4, 0x2440) },
	{ BOXES(&box, "arb", 2, 0x2410) },
	{ &lnl_hbo, .locate = pmubox_locate_safbar, .offset = LNL_HBO_0,
	  .step = LNL_HBO_1 - LNL_HBO_0, .freeze = &lnl_freeze },
	{ CLIENT_IMC, CLOCK(0x01) },
	{ CLIENT_IMC_FREE_RUNNING },
	{}
};

static const struct pmubox_freeze_reg lnl_gates[] = { GATE(0x240e), {} };

const struct pmubox_family pmubox_lnl = {
	.name = "Lunar Lake",
	.unlisted = lnl_units,
	.gates = lnl_gates,
	.totals = totals,
};

/* From Panther Lake on, a discovery table has the MMIO units. */

/* They start frozen, and the table's global entry need not name this register. */
static const struct pmubox_freeze_reg sncu_freeze = {
	.address = 0x380,
	.freeze = BIT(0),
};

#define LISTED(number, unit)	.id = number, .type = &pmubox_basic_type, .name = unit
#define LISTED_IMC		LISTED(6, "imc"), .label = pmubox_label_channel
#define LISTED_SNCU		LISTED(34, "sncu"), .freeze = &sncu_freeze, .freeze_each = true
#define LISTED_HBO		LISTED(41, "hbo")

static const struct pmubox_unit ptl_listed[] = {
	{ LISTED_IMC, CLOCK(0x01) }, { LISTED_SNCU }, { LISTED_HBO },
	{}
};

static const struct pmubox_unit ptl_unlisted[] = {
	{ SLICES(6, 0x2440) },
	{ BOXES(&box, "santa", 2, 0x2410) },
	{ BOXES(&box, "ia_core_bridge", 1, 0x2020) },
	{ BOXES(&clock, "cncu", 2, 0x2400) },
	{ CLIENT_IMC_FREE_RUNNING },
	{}
};

static const struct pmubox_source ptl_sources[] = { { .msr = 0x201e }, {} };
static const struct pmubox_freeze_reg ptl_gates[] = { GATE(0x240e), GATE(0x254e), {} };

const struct pmubox_family pmubox_ptl = {
	.name = "Panther Lake or Wildcat Lake",
	.sources = ptl_sources,
	.listed = ptl_listed,
	.unlisted = ptl_unlisted,
	.fixed_msrs = true,
	.gates = ptl_gates,
	.totals = totals,
};

static const struct pmubox_unit nvl_listed[] = {
	{ LISTED_IMC }, { LISTED_SNCU }, { LISTED_HBO },
	{}
};

static const struct pmubox_unit nvl_unlisted[] = {
	{ SLICES(12, 0x2100) },
	{ BOXES(&box, "santa", 2, 0x2040) },
	{ BOXES(&clock, "cncu", 1, 0x2020), USE(ALWAYS) },
	{ CLIENT_IMC_FREE_RUNNING },
	{}
};

static const struct pmubox_source nvl_sources[] = { { .msr = 0x711 }, {} };
static const struct pmubox_freeze_reg nvl_gates[] = { GATE(0x202e), {} };

const struct pmubox_family pmubox_nvl = {
	.name = "Nova Lake",
	.sources = nvl_sources,
	.listed = nvl_listed,
	.unlisted = nvl_unlisted,
	.fixed_msrs = true,
	.gates = nvl_gates,
	.totals = totals,
};
