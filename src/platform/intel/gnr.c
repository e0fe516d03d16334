// SPDX-License-Identifier: GPL-2.0
/* Granite Rapids, Sierra Forest, Grand Ridge and Clearwater Forest. */
#include "platform/intel/layouts.h"
#include "platform/intel/models.h"
#include "platform/label.h"
#include "platform/locate.h"
#include "platform/probe.h"
#include "platform/stacks.h"

static const struct pmubox_constraint iio_constraints[] = {
	IIO_CONSTRAINTS,
	PMUBOX_CODES(0x84, 0x84, 0x3),
	PMUBOX_CODES(0xc1, 0xc1, 0xc),
	{}
};

static const struct pmubox_type iio = {
	LISTED_IIO,
	.constraints = iio_constraints,
};

static const struct pmubox_format imc_formats[] = {
	EVENT_FIELD, EDGE_FIELD, INV_FIELD, WIDE_UMASK_FIELD(55), THRESH_FIELD,
	{ "both_sch", BIT(0), 2 },
	{}
};

/* A channel has two schedulers, with event codes 0x05 and 0x06. */
#define CAS_READ	"event=0x05,umask=0xcf,both_sch=1"
#define CAS_WRITE	"event=0x05,umask=0xf0,both_sch=1"

static const struct pmubox_named_event imc_events[] = {
	CHANNEL_CLOCK("event=0x01,umask=0x00"),
	CHANNEL_READS(CAS_READ), CHANNEL_WRITES(CAS_WRITE),
	LINE_EVENT("cas_count_read_sch0", "event=0x05,umask=0xcf",
		   "Data read through the channel's scheduler 0"),
	LINE_EVENT("cas_count_read_sch1", "event=0x06,umask=0xcf",
		   "Data read through the channel's scheduler 1"),
	LINE_EVENT("cas_count_write_sch0", "event=0x05,umask=0xf0",
		   "Data written through the channel's scheduler 0"),
	LINE_EVENT("cas_count_write_sch1", "event=0x06,umask=0xf0",
		   "Data written through the channel's scheduler 1"),
	{}
};

/* The DRAM's clock is a quarter of its rate of transfers. */
static const struct pmubox_named_event imc_totals[] = {
	MEMORY_BYTES(CAS_READ, CAS_WRITE), MEMORY_CLOCKS("event=0x01,umask=0x01", "32"),
	{}
};

static const struct pmubox_type imc = {
	MMIO_CHANNEL(imc_events, imc_totals),
	.two_schedulers = true,
	.formats = imc_formats,
};

static const struct pmubox_type upi = {
	.name = "upi",
	.formats = pmubox_wide_formats,
	.socket_events = pmubox_upi_totals,
};

/* Only PCM knows the clock counter, and counts on it at every run. */
static const struct pmubox_type ubox = {
	.name = "ubox",
	.ops = &pmubox_msr_ops,
	FIXED_COUNTER(48, 0xe, 0xd),
	.formats = pmubox_basic_formats,
};

static void probe_ubox(struct pmubox_found_type *found)
{
	if (pmubox_machine.family == &pmubox_grr)
		found->type.fixed_ctr = 0xf;
	pmubox_probe_clock(found);
}

static const struct pmubox_unit listed[] = {
	{ .id = 0, .type = &pmubox_listed_cha, .label = pmubox_label_cha,
	  CLOCK(0x01), USE(ALWAYS) },
	{ .id = 1, .type = &iio, .label = pmubox_label_iio, CLOCK(0x01) },
	{ .id = 2, .type = &pmubox_wide_type, .name = "irp", CLOCK(0x01) },
	{ .id = 4, .type = &pmubox_listed_pcu, CLOCK(0x01), USE(ALWAYS) },
	{ .id = 5, .type = &ubox, .probe = probe_ubox, USE(ALWAYS) },
	{ .id = 6, .type = &imc, .label = pmubox_label_channel },
	{ .id = 8, .type = &upi, CLOCK(0x01), USE(LINK) },
	{ .id = 12, .type = &pmubox_listed_cxlcm, USE(OPTIONAL) },
	{ .id = 13, .type = &pmubox_wide_mmio_type, .name = "cxldp", USE(OPTIONAL) },
	{ .id = 15, .type = &pmubox_basic_type, .name = "b2hot",
	  .clock = "event=0x01,umask=0x01" },
	{ .id = 16, .type = &pmubox_wide_type, .name = "b2cmi", CLOCK(0x01) },
	{ .id = 17, .type = &pmubox_wide_mmio_type, .name = "b2cxl",
	  CLOCK(0x01), USE(OPTIONAL) },
	{ .id = 18, .type = &pmubox_wide_type, .name = "b2upi", CLOCK(0x01), USE(LINK) },
	{ .id = 20, .type = &pmubox_basic_type, .name = "mdf_sbo",
	  CLOCK(0x01), USE(ALWAYS) },
	{ .id = 21, .type = &pmubox_wide_type, .name = "pciex16", USE(OPTIONAL) },
	{ .id = 22, .type = &pmubox_wide_type, .name = "pciex8", USE(OPTIONAL) },
	{}
};

static const struct pmubox_free_running iio_rows[] = {
	{ FREE_RUNNING(0x10, 1, 48), .offset = 0x290e, .box_step = 0x10 },
	{ FREE_RUNNING(0x20, 8, 48), .offset = 0x360e, .step = 0x10,
	  .box_step = 0x80 },
	{ FREE_RUNNING(0x30, 8, 48), .offset = 0x2e0e, .step = 0x10,
	  .box_step = 0x80 },
	{}
};

static const struct pmubox_type iio_free_running = {
	FREE_RUNNING_UNIT("iio", msr, iio_rows, pmubox_iio_free_running_events),
	.num_boxes = 16,
};

static const struct pmubox_unit unlisted[] = {
	{ &iio_free_running, .locate = pmubox_locate_msr,
	  .count = pmubox_count_stacks, .label = pmubox_label_root_bus },
	{}
};

/* Slots 26 and 29 have other boxes where UPI stacks run as PCIe. */
static const struct pmubox_stack xeon_stacks[] = {
	{ 0, 0 }, { 1, 2 }, { 2, 3 }, { 3, 4 }, { 4, 5 }, { 5, 7 },
	{ 8, 1 }, { 12, 6 }, { 16, 14 }, { 20, 9 },
	{ 26, 12, .rival = 10 }, { 28, 8 }, { 29, 11, .rival = 13 },
};

static const struct pmubox_stack grr_stacks[] = {
	{ 0, 2 }, { 1, 1 }, { 2, 0 },
};

static const struct pmubox_cluster_map cluster_maps[] = {
	{ .clusters = 2, .period = 4, { 1, 1, 0, 0 } },
	{ .clusters = 3, .period = 6, { 1, 1, 0, 0, 2, 2 } },
	{}
};

/* Intel's UNC_CXLCM_RxC_PACK_BUF_INSERTS.MEM_DATA and UNC_CXLDP_TxC_AGF_INSERTS.M2S_DATA. */
static const struct pmubox_named_event cxl_reads[] = { CXL_READS("event=0x41,umask=0x10"), {} };
static const struct pmubox_named_event cxl_writes[] = {
	CXL_WRITES("event=0x02,umask=0x20", "64"),
	{}
};

/* For the reads of small cores, Intel publishes no occupancy by socket. */
static const struct pmubox_named_event small_core_reads[] = {
	CORE_REQUESTS, LLC_CLOCK("event=0x01"),
	SMALL_CORE_READS,
	TO_LOCAL(MISSED_READS, FROM_CORES(0xc826fe)),
	TO_REMOTE(MISSED_READS, FROM_CORES(0xc8277e)),
	TO_LOCAL(MISSED_PREFETCHES, FROM_CORES(0xc8a6fe)),
	TO_REMOTE(MISSED_PREFETCHES, FROM_CORES(0xc8a77e)),
	{}
};

static const struct pmubox_totals big_cores[] = {
	{ "cxlcm", cxl_reads }, { "cxldp", cxl_writes },
	{}
};

static const struct pmubox_totals small_cores[] = {
	{ "cha", small_core_reads }, { "cxlcm", cxl_reads }, { "cxldp", cxl_writes },
	{}
};

#define GNR_CLASS(cores) \
	.sources = pmubox_xeon_sources, .listed = listed, .unlisted = unlisted, \
	.totals = cores, .stack_msr = 0x2900

const struct pmubox_family pmubox_gnr = {
	.name = "Granite Rapids",
	GNR_CLASS(big_cores),
	ONE_STACK_MAP(pmubox_bus_from_list, xeon_stacks),
	.cluster_maps = cluster_maps,
};

const struct pmubox_family pmubox_gnr_d = {
	.name = "Granite Rapids-D",
	GNR_CLASS(big_cores),
	.cluster_maps = cluster_maps,
};

const struct pmubox_family pmubox_srf = {
	.name = "Sierra Forest",
	GNR_CLASS(small_cores),
	ONE_STACK_MAP(pmubox_bus_from_list, xeon_stacks),
};

const struct pmubox_family pmubox_grr = {
	.name = "Grand Ridge",
	GNR_CLASS(small_cores),
	ONE_STACK_MAP(pmubox_bus_from_stack_id, grr_stacks),
};

const struct pmubox_family pmubox_cwf = {
	.name = "Clearwater Forest",
	GNR_CLASS(small_cores),
};
