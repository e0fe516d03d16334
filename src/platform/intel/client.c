// SPDX-License-Identifier: GPL-2.0
/* Desktop and laptop CPUs, from Sandy Bridge to Raptor Lake. */
#include "compat/cpu.h"
#include "platform/intel/mchbar.h"
#include "platform/intel/models.h"
#include "platform/label.h"
#include "platform/locate.h"
#include "platform/probe.h"

/* One bit of one MSR enables all the MSR units. */
#define ENABLED_BY(msr) \
	.ops = &pmubox_msr_ops, .global_ctl = msr, .global_enable = BIT(29)
#define SNB_GLOBAL	ENABLED_BY(0x391)
#define SKL_GLOBAL	ENABLED_BY(0xe01)
#define ADL_GLOBAL	ENABLED_BY(0x2ff0)

#define TWO_COUNTERS(ctl, ctr)	COUNTERS(2, 44), .event_ctl = ctl, .perf_ctr = ctr

/* Sources give the clock 44 or 48 bits.  The lower is right either way. */
#define SKL_CLOCK	FIXED_COUNTER(44, 0x394, 0x395)
#define ADL_CLOCK	FIXED_COUNTER(44, 0x2fde, 0x2fdf)

static const struct pmubox_format cmask_formats[] = {
	EVENT_FIELD, EDGE_FIELD, INV_FIELD, UMASK_FIELD,
	FIELD("cmask", 24, 28),
	{}
};

/* cbox: a slice of the last-level cache */

static const u32 skl_cbox_offsets[] = {
	0x00, 0x10, 0x20, 0x30, 0x40, 0x50, 0x60, 0x870,
};

static const struct pmubox_named_event skl_cbox_events[] = {
	PLAIN_EVENT("clockticks", "event=0xff,umask=0x00",
		    "Uncore clock cycles; on box 0 only"),
	{}
};

/* Intel's UNC_CBO_CACHE_LOOKUP.ANY_MESI and .ANY_I. */
static const struct pmubox_named_event skl_cbox_totals[] =
	LLC_TOTALS("event=0x34,umask=0x8f", "event=0x34,umask=0x88");

#define CBOX_WITH_CLOCK \
	.name = "cbox", TWO_COUNTERS(0x700, 0x706), SKL_CLOCK, .single_fixed = true, \
	.formats = cmask_formats, .events = skl_cbox_events, .socket_events = skl_cbox_totals

static const struct pmubox_type snb_cbox = {
	CBOX_WITH_CLOCK,
	SNB_GLOBAL,
	.num_boxes = 4,
	.msr_offset = 0x10,
};

static const struct pmubox_type skl_cbox = {
	CBOX_WITH_CLOCK,
	SKL_GLOBAL,
	.num_boxes = ARRAY_SIZE(skl_cbox_offsets),
	.msr_offsets = skl_cbox_offsets,
};

/*
 * A core that is turned off may keep its slice, and the MSR may count the graphics
 * as one more.  No die has nine slices; where a ninth and tenth are is not known.
 */
static unsigned int count_skl_cboxes(unsigned int die)
{
	unsigned int cores = topology_num_cores_per_package();
	unsigned int boxes = pmubox_count_cboxes(die);

	if (boxes <= cores)
		return cores;
	if (boxes > skl_cbox.num_boxes)
		return round_down(boxes, 2);
	return boxes - !pmubox_is_control(die, skl_cbox.event_ctl +
					       skl_cbox_offsets[boxes - 1]);
}

static const struct pmubox_type tgl_cbox = {
	.name = "cbox",
	SKL_GLOBAL,
	.num_boxes = MAX_CBOXES,
	.msr_offset = 8,
	TWO_COUNTERS(0x700, 0x702),
	.formats = cmask_formats,
};

static const struct pmubox_format adl_cbox_formats[] = {
	EVENT_FIELD, EDGE_FIELD, INV_FIELD, UMASK_FIELD,
	FIELD("threshold", 24, 29),
	{}
};

static const struct pmubox_type adl_cbox = {
	.name = "cbox",
	ADL_GLOBAL,
	.num_boxes = MAX_CBOXES,
	.msr_offset = 8,
	TWO_COUNTERS(0x2000, 0x2002),
	.formats = adl_cbox_formats,
};

/* arb: the arbiter of requests that leave the cores */

static const struct pmubox_constraint arb_constraints[] = {
	PMUBOX_CODES(0x80, 0x80, 0x1),
	PMUBOX_CODES(0x83, 0x83, 0x1),
	PMUBOX_CODES(0x85, 0x85, 0x1),
	{}
};

#define ONE_ARB \
	.name = "arb", .num_boxes = 1, TWO_COUNTERS(0x3b2, 0x3b0), \
	.constraints = arb_constraints, .formats = cmask_formats

static const struct pmubox_type snb_arb = { ONE_ARB, SNB_GLOBAL };
static const struct pmubox_type skl_arb = { ONE_ARB, SKL_GLOBAL };

/* Only the second of those counters works here. */
static const struct pmubox_type icl_arb = {
	.name = "arb",
	SKL_GLOBAL,
	.num_boxes = 1,
	COUNTERS(1, 44),
	.event_ctl = 0x3b3,
	.perf_ctr = 0x3b1,
	.formats = cmask_formats,
};

static const struct pmubox_type adl_arb = {
	.name = "arb",
	ADL_GLOBAL,
	.num_boxes = 2,
	.msr_offset = 8,
	TWO_COUNTERS(0x2fd0, 0x2fd2),
	.constraints = arb_constraints,
	.formats = cmask_formats,
};

/* clock: the fixed counter alone */

#define CLOCK_UNIT \
	.name = "clock", .num_boxes = 1, .formats = pmubox_event_only_formats, \
	.events = pmubox_clock_events

static const struct pmubox_type tgl_clock = {
	CLOCK_UNIT,
	SKL_GLOBAL,
	SKL_CLOCK,
};

static const struct pmubox_type adl_clock = {
	CLOCK_UNIT,
	ADL_GLOBAL,
	ADL_CLOCK,
};

/* The memory controller, up to Rocket Lake */

static const struct pmubox_free_running skl_imc_rows[] = {
	{ .config = 1, .config_step = 1, .count = 2, .bits = 32,
	  .offset = 0x50, .step = 4 },
	{ .config = 3, .config_step = 1, .count = 3, .bits = 32,
	  .offset = 0x40, .step = 4 },
	{}
};

static const struct pmubox_named_event skl_imc_events[] = {
	LINE_EVENT("data_reads", "event=0x01", "Data read from memory"),
	LINE_EVENT("data_writes", "event=0x02", "Data written to memory"),
	LINE_EVENT("gt_requests", "event=0x03", "Traffic of the graphics"),
	LINE_EVENT("ia_requests", "event=0x04", "Traffic of the cores"),
	LINE_EVENT("io_requests", "event=0x05", "Traffic of I/O devices"),
	{}
};

static const struct pmubox_named_event skl_imc_totals[] =
	MEMORY_TOTALS("event=0x01", "event=0x02");

static const struct pmubox_type skl_imc = {
	.name = "imc",
	.ops = &pmubox_mmio_ops,
	.num_boxes = 1,
	.window = 0x100,
	.free_running = skl_imc_rows,
	/* 137 GB/s, twice what two channels of DDR4 carry. */
	.max_rate = BIT_ULL(31),
	.formats = pmubox_event_only_formats,
	.events = skl_imc_events,
	.socket_events = skl_imc_totals,
};

static const struct pmubox_unit snb_units[] = {
	{ &snb_cbox, .locate = pmubox_locate_slices, USE(ALWAYS) },
	{ MSR_UNIT(&snb_arb) },
	{ MCHBAR_UNIT(&skl_imc, 0x5000) },
	{}
};

static const struct pmubox_unit skl_units[] = {
	{ MSR_UNIT(&skl_cbox), .count = count_skl_cboxes, USE(ALWAYS) },
	{ MSR_UNIT(&skl_arb) },
	{ MCHBAR_UNIT(&skl_imc, 0x5000) },
	{}
};

static const struct pmubox_unit icl_units[] = {
	{ MSR_UNIT(&tgl_cbox), .count = pmubox_count_cboxes, USE(ALWAYS) },
	{ MSR_UNIT(&icl_arb) },
	{ MSR_UNIT(&tgl_clock), USE(ALWAYS) },
	{ MCHBAR_UNIT(&skl_imc, 0x5000) },
	{}
};

static const struct pmubox_unit rkl_units[] = {
	{ MSR_UNIT(&tgl_cbox), .count = pmubox_count_cboxes, USE(ALWAYS) },
	{ MSR_UNIT(&skl_arb) },
	{ MSR_UNIT(&tgl_clock), USE(ALWAYS) },
	{ MCHBAR_UNIT(&skl_imc, 0x5000) },
	{}
};

static const struct pmubox_unit tgl_l_units[] = {
	{ MSR_UNIT(&tgl_cbox), .count = pmubox_count_cboxes, USE(ALWAYS) },
	{ MSR_UNIT(&skl_arb) },
	{ MSR_UNIT(&tgl_clock), USE(ALWAYS) },
	{ MCHBAR_UNIT(&pmubox_client_imc_stand_in, 0x5000) },
	{}
};

static const struct pmubox_unit tgl_units[] = {
	{ MSR_UNIT(&tgl_cbox), .count = pmubox_count_cboxes, USE(ALWAYS) },
	{ MSR_UNIT(&skl_arb) },
	{ MSR_UNIT(&tgl_clock), USE(ALWAYS) },
	{ MCHBAR_UNIT(&pmubox_client_imc_stand_in, 0xd800) },
	{}
};

static const struct pmubox_unit adl_units[] = {
	{ MSR_UNIT(&adl_cbox), .count = pmubox_count_cboxes, USE(ALWAYS) },
	{ MSR_UNIT(&adl_arb) },
	{ MSR_UNIT(&adl_clock), USE(ALWAYS) },
	{ CLIENT_IMC, CLOCK(0x01) },
	{ CLIENT_IMC_FREE_RUNNING },
	{}
};

const struct pmubox_family pmubox_snb = {
	.name = "Sandy Bridge to Broadwell",
	.unlisted = snb_units,
};

const struct pmubox_family pmubox_skl = {
	.name = "Skylake to Comet Lake",
	.unlisted = skl_units,
};

const struct pmubox_family pmubox_icl = {
	.name = "Ice Lake",
	.unlisted = icl_units,
};

const struct pmubox_family pmubox_rkl = {
	.name = "Rocket Lake",
	.unlisted = rkl_units,
};

const struct pmubox_family pmubox_tgl_l = {
	.name = "Tiger Lake",
	.unlisted = tgl_l_units,
};

const struct pmubox_family pmubox_tgl = {
	.name = "Tiger Lake-H",
	.unlisted = tgl_units,
};

const struct pmubox_family pmubox_adl = {
	.name = "Alder Lake or Raptor Lake",
	.unlisted = adl_units,
};
