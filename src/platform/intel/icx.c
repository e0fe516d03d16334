// SPDX-License-Identifier: GPL-2.0
/* Ice Lake-SP and Ice Lake-D. */
#include "platform/intel/layouts.h"
#include "platform/intel/models.h"
#include "platform/label.h"
#include "platform/locate.h"
#include "platform/stacks.h"

#define TID_EN	BIT(19)

/* Fourteen MSRs each, in three runs. */
static const u32 cha_bases[] = {
	0xe00, 0xe0e, 0xe1c, 0xe2a, 0xe38, 0xe46, 0xe54, 0xe62, 0xe70,
	0xe7e, 0xe8c, 0xe9a, 0xea8, 0xeb6, 0xec4, 0xed2, 0xee0, 0xeee,

	0xf0a, 0xf18, 0xf26, 0xf34, 0xf42, 0xf50, 0xf5e, 0xf6c,
	0xf7a, 0xf88, 0xf96, 0xfa4, 0xfb2, 0xfc0, 0xfce, 0xfdc,

	0xb60, 0xb6e, 0xb7c, 0xb8a, 0xb98, 0xba6,
};

static const struct pmubox_format cha_formats[] = {
	EVENT_FIELD, EDGE_FIELD, INV_FIELD, WIDE_UMASK_FIELD(57), THRESH_FIELD,
	UMASK_EXT_FIELD(57),
	{ "tid_en", TID_EN },
	FILTER("filter_tid", 0, 9),
	{}
};

static const struct pmubox_filter cha_filters[] = {
	{ TID_EN, TID_EN, GENMASK_ULL(9, 0) },
	{}
};

static const struct pmubox_named_event cha_totals[] = {
	CORE_REQUESTS, CORE_READS, LLC_CLOCK("event=0x00"),
	{}
};

static const struct pmubox_type cha = {
	.name = "cha",
	.ops = &pmubox_msr_ops,
	.num_boxes = ARRAY_SIZE(cha_bases),
	.msr_offsets = cha_bases,
	CLASSIC_COUNTERS(4),
	CLASSIC_BOX_CTL(0),
	.event_ctl = 1,
	.perf_ctr = 8,
	.constraints = pmubox_cha_constraints,
	.shared_regs = { { .offset = 5, .bits = 10 } },
	.filters = cha_filters,
	.formats = cha_formats,
	.socket_events = cha_totals,
};

static unsigned int count_chas(unsigned int die)
{
	return pmubox_count_chas(die, 0x345b, U64_MAX);
}

static const u32 stack_offsets[] = { 0x00, 0x20, 0x40, 0x90, 0xb0, 0xd0 };

#define STACK_UNIT \
	.ops = &pmubox_msr_ops, .num_boxes = ARRAY_SIZE(stack_offsets), \
	.msr_offsets = stack_offsets

static const struct pmubox_type m2pcie = {
	.name = "m2pcie",
	STACK_UNIT,
	CLASSIC_COUNTERS(4),
	CLASSIC_BOX_CTL(0xa40),
	.event_ctl = 0xa46,
	.perf_ctr = 0xa41,
	.constraints = pmubox_m2pcie_constraints,
	.formats = pmubox_basic_formats,
};

static const struct pmubox_type irp = {
	.name = "irp",
	STACK_UNIT,
	CLASSIC_COUNTERS(2),
	CLASSIC_BOX_CTL(0xa4a),
	.event_ctl = 0xa4d,
	.perf_ctr = 0xa4b,
	.formats = pmubox_basic_formats,
};

static const struct pmubox_constraint iio_constraints[] = {
	PMUBOX_CODES(0x02, 0x03, 0x3),
	PMUBOX_CODES(0x83, 0x83, 0x3),
	PMUBOX_CODES(0x88, 0x88, 0xc),
	PMUBOX_CODES(0xc0, 0xc0, 0xc),
	PMUBOX_CODES(0xc5, 0xc5, 0xc),
	PMUBOX_CODES(0xd5, 0xd5, 0xc),
	{}
};

static const struct pmubox_type iio = {
	.name = "iio",
	STACK_UNIT,
	CLASSIC_COUNTERS(4),
	CLASSIC_BOX_CTL(0xa50),
	.event_ctl = 0xa58,
	.perf_ctr = 0xa51,
	.constraints = iio_constraints,
	.formats = pmubox_iio_formats,
	.socket_events = pmubox_pcie_totals,
};

static const u32 inbound_offsets[] = { 0x00, 0x10, 0x20, 0x90, 0xa0, 0xb0 };

static const struct pmubox_free_running iio_rows[] = {
	{ FREE_RUNNING(0x10, 1, 48), .offset = 0xa55,
	  .box_offsets = stack_offsets },
	{ FREE_RUNNING(0x20, 8, 48), .offset = 0xaa0, .step = 1,
	  .box_offsets = inbound_offsets },
	{}
};

static const struct pmubox_type iio_free_running = {
	FREE_RUNNING_UNIT("iio", msr, iio_rows, pmubox_iio_free_running_events),
	.num_boxes = ARRAY_SIZE(stack_offsets),
};

static const struct pmubox_function m2m_functions[] = {
	{ 0x344a, 12, 0 }, { 0x344a, 13, 0 }, { 0x344a, 14, 0 },
	{ 0x344a, 15, 0 },
};

static const struct pmubox_format m2m_formats[] = {
	EVENT_FIELD, EDGE_FIELD, INV_FIELD, WIDE_UMASK_FIELD(39), THRESH_FIELD,
	{}
};

static const struct pmubox_type m2m = {
	.name = "m2m",
	.ops = &pmubox_pci_ops,
	.num_boxes = ARRAY_SIZE(m2m_functions),
	CLASSIC_COUNTERS(4),
	CLASSIC_BOX_CTL(0x438),
	.event_ctl = 0x468,
	.ctl_step = 8,
	.perf_ctr = 0x440,
	.formats = m2m_formats,
};

static const struct pmubox_function upi_functions[] = {
	{ 0x3441, 2, 1 }, { 0x3441, 3, 1 }, { 0x3441, 4, 1 },
};

static const struct pmubox_type upi = {
	.name = "upi",
	.ops = &pmubox_pci_ops,
	.num_boxes = ARRAY_SIZE(upi_functions),
	CLASSIC_COUNTERS(4),
	CLASSIC_BOX_CTL(0x318),
	.event_ctl = 0x350,
	.ctl_step = 8,
	.perf_ctr = 0x320,
	.formats = pmubox_wide_formats,
	.socket_events = pmubox_upi_totals,
};

static const struct pmubox_function m3upi_functions[] = {
	{ 0x3446, 5, 1 }, { 0x3446, 6, 1 }, { 0x3446, 7, 1 },
};

static const struct pmubox_constraint m3upi_constraints[] = {
	PMUBOX_CODES(0x1c, 0x1f, 0x1),
	PMUBOX_CODES(0x40, 0x40, 0x7),
	PMUBOX_CODES(0x4e, 0x50, 0x7),
	{}
};

static const struct pmubox_type m3upi = {
	.name = "m3upi",
	.ops = &pmubox_pci_ops,
	.num_boxes = ARRAY_SIZE(m3upi_functions),
	CLASSIC_COUNTERS(4),
	CLASSIC_BOX_CTL(0xa0),
	.event_ctl = 0xd8,
	.perf_ctr = 0xa8,
	.constraints = m3upi_constraints,
	.formats = pmubox_basic_formats,
};

#define CAS_READ	"event=0x04,umask=0x0f"
#define CAS_WRITE	"event=0x04,umask=0x30"

static const struct pmubox_named_event imc_events[] = {
	CHANNEL_CLOCK("event=0x00,umask=0x00"),
	CHANNEL_READS(CAS_READ), CHANNEL_WRITES(CAS_WRITE),
	{}
};

static const struct pmubox_named_event imc_totals[] = {
	MEMORY_BYTES(CAS_READ, CAS_WRITE), MEMORY_CLOCKS("event=0x00", "16"), PMEM_BYTES,
	{}
};

/* Numbered three to a controller, though Ice Lake-SP populates only two. */
static const struct pmubox_type imc = {
	MMIO_CHANNEL(imc_events, imc_totals),
	.num_boxes = 12,
	.window = 0x4000,
	CLASSIC_COUNTERS(4),
	CLASSIC_BOX_CTL(0),
	.event_ctl = 0x40,
	.perf_ctr = 0x8,
	.formats = pmubox_basic_formats,
};

static const struct pmubox_free_running imc_rows[] = {
	{ FREE_RUNNING(0x10, 1, 48), .offset = 0x22b0 },
	{ FREE_RUNNING(0x20, 2, 48), .offset = 0x2290, .step = 8 },
	{ FREE_RUNNING(0x30, 2, 48), .offset = 0x22a0, .step = 8 },
	{}
};

static const struct pmubox_named_event imc_free_running_events[] = {
	DRAM_CLOCK,
	LINE_EVENT("read", "event=0xff,umask=0x20", "Data read from DRAM"),
	LINE_EVENT("write", "event=0xff,umask=0x21", "Data written to DRAM"),
	LINE_EVENT("ddrt_read", "event=0xff,umask=0x30",
		   "Data read from persistent memory"),
	LINE_EVENT("ddrt_write", "event=0xff,umask=0x31",
		   "Data written to persistent memory"),
	{}
};

static const struct pmubox_type imc_free_running = {
	FREE_RUNNING_UNIT("imc", mmio, imc_rows, imc_free_running_events),
	.num_boxes = 4,
	.window = 0x4000,
};

static const struct pmubox_unit units[] = {
	{ &pmubox_classic_ubox, .locate = pmubox_locate_msr,
	  .freeze = &pmubox_classic_freeze, USE(ALWAYS) },
	{ &pmubox_classic_pcu, .locate = pmubox_locate_msr, CLOCK(0x00), USE(ALWAYS) },
	{ &cha, .locate = pmubox_locate_msr, .count = count_chas,
	  .label = pmubox_label_cha, CLOCK(0x00), USE(ALWAYS) },
	{ &m2pcie, .locate = pmubox_locate_msr, CLOCK(0x01) },
	{ &irp, .locate = pmubox_locate_msr, CLOCK(0x01) },
	{ &iio, .locate = pmubox_locate_msr, .label = pmubox_label_iio, CLOCK(0x01) },
	{ &iio_free_running, .locate = pmubox_locate_msr,
	  .label = pmubox_label_root_bus },
	{ &m2m, .locate = pmubox_locate_pci, .functions = m2m_functions, CLOCK(0x00) },
	{ &upi, .locate = pmubox_locate_pci, .functions = upi_functions,
	  .label = pmubox_label_upi, CLOCK(0x01), USE(LINK) },
	{ &m3upi, .locate = pmubox_locate_pci, .functions = m3upi_functions,
	  CLOCK(0x01), USE(LINK) },
	{ &imc, .locate = pmubox_locate_controllers, .per_controller = 3,
	  .offset = 0x22800, .step = 0x4000, .label = pmubox_label_channel },
	{ &imc_free_running, .locate = pmubox_locate_controllers,
	  .per_controller = 1 },
	{}
};

static const struct pmubox_stack sp_stacks[] = {
	{ 0, 5 }, { 1, 0 }, { 2, 1 }, { 3, 2 }, { 4, 3 }, { 5, 4 },
};

static const struct pmubox_stack d_stacks[] = {
	{ 0, 2 }, { 1, 5 }, { 2, 1 }, { 3, 0 }, { 4, 3 }, { 5, 4 },
};

#define ICX_CLASS \
	.unlisted = units, .ubox_device = 0x3450, .memory_device = 0x3451

const struct pmubox_family pmubox_icx = {
	.name = "Ice Lake-SP",
	ICX_CLASS,
	ONE_STACK_MAP(pmubox_bus_from_stack_id, sp_stacks),
};

const struct pmubox_family pmubox_icx_d = {
	.name = "Ice Lake-D",
	ICX_CLASS,
	ONE_STACK_MAP(pmubox_bus_from_stack_id, d_stacks),
};
