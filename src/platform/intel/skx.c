// SPDX-License-Identifier: GPL-2.0
/* Skylake-SP, Cascade Lake and Cooper Lake. */
#include <linux/processor.h>

#include "platform/intel/mesh.h"
#include "platform/intel/models.h"
#include "platform/label.h"
#include "platform/locate.h"
#include "platform/stacks.h"

/* The groups of config1, which spans the CHA's two filter registers. */
#define THREAD		GENMASK_ULL(8, 0)
#define LINK		GENMASK_ULL(12, 9)
#define STATE		GENMASK_ULL(26, 17)
#define OPCODE		(GENMASK_ULL(33, 32) | GENMASK_ULL(37, 35) | \
			 GENMASK_ULL(60, 41) | GENMASK_ULL(63, 62))

static const struct pmubox_format cha_formats[] = {
	EVENT_FIELD, EDGE_FIELD, INV_FIELD, UMASK_FIELD, THRESH_FIELD,
	TID_EN_FIELD,
	FILTER("filter_tid", 0, 8),
	FILTER("filter_state", 17, 26),
	FILTER("filter_rem", 32, 32),
	FILTER("filter_loc", 33, 33),
	FILTER("filter_all_op", 35, 35),
	FILTER("filter_nm", 36, 36),
	FILTER("filter_not_nm", 37, 37),
	FILTER("filter_opc0", 41, 50),
	FILTER("filter_opc1", 51, 60),
	FILTER("filter_nc", 62, 62),
	FILTER("filter_isoc", 63, 63),
	{}
};

static const struct pmubox_filter cha_filters[] = {
	{ TID_EN, TID_EN, THREAD },
	{ 0xffff, 0x0334, STATE },
	{ 0xffff, 0x0534, STATE },
	{ 0xffff, 0x0934, STATE },
	{ 0xffff, 0x1134, STATE },
	{ 0xffff, 0x3134, STATE },
	{ 0xffff, 0x9134, STATE },
	{ 0xff, 0x35, OPCODE },
	{ 0xff, 0x36, OPCODE },
	{ 0xff, 0x38, THREAD | LINK },
	{ 0xff, 0x3b, THREAD | LINK },
	{}
};

static const struct pmubox_constraint cha_constraints[] = {
	PMUBOX_CODES(0x11, 0x11, 0x1),
	PMUBOX_CODES(0x36, 0x36, 0x1),
	PMUBOX_CODES(0x3b, 0x3b, 0x1),
	{}
};

#define ANY_REQUEST \
	",filter_rem=1,filter_loc=1,filter_all_op=1,filter_nm=1,filter_not_nm=1"

/* Here the opcode of a read covers prefetches too. */
#define MISSED_DATA(homes) \
	"umask=0x21,filter_opc0=0x202,filter_nm=1,filter_not_nm=1," homes

/* Intel's UNC_CHA_TOR_INSERTS.IA and .IA_MISS, and the latter for reads of data. */
static const struct pmubox_named_event cha_totals[] = {
	LLC_REQUESTS("event=0x35,umask=0x31" ANY_REQUEST,
		     "event=0x35,umask=0x21" ANY_REQUEST),
	TO_ANY(READ_LATENCY, MISSED_DATA("filter_loc=1,filter_rem=1")),
	TO_LOCAL(READ_LATENCY, MISSED_DATA("filter_loc=1")),
	TO_REMOTE(READ_LATENCY, MISSED_DATA("filter_rem=1")),
	LLC_CLOCK("event=0x00"),
	{}
};

static const struct pmubox_type cha = {
	.name = "cha",
	.ops = &pmubox_msr_ops,
	.num_boxes = 28,
	.msr_offset = 0x10,
	CLASSIC_COUNTERS(4),
	CLASSIC_BOX_CTL(0xe00),
	.event_ctl = 0xe01,
	.perf_ctr = 0xe08,
	/* Some of perf's own events set bits between the fields. */
	.ignored_config1 = ~(THREAD | LINK | STATE | OPCODE),
	.constraints = cha_constraints,
	.shared_regs = {
		{ .offset = 0xe05, .bits = 32 },
		{ .offset = 0xe06, .shift = 32, .bits = 32 },
	},
	.filters = cha_filters,
	.formats = cha_formats,
	.socket_events = cha_totals,
};

static unsigned int count_chas(unsigned int die)
{
	return pmubox_count_chas(die, 0x2083, GENMASK_ULL(27, 0));
}

static const struct pmubox_constraint iio_constraints[] = {
	PMUBOX_CODES(0x83, 0x83, 0x3),
	PMUBOX_CODES(0x88, 0x88, 0xc),
	PMUBOX_CODES(0x95, 0x95, 0xc),
	PMUBOX_CODES(0xc0, 0xc0, 0xc),
	PMUBOX_CODES(0xc5, 0xc5, 0xc),
	PMUBOX_CODES(0xd4, 0xd5, 0xc),
	{}
};

static const struct pmubox_named_event iio_totals[] =
	PCIE_TOTALS("event=0x83,umask=0x04,ch_mask=0x0f,fc_mask=0x07",
		    "event=0x83,umask=0x01,ch_mask=0x0f,fc_mask=0x07");

#define STACK_UNIT .ops = &pmubox_msr_ops, .num_boxes = 6, .msr_offset = 0x20

static const struct pmubox_type iio = {
	.name = "iio",
	STACK_UNIT,
	CLASSIC_COUNTERS(4),
	CLASSIC_BOX_CTL(0xa40),
	.event_ctl = 0xa48,
	.perf_ctr = 0xa41,
	.constraints = iio_constraints,
	.formats = pmubox_narrow_iio_formats,
	.socket_events = iio_totals,
};

static const struct pmubox_type irp = {
	.name = "irp",
	STACK_UNIT,
	CLASSIC_COUNTERS(2),
	CLASSIC_BOX_CTL(0xa58),
	.event_ctl = 0xa5b,
	.perf_ctr = 0xa59,
	.formats = pmubox_basic_formats,
};

static const struct pmubox_free_running iio_rows[] = {
	{ FREE_RUNNING(0x10, 1, 36), .offset = 0xa45, .box_step = 0x20 },
	{ FREE_RUNNING(0x20, 8, 36), .offset = 0xb00, .step = 1,
	  .box_step = 0x10 },
	{ FREE_RUNNING(0x30, 8, 36), .offset = 0xb08, .step = 1,
	  .box_step = 0x10 },
	{}
};

#define DATA(name, umask, text) \
	{ name, "event=0xff,umask=" umask, MIB_PER_4_BYTES, "MiB", text }
#define BUSY(name, umask, text) \
	PLAIN_EVENT(name, "event=0xff,umask=" umask, text)

static const struct pmubox_named_event iio_free_running_events[] = {
	STACK_CLOCK,
	DATA("bw_in_port0", "0x20", "Data from the devices on port 0"),
	DATA("bw_in_port1", "0x21", "Data from the devices on port 1"),
	DATA("bw_in_port2", "0x22", "Data from the devices on port 2"),
	DATA("bw_in_port3", "0x23", "Data from the devices on port 3"),
	DATA("bw_out_port0", "0x24", "Data to the devices on port 0"),
	DATA("bw_out_port1", "0x25", "Data to the devices on port 1"),
	DATA("bw_out_port2", "0x26", "Data to the devices on port 2"),
	DATA("bw_out_port3", "0x27", "Data to the devices on port 3"),
	BUSY("util_in_port0", "0x30", "Cycles with inbound traffic on port 0"),
	BUSY("util_out_port0", "0x31", "Cycles with outbound traffic on port 0"),
	BUSY("util_in_port1", "0x32", "Cycles with inbound traffic on port 1"),
	BUSY("util_out_port1", "0x33", "Cycles with outbound traffic on port 1"),
	BUSY("util_in_port2", "0x34", "Cycles with inbound traffic on port 2"),
	BUSY("util_out_port2", "0x35", "Cycles with outbound traffic on port 2"),
	BUSY("util_in_port3", "0x36", "Cycles with inbound traffic on port 3"),
	BUSY("util_out_port3", "0x37", "Cycles with outbound traffic on port 3"),
	{}
};

static const struct pmubox_type iio_free_running = {
	FREE_RUNNING_UNIT("iio", msr, iio_rows, iio_free_running_events),
	.num_boxes = 6,
	/* 34 GB/s, twice what sixteen lanes of PCIe 3.0 carry. */
	.max_rate = BIT_ULL(33),
};

static const struct pmubox_function imc_functions[] = {
	{ 0x2042, 10, 2 }, { 0x2046, 10, 6 }, { 0x204a, 11, 2 },
	{ 0x2042, 12, 2 }, { 0x2046, 12, 6 }, { 0x204a, 13, 2 },
};

static const struct pmubox_named_event pmem_totals[] = { CLASSIC_DRAM, PMEM_BYTES, {} };

/* Persistent memory came with Cascade Lake. */
static const struct pmubox_totals totals[] = {
	{ "imc", pmem_totals, .first_stepping = 5 },
	{}
};

static const struct pmubox_type imc = {
	PCI_CHANNEL(pmubox_classic_channel_events),
};

static const struct pmubox_function m2m_functions[] = {
	{ 0x2066, 8, 0 }, { 0x2066, 9, 0 },
};

static const struct pmubox_type m2m = {
	.name = "m2m",
	.ops = &pmubox_pci_ops,
	CLASSIC_COUNTERS(4),
	CLASSIC_BOX_CTL(0x258),
	.event_ctl = 0x228,
	.ctl_step = 8,
	.perf_ctr = 0x200,
	.formats = pmubox_basic_formats,
};

/* Only Cooper Lake has the second row. */
static const struct pmubox_function upi_functions[] = {
	{ 0x2058, 14, 0 }, { 0x2058, 15, 0 }, { 0x2058, 16, 0 },
	{ 0x2058, 14, 4 }, { 0x2058, 15, 4 }, { 0x2058, 16, 4 },
};

static const struct pmubox_format upi_formats[] = {
	EVENT_FIELD, EDGE_FIELD, INV_FIELD, THRESH_FIELD,
	{ "umask",
	  GENMASK_ULL(15, 8) | GENMASK_ULL(43, 32) | GENMASK_ULL(55, 45) },
	{}
};

static const struct pmubox_type upi = {
	.name = "upi",
	.ops = &pmubox_pci_ops,
	CLASSIC_COUNTERS(4),
	CLASSIC_BOX_CTL(0x378),
	.event_ctl = 0x350,
	.ctl_step = 8,
	.perf_ctr = 0x318,
	.formats = upi_formats,
	.socket_events = pmubox_upi_totals,
};

/* Where Cooper Lake keeps the peers of its links is not known. */
static void label_upi(const struct pmubox_found_type *found, struct pmubox_place *place)
{
	if (boot_cpu_data.x86_stepping < 10)
		pmubox_label_upi(found, place);
}

/* Linux looks for the last at 21.5, where no captured machine has it. */
static const struct pmubox_function m2pcie_functions[] = {
	{ 0x2088, 21, 1 }, { 0x2088, 22, 1 }, { 0x2088, 23, 1 },
	{ 0x2088, 22, 5 },
};

static const struct pmubox_constraint m2pcie_constraints[] = {
	PMUBOX_CODES(0x23, 0x23, 0x3),
	{}
};

static const struct pmubox_type m2pcie = {
	.name = "m2pcie",
	CLASSIC_PCI_REGISTERS,
	CLASSIC_COUNTERS(4),
	.constraints = m2pcie_constraints,
	.formats = pmubox_basic_formats,
};

static const struct pmubox_function m3upi_functions[] = {
	{ 0x204d, 18, 1 }, { 0x204e, 18, 2 }, { 0x204d, 18, 5 },
};

static const struct pmubox_constraint m3upi_constraints[] = {
	PMUBOX_CODES(0x1c, 0x1e, 0x1),
	PMUBOX_CODES(0x3c, 0x3c, 0x1),
	PMUBOX_CODES(0x8e, 0x8e, 0x1),
	{}
};

static const struct pmubox_type m3upi = {
	.name = "m3upi",
	CLASSIC_PCI_REGISTERS,
	CLASSIC_COUNTERS(3),
	.constraints = m3upi_constraints,
	.formats = pmubox_basic_formats,
};

static const struct pmubox_unit units[] = {
	{ MSR_UNIT(&pmubox_classic_ubox), .freeze = &pmubox_classic_freeze, USE(ALWAYS) },
	{ MSR_UNIT(&pmubox_classic_pcu), CLOCK(0x00), USE(ALWAYS) },
	{ MSR_UNIT(&cha), .count = count_chas,
	  .label = pmubox_label_cha, CLOCK(0x00), USE(ALWAYS) },
	{ MSR_UNIT(&iio), .label = pmubox_label_iio, CLOCK(0x01) },
	{ MSR_UNIT(&irp), CLOCK(0x01) },
	{ MSR_UNIT(&iio_free_running), .label = pmubox_label_root_bus },
	{ PCI_UNIT(&imc, imc_functions), .label = pmubox_label_channel },
	{ PCI_UNIT(&m2m, m2m_functions), CLOCK(0x00) },
	{ PCI_UNIT(&upi, upi_functions), .label = label_upi, CLOCK(0x01), USE(LINK) },
	{ PCI_UNIT(&m2pcie, m2pcie_functions) },
	{ PCI_UNIT(&m3upi, m3upi_functions), CLOCK(0x01), USE(LINK) },
	{}
};

static const struct pmubox_stack stacks[] = {
	{ 0, 0 }, { 1, 1 }, { 2, 2 }, { 3, 3 }, { 4, 4 }, { 5, 5 },
};

const struct pmubox_family pmubox_skx = {
	.name = "Skylake-SP or Cascade Lake",
	.unlisted = units,
	.totals = totals,
	MESH_UBOX(0x2014),
	.ubox_first = true,
	ONE_STACK_MAP(pmubox_bus_from_msr, stacks),
};
