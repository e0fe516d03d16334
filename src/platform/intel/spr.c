// SPDX-License-Identifier: GPL-2.0
/* Sapphire Rapids and Emerald Rapids. */
#include <linux/bitfield.h>

#include "platform/intel/layouts.h"
#include "platform/intel/models.h"
#include "platform/label.h"
#include "platform/locate.h"
#include "platform/probe.h"
#include "platform/stacks.h"
#include "platform/topology.h"

#define TYPE_IMC	6

static const struct pmubox_constraint iio_constraints[] = {
	IIO_CONSTRAINTS,
	PMUBOX_CODES(0x40, 0x40, 0x1),
	{ .mask = 0xffff, .first = 0xc041, .last = 0xc041, .counters = 0x1 },
	{}
};

static const struct pmubox_type iio = {
	LISTED_IIO,
	.constraints = iio_constraints,
};

static const struct pmubox_type m2pcie = {
	.name = "m2pcie",
	.constraints = pmubox_m2pcie_constraints,
	.formats = pmubox_wide_formats,
};

static const struct pmubox_constraint pcu_constraints[] = {
	PMUBOX_CODES(0x06, 0x06, 0x1),
	{}
};

static const struct pmubox_type pcu = {
	.name = "pcu",
	IGNORES_BANDS,
	.constraints = pcu_constraints,
	.formats = pmubox_basic_formats,
};

static const struct pmubox_constraint ubox_constraints[] = {
	PMUBOX_CODES(0x4c, 0x4f, 0x1),
	{}
};

/*
 * The one published listing of a table's types has no UBox.  Should another have
 * it, PCM counts the uncore's clock on any PMU of this name.
 */
static const struct pmubox_type ubox = {
	.name = "ubox",
	.ops = &pmubox_msr_ops,
	FIXED_COUNTER(48, 0xe, 0xf),
	.constraints = ubox_constraints,
	.formats = pmubox_basic_formats,
};

#define CAS_READ	"event=0x05,umask=0xcf"
#define CAS_WRITE	"event=0x05,umask=0xf0"

static const struct pmubox_named_event imc_events[] = {
	CHANNEL_CLOCK("event=0x01,umask=0x00"),
	CHANNEL_READS(CAS_READ), CHANNEL_WRITES(CAS_WRITE),
	{}
};

/* Rows of a table; checkpatch ignores: COMPLEX_MACRO */
#define DRAM_TOTALS \
	MEMORY_BYTES(CAS_READ, CAS_WRITE), MEMORY_CLOCKS("event=0x01,umask=0x01", "16")

static const struct pmubox_named_event imc_totals[] = { DRAM_TOTALS, {} };
static const struct pmubox_named_event pmem_totals[] = { DRAM_TOTALS, PMEM_BYTES, {} };

static const struct pmubox_named_event hbm_totals[] = {
	BYTES_TOTAL("hbm_read_bytes", CAS_READ, "32", "Data read from HBM"),
	BYTES_TOTAL("hbm_write_bytes", CAS_WRITE, "32", "Data written to HBM"),
	{}
};

/* Intel's UNC_CXLCM_TxC_PACK_BUF_INSERTS.MEM_DATA. No source gives the reads here. */
static const struct pmubox_named_event cxl_totals[] = {
	CXL_WRITES("event=0x02,umask=0x10", "32"),
	{}
};

static const struct pmubox_totals spr_totals[] = {
	{ "imc", pmem_totals }, { "hbm", hbm_totals }, { "cxlcm", cxl_totals },
	{}
};

static const struct pmubox_totals emr_totals[] = {
	{ "cxlcm", cxl_totals },
	{}
};

static const struct pmubox_type imc = {
	MMIO_CHANNEL(imc_events, imc_totals),
	.formats = pmubox_wide_formats,
};

/* Some parts list too many or too few CHAs.  This MSR is right, or else 0. */
static unsigned int count_chas(unsigned int die)
{
	unsigned int count = pmubox_count_in_msr(die, 0x2ffe, U32_MAX);

	return count <= PMUBOX_MAX_BOXES ? count : 0;
}

static const struct pmubox_unit listed[] = {
	{ .id = 0, .type = &pmubox_listed_cha, .count = count_chas,
	  .label = pmubox_label_cha, CLOCK(0x01), USE(ALWAYS) },
	{ .id = 1, .type = &iio, .label = pmubox_label_iio, CLOCK(0x01) },
	{ .id = 2, .type = &pmubox_wide_type, .name = "irp", CLOCK(0x01) },
	{ .id = 3, .type = &m2pcie, CLOCK(0x01) },
	{ .id = 4, .type = &pcu, CLOCK(0x01), USE(ALWAYS) },
	{ .id = 5, .type = &ubox, .probe = pmubox_probe_clock, USE(ALWAYS) },
	{ .id = TYPE_IMC, .type = &imc, .label = pmubox_label_channel },
	{ .id = 7, .type = &pmubox_wide_type, .name = "m2m", CLOCK(0x01) },
	/* The UPI and M3UPI entries are wrong on some parts: see below. */
	{ .id = 8 },
	{ .id = 9 },
	{ .id = 11, .type = &pmubox_wide_type, .name = "mdf", USE(ALWAYS) },
	{ .id = 12, .type = &pmubox_listed_cxlcm,
	  .clock = "event=0x01,umask=0x02", USE(OPTIONAL) },
	{ .id = 13, .type = &pmubox_wide_mmio_type, .name = "cxldp",
	  .clock = "event=0x01,umask=0x01", USE(OPTIONAL) },
	{ .id = 14, .type = &pmubox_wide_type, .name = "hbm",
	  CLOCK(0x01), USE(OPTIONAL) },
	{}
};

/* What a sound table says of a link's two units. */
#define LINK_UNIT \
	.ops = &pmubox_pci_ops, .num_boxes = 4, .num_counters = 4, \
	.perf_ctr_bits = 48, .perf_ctr = 0x8, \
	.box_freeze = LISTED_BOX_FREEZE, .box_reset = LISTED_BOX_RESET, \
	.event_ctl = 0x38, .ctl_step = 8, .formats = pmubox_wide_formats

static const struct pmubox_function upi_functions[] = {
	{ 0x3241, 1, 1 }, { 0x3241, 2, 1 }, { 0x3241, 3, 1 }, { 0x3241, 4, 1 },
};

static const struct pmubox_type upi = {
	.name = "upi",
	.alias = "type_8",
	LINK_UNIT,
	.socket_events = pmubox_upi_totals,
};

static const struct pmubox_function m3upi_functions[] = {
	{ 0x3246, 5, 1 }, { 0x3246, 6, 1 }, { 0x3246, 7, 1 }, { 0x3246, 8, 1 },
};

static const struct pmubox_constraint m3upi_constraints[] = {
	PMUBOX_CODES(0x1c, 0x1f, 0x1),
	PMUBOX_CODES(0x21, 0x21, 0x1),
	PMUBOX_CODES(0x30, 0x30, 0x1),
	PMUBOX_CODES(0x35, 0x35, 0x1),
	PMUBOX_CODES(0x40, 0x40, 0x7),
	PMUBOX_CODES(0x43, 0x43, 0x1),
	PMUBOX_CODES(0x47, 0x4d, 0x1),
	PMUBOX_CODES(0x4e, 0x50, 0x7),
	PMUBOX_CODES(0x51, 0x61, 0x1),
	PMUBOX_CODES(0x7d, 0x7e, 0x1),
	{}
};

/* PCM steps these controls by 4 and Linux by 8, which stands if no box tells. */
static const struct pmubox_type m3upi = {
	.name = "m3upi",
	.alias = "type_9",
	LINK_UNIT,
	.constraints = m3upi_constraints,
};

static const struct pmubox_free_running iio_rows[] = {
	{ FREE_RUNNING(0x10, 1, 48), .offset = 0x340e },
	{ FREE_RUNNING(0x20, 8, 48), .offset = 0x3800, .step = 1 },
	{ FREE_RUNNING(0x30, 8, 48), .offset = 0x3808, .step = 1 },
	{}
};

static const struct pmubox_type iio_free_running = {
	FREE_RUNNING_UNIT("iio", msr, iio_rows, pmubox_iio_free_running_events),
	.num_boxes = 12,
	.msr_offset = 0x10,
};

static const struct pmubox_free_running imc_rows[] = {
	{ FREE_RUNNING(0x10, 1, 48), .offset = 0x22b0 },
	{ FREE_RUNNING(0x20, 2, 48), .offset = 0x2318, .step = 8 },
	{}
};

static const struct pmubox_named_event imc_free_running_events[] = {
	DRAM_CLOCK,
	PLAIN_EVENT("rpq_cycles", "event=0xff,umask=0x20",
		    "Cycles of the read pending queue"),
	PLAIN_EVENT("wpq_cycles", "event=0xff,umask=0x21",
		    "Cycles of the write pending queue"),
	{}
};

static const struct pmubox_type imc_free_running = {
	FREE_RUNNING_UNIT("imc", mmio, imc_rows, imc_free_running_events),
	.num_boxes = 4,
	.window = 0x4000,
};

static unsigned int count_controllers(unsigned int die)
{
	return pmubox_listed_ids(TYPE_IMC) / 2;
}

static const struct pmubox_unit unlisted[] = {
	{ &upi, .locate = pmubox_locate_pci, .functions = upi_functions,
	  .offset = 0x318, .label = pmubox_label_upi, CLOCK(0x01), USE(LINK) },
	{ &m3upi, .locate = pmubox_locate_pci, .functions = m3upi_functions,
	  .offset = 0xa0, .probe = pmubox_probe_step, CLOCK(0x01), USE(LINK) },
	{ &iio_free_running, .locate = pmubox_locate_msr,
	  .count = pmubox_count_stacks, .label = pmubox_label_root_bus },
	{ &imc_free_running, .locate = pmubox_locate_controllers,
	  .count = count_controllers, .per_controller = 1 },
	{}
};

/* The power control unit tells the kind of die: 3 is XCC and 1 is MCC. */
static bool die_is(u32 kind)
{
	struct pci_dev *pdev = pci_get_device(PCI_VENDOR_ID_INTEL, 0x325b, NULL);
	u32 capid = pdev ? pmubox_config_dword(pdev, 0x94) : U32_MAX;

	pci_dev_put(pdev);
	return capid != U32_MAX && FIELD_GET(GENMASK(7, 6), capid) == kind;
}

static bool is_xcc(void)
{
	return die_is(3);
}

static bool is_mcc(void)
{
	return die_is(1);
}

static const struct pmubox_stack xcc_stacks[] = {
	{ 0, 1 }, { 1, 2 }, { 2, 4 }, { 3, 6 }, { 4, 7 }, { 5, 9 },
	{ 8, 0 }, { 9, 3 }, { 10, 5 }, { 11, 8 },
};

/* The boxes of slots 0 and 4 are not confirmed. */
static const struct pmubox_stack mcc_stacks[] = {
	{ 1, 1 }, { 2, 2 }, { 3, 10 }, { 5, 5 }, { 8, 3 },
};

static const struct pmubox_stack_map stack_maps[] = {
	{ pmubox_bus_from_list, is_xcc, STACKS(xcc_stacks) },
	{ pmubox_bus_from_list, is_mcc, STACKS(mcc_stacks) },
	{}
};

static const struct pmubox_cluster_map cluster_maps[] = {
	{ .clusters = 2, .period = 4, { 0, 0, 1, 1 } },
	{}
};

#define SPR_CLASS \
	.sources = pmubox_xeon_sources, .listed = listed, .unlisted = unlisted, \
	MESH_UBOX(0x3250), .memory_device = 0x3251, \
	.stack_msr = 0x3000, .cluster_maps = cluster_maps

const struct pmubox_family pmubox_spr = {
	.name = "Sapphire Rapids",
	SPR_CLASS,
	.totals = spr_totals,
	.stack_maps = stack_maps,
};

/* The one published map of its stacks contradicts itself. */
const struct pmubox_family pmubox_emr = {
	.name = "Emerald Rapids",
	SPR_CLASS,
	.totals = emr_totals,
};
