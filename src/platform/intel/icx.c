// SPDX-License-Identifier: GPL-2.0
/* Ice Lake-SP and Ice Lake-D. */
#include "platform/intel/mesh.h"
#include "platform/intel/models.h"
#include "platform/label.h"
#include "platform/locate.h"
#include "platform/stacks.h"

/* Fourteen MSRs each, in three runs. */
static const u32 cha_bases[] = {
	0xe00, 0xe0e, 0xe1c, 0xe2a, 0xe38, 0xe46, 0xe54, 0xe62, 0xe70,
	0xe7e, 0xe8c, 0xe9a, 0xea8, 0xeb6, 0xec4, 0xed2, 0xee0, 0xeee,

	0xf0a, 0xf18, 0xf26, 0xf34, 0xf42, 0xf50, 0xf5e, 0xf6c,
	0xf7a, 0xf88, 0xf96, 0xfa4, 0xfb2, 0xfc0, 0xfce, 0xfdc,

	0xb60, 0xb6e, 0xb7c, 0xb8a, 0xb98, 0xba6,
};

static const struct pmubox_named_event cha_totals[] = {
	CORE_REQUESTS, CORE_READS, LLC_CLOCK("event=0x00"),
	{}
};

static const struct pmubox_type cha = {
	MESH_CHA,
	.num_boxes = ARRAY_SIZE(cha_bases),
	.msr_offsets = cha_bases,
	.socket_events = cha_totals,
};

static unsigned int count_chas(unsigned int die)
{
	return pmubox_count_chas(die, 0x345b, U64_MAX);
}

static const u32 stack_offsets[] = { 0x00, 0x20, 0x40, 0x90, 0xb0, 0xd0 };

#define EACH_STACK	.num_boxes = ARRAY_SIZE(stack_offsets), .msr_offsets = stack_offsets

static const struct pmubox_type m2pcie = { MESH_M2PCIE(0xa40, 0xa46), EACH_STACK };
static const struct pmubox_type irp = { MESH_IRP(0xa4a, 0xa4d), EACH_STACK };
static const struct pmubox_type iio = { MESH_IIO(0xa50, 0xa58), EACH_STACK };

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

static const struct pmubox_function upi_functions[] = {
	{ 0x3441, 2, 1 }, { 0x3441, 3, 1 }, { 0x3441, 4, 1 },
};

static const struct pmubox_type upi = {
	.name = "upi",
	.ops = &pmubox_pci_ops,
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
	CLASSIC_COUNTERS(4),
	CLASSIC_BOX_CTL(0xa0),
	.event_ctl = 0xd8,
	.perf_ctr = 0xa8,
	.constraints = m3upi_constraints,
	.formats = pmubox_basic_formats,
};

static const struct pmubox_named_event pmem_totals[] = { MESH_DRAM, PMEM_BYTES, {} };

static const struct pmubox_totals totals[] = {
	{ "imc", pmem_totals },
	{}
};

static const struct pmubox_free_running imc_rows[] = {
	DRAM_ROWS,
	{ FREE_RUNNING(0x30, 2, 48), .offset = 0x22a0, .step = 8 },
	{}
};

static const struct pmubox_named_event imc_free_running_events[] = {
	DRAM_EVENTS,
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
	{ MSR_UNIT(&pmubox_classic_ubox), .freeze = &pmubox_classic_freeze, USE(ALWAYS) },
	{ MSR_UNIT(&pmubox_classic_pcu), CLOCK(0x00), USE(ALWAYS) },
	{ MSR_UNIT(&cha), .count = count_chas,
	  .label = pmubox_label_cha, CLOCK(0x00), USE(ALWAYS) },
	{ MSR_UNIT(&m2pcie), CLOCK(0x01) },
	{ MSR_UNIT(&irp), CLOCK(0x01) },
	{ MSR_UNIT(&iio), .label = pmubox_label_iio, CLOCK(0x01) },
	{ MSR_UNIT(&iio_free_running), .label = pmubox_label_root_bus },
	{ PCI_UNIT(&pmubox_mesh_m2m, m2m_functions), CLOCK(0x00) },
	{ PCI_UNIT(&upi, upi_functions), .label = pmubox_label_upi, CLOCK(0x01), USE(LINK) },
	{ PCI_UNIT(&m3upi, m3upi_functions), CLOCK(0x01), USE(LINK) },
	/* Numbered three to a controller, though Ice Lake-SP populates only two. */
	{ MESH_CHANNELS(12, 3) },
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
	.unlisted = units, .totals = totals, MESH_UBOX(0x3450), .memory_device = 0x3451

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
