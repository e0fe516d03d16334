// SPDX-License-Identifier: GPL-2.0
/*
 * Sandy Bridge-EP, and Ivy Bridge-EP and -EX.
 *
 * Some macros stand for rows of a table; checkpatch ignores: COMPLEX_MACRO,MACRO_ARG_REUSE
 */
#include "platform/intel/models.h"
#include "platform/intel/ring.h"
#include "platform/label.h"
#include "platform/locate.h"
#include "platform/probe.h"

static const struct pmubox_format ubox_formats[] = {
	LONG_EVENT_FIELD, EDGE_FIELD, INV_FIELD, UMASK_FIELD, SHORT_THRESH_FIELD,
	{}
};

static const struct pmubox_type ubox = {
	.name = "ubox",
	.ops = &pmubox_msr_ops,
	.num_boxes = 1,
	COUNTERS(2, 44),
	.event_ctl = 0xc10,
	.perf_ctr = 0xc16,
	FIXED_COUNTER(44, 0xc08, 0xc09),
	.formats = ubox_formats,
};

static const struct pmubox_freeze_reg ivb_freeze = RING_FREEZE(0xc00);

/* pcu */

static const struct pmubox_format snb_pcu_formats[] = {
	LONG_EVENT_FIELD, INV_FIELD, RING_PCU_FIELDS,
	{}
};

static const struct pmubox_format ivb_pcu_formats[] = { LONG_EVENT_FIELD, RING_PCU_FIELDS, {} };

/* Intel's lists give the first band's byte to the demotions of each core too. */
#define DEMOTIONS(code, wild)	{ BIT(21) | (0xff & ~(wild)), code, 0xff }

static const struct pmubox_filter pcu_filters[] = {
	BAND_FILTERS,
	DEMOTIONS(0x1e, 1), DEMOTIONS(0x20, 3), DEMOTIONS(0x24, 1),
	DEMOTIONS(0x40, 3), DEMOTIONS(0x44, 1), DEMOTIONS(0x46, 0),
	{}
};

#define PCU \
	CLASSIC_PCU(0xc24, 0xc30, 0xc36, 0xc34), .event_mask = CLASSIC_PCU_BITS | BIT(21), \
	.filters = pcu_filters

static const struct pmubox_type snb_pcu = { PCU, .formats = snb_pcu_formats };
static const struct pmubox_type ivb_pcu = { PCU, .formats = ivb_pcu_formats };

/* cbox: a slice of the last-level cache */

static const struct pmubox_constraint cbox_constraints[] = {
	PMUBOX_CODES(0x01, 0x01, 0x1),
	PMUBOX_CODES(0x11, 0x11, 0x1),
	PMUBOX_CODES(0x36, 0x36, 0x1),
	PMUBOX_CODES(0x3b, 0x3b, 0x1),
	PMUBOX_CODES(0x02, 0x07, 0x3),
	PMUBOX_CODES(0x09, 0x09, 0x3),
	PMUBOX_CODES(0x12, 0x14, 0x3),
	PMUBOX_CODES(0x21, 0x21, 0x3),
	PMUBOX_CODES(0x23, 0x23, 0x3),
	PMUBOX_CODES(0x31, 0x39, 0x3),
	PMUBOX_CODES(0x3c, 0x3c, 0x3),
	PMUBOX_CODES(0x1b, 0x1e, 0xc),
	PMUBOX_CODES(0x1f, 0x1f, 0xe),
	{}
};

#define THREAD		GENMASK_ULL(4, 0)
#define SNB_NODE	GENMASK_ULL(17, 10)
#define SNB_STATE	GENMASK_ULL(22, 18)
#define SNB_OPCODE	GENMASK_ULL(31, 23)
#define IVB_LINK	GENMASK_ULL(8, 5)
#define IVB_STATE	GENMASK_ULL(22, 17)

static const struct pmubox_default cbox_defaults[] = { THREAD_IMPLIES_TID_EN(THREAD), {} };

static const struct pmubox_format snb_cbox_formats[] = {
	EVENT_FIELD, EDGE_FIELD, INV_FIELD, UMASK_FIELD, THRESH_FIELD, TID_EN_FIELD,
	{ "filter_tid", THREAD, 1 },
	{ "filter_nid", SNB_NODE, 1 },
	{ "filter_state", SNB_STATE, 1 },
	{ "filter_opc", SNB_OPCODE, 1 },
	{}
};

static const struct pmubox_filter snb_cbox_filters[] = {
	CBOX_FILTERS(THREAD, SNB_STATE, SNB_NODE, SNB_OPCODE),
	{}
};

static const struct pmubox_format ivb_cbox_formats[] = {
	EVENT_FIELD, EDGE_FIELD, UMASK_FIELD, THRESH_FIELD, TID_EN_FIELD,
	{ "filter_tid", THREAD, 1 },
	{ "filter_link", IVB_LINK, 1 },
	{ "filter_state", IVB_STATE, 1 },
	SECOND_FILTER_FIELDS,
	{}
};

static const struct pmubox_filter ivb_cbox_filters[] = {
	CBOX_FILTERS(THREAD, IVB_STATE, NODE, OPCODE),
	{ 0x10ff, 0x1031, IVB_LINK },
	{}
};

#define DEVICE_TRAFFIC \
	DEVICE_LINES("pcie_read_bytes_snooped", "filter_opc=0x19e", \
		     "Data that devices read from memory, with a snoop"), \
	DEVICE_LINES("pcie_read_bytes_unsnooped", "filter_opc=0x1e4", \
		     "Data that devices read from memory, with no snoop"), \
	DEVICE_LINES("pcie_write_bytes_cached", "filter_opc=0x19c", \
		     "Data that devices wrote into the last-level cache"), \
	DEVICE_LINES("pcie_write_bytes_uncached", "filter_opc=0x194", \
		     "Data that devices wrote past the cache, with a snoop"), \
	DEVICE_LINES("pcie_write_bytes_unsnooped", "filter_opc=0x1e6", \
		     "Whole lines that devices wrote, with no snoop"), \
	DEVICE_LINES("pcie_write_bytes_partial", "filter_opc=0x1e5", \
		     "Lines of which devices wrote a part, with no snoop")

static const struct pmubox_named_event snb_cbox_totals[] = {
	LOOKUPS(0x03, 0x1f, "Reads of data"), TO_ANY(READ_LATENCY, MISSED_DATA(0x03)),
	DEVICE_TRAFFIC,
	{}
};

static const struct pmubox_named_event ivb_cbox_totals[] = {
	LOOKUPS(0x11, 0x3f, "Lookups"), READS_BY_HOME, DEVICE_TRAFFIC,
	{}
};

#define CBOX \
	.name = "cbox", .ops = &pmubox_msr_ops, .msr_offset = 0x20, COUNTERS(4, 44), \
	CLASSIC_BOX_CTL(0xd04), .event_ctl = 0xd10, .perf_ctr = 0xd16, \
	.constraints = cbox_constraints, .defaults = cbox_defaults

static const struct pmubox_type snb_cbox = {
	CBOX,
	.num_boxes = 8,
	.shared_regs = { { .offset = 0xd14, .bits = 32 } },
	.filters = snb_cbox_filters,
	.formats = snb_cbox_formats,
	.socket_events = snb_cbox_totals,
};

static const struct pmubox_type ivb_cbox = {
	CBOX,
	.num_boxes = 15,
	.shared_regs = {
		{ .offset = 0xd14, .bits = 32 },
		{ .offset = 0xd1a, .shift = 32, .bits = 32 },
	},
	.filters = ivb_cbox_filters,
	.formats = ivb_cbox_formats,
	.socket_events = ivb_cbox_totals,
};

/* The PCI units */

static const struct pmubox_type ha = { RING_PCI_BOX("ha", 4, 48) };

static const struct pmubox_named_event imc_events[] = {
	CHANNEL_CLOCK("event=0xff,umask=0x00"),
	CHANNEL_READS(CLASSIC_CAS_READ), CHANNEL_WRITES(CLASSIC_CAS_WRITE),
	{}
};

static const struct pmubox_type snb_imc = { PCI_CHANNEL(imc_events) };
static const struct pmubox_type ivb_imc = {
	PCI_CHANNEL(imc_events),
	.box_always = GENMASK(17, 16),
};

static const struct pmubox_format snb_qpi_formats[] = { QPI_FIELDS, INV_FIELD, {} };
static const struct pmubox_format ivb_qpi_formats[] = { QPI_FIELDS, {} };

static const struct pmubox_named_event snb_qpi_events[] = {
	PLAIN_EVENT("clockticks", "event=0x14", "Clock cycles of the link"),
	PLAIN_EVENT("txl_flits_active", "event=0x00,umask=0x06", "Flits sent, less the idle ones"),
	PLAIN_EVENT("drs_data", "event=0x102,umask=0x08", "Flits of data received in responses"),
	PLAIN_EVENT("ncb_data", "event=0x103,umask=0x04", "Flits of non-coherent data received"),
	{}
};

/* Intel's UNC_Q_RxL_FLITS_G0: .DATA, and that with .NON_DATA. */
static const struct pmubox_named_event qpi_totals[] = {
	QPI_SENT, LINK_RECEIVED("event=0x01,umask=0x02", "8"),
	LINK_BUSY("receive", "received", "event=0x01,umask=0x06", "8"),
	{}
};

static const struct pmubox_type snb_qpi = {
	QPI_BOX,
	.formats = snb_qpi_formats,
	.events = snb_qpi_events,
	.socket_events = qpi_totals,
};

static const struct pmubox_type ivb_qpi = {
	QPI_BOX,
	.formats = ivb_qpi_formats,
	.socket_events = qpi_totals,
};

static const struct pmubox_constraint r2pcie_constraints[] = {
	PMUBOX_CODES(0x12, 0x13, 0x1),
	PMUBOX_CODES(0x23, 0x23, 0x1),
	PMUBOX_CODES(0x25, 0x25, 0x1),
	PMUBOX_CODES(0x10, 0x11, 0x3),
	PMUBOX_CODES(0x24, 0x26, 0x3),
	PMUBOX_CODES(0x28, 0x28, 0x3),
	PMUBOX_CODES(0x32, 0x34, 0x3),
	{}
};

static const struct pmubox_type r2pcie = {
	RING_PCI_BOX("r2pcie", 4, 44),
	.constraints = r2pcie_constraints,
};

static const struct pmubox_constraint r3qpi_constraints[] = {
	PMUBOX_CODES(0x13, 0x13, 0x1),
	PMUBOX_CODES(0x10, 0x12, 0x3),
	PMUBOX_CODES(0x20, 0x26, 0x3),
	PMUBOX_CODES(0x28, 0x34, 0x3),
	PMUBOX_CODES(0x36, 0x39, 0x3),
	{}
};

static const struct pmubox_type r3qpi = {
	RING_PCI_BOX("r3qpi", 3, 44),
	.constraints = r3qpi_constraints,
};

/* Two more counters follow at a smaller step. Intel's list puts no event on those. */
static const struct pmubox_type irp = {
	RING_PCI_BOX("irp", 2, 44),
	.ctr_step = 0x10,
};

static const struct pmubox_function snb_has[] = { { 0x3c46 } };
static const struct pmubox_function snb_imcs[] = { { 0x3cb0 }, { 0x3cb1 }, { 0x3cb4 }, { 0x3cb5 } };
static const struct pmubox_function snb_qpis[] = {
	{ 0x3c41, .filter = 0x3c86 }, { 0x3c42, .filter = 0x3c96 },
};

static const struct pmubox_function snb_r2pcies[] = { { 0x3c43 } };
static const struct pmubox_function snb_r3qpis[] = { { 0x3c44 }, { 0x3c45 } };

static const struct pmubox_unit snb_units[] = {
	{ MSR_UNIT(&ubox), USE(ALWAYS) },
	{ MSR_UNIT(&snb_pcu), CLOCK(0x00), USE(ALWAYS) },
	{ RING_SLICES(&snb_cbox) },
	{ PCI_UNIT(&ha, snb_has), CLOCK(0x00) },
	{ PCI_UNIT(&snb_imc, snb_imcs), .label = pmubox_label_channel, CLOCK(0x00) },
	{ PCI_UNIT(&snb_qpi, snb_qpis), USE(LINK) },
	{ PCI_UNIT(&r2pcie, snb_r2pcies), CLOCK(0x01) },
	{ PCI_UNIT(&r3qpi, snb_r3qpis), CLOCK(0x01), USE(LINK) },
	{}
};

static const struct pmubox_function ivb_has[] = { { 0x0e30 }, { 0x0e38 } };
static const struct pmubox_function ivb_imcs[] = {
	{ 0x0eb4 }, { 0x0eb5 }, { 0x0eb0 }, { 0x0eb1 },
	{ 0x0ef4 }, { 0x0ef5 }, { 0x0ef0 }, { 0x0ef1 },
};

/* No source says where the third link's filter is. */
static const struct pmubox_function ivb_qpis[] = {
	{ 0x0e32, .filter = 0x0e86 }, { 0x0e33, .filter = 0x0e96 }, { 0x0e3a },
};

static const struct pmubox_function ivb_r2pcies[] = { { 0x0e34 } };
static const struct pmubox_function ivb_r3qpis[] = { { 0x0e36 }, { 0x0e37 }, { 0x0e3e } };
static const struct pmubox_function ivb_irps[] = { { 0x0e39 } };

static const struct pmubox_unit ivb_units[] = {
	{ MSR_UNIT(&ubox), .freeze = &ivb_freeze, USE(ALWAYS) },
	{ MSR_UNIT(&ivb_pcu), CLOCK(0x00), USE(ALWAYS) },
	{ RING_SLICES(&ivb_cbox) },
	{ PCI_UNIT(&ha, ivb_has), CLOCK(0x00) },
	{ PCI_UNIT(&ivb_imc, ivb_imcs), .label = pmubox_label_channel, CLOCK(0x00) },
	{ PCI_UNIT(&ivb_qpi, ivb_qpis), CLOCK(0x14), USE(LINK) },
	{ PCI_UNIT(&r2pcie, ivb_r2pcies), CLOCK(0x01) },
	{ PCI_UNIT(&r3qpi, ivb_r3qpis), CLOCK(0x01), USE(LINK) },
	{ PCI_UNIT(&irp, ivb_irps), CLOCK(0x00) },
	{}
};

const struct pmubox_family pmubox_snbep = {
	.name = "Sandy Bridge-EP",
	.unlisted = snb_units,
	RING_UBOX(0x3ce0),
};

const struct pmubox_family pmubox_ivbep = {
	.name = "Ivy Bridge-EP",
	.unlisted = ivb_units,
	/* Linux drops inv on every unit, and no source says that it works. */
	.reserved = BIT(23),
	RING_UBOX(0x0e1e),
};
