// SPDX-License-Identifier: GPL-2.0
/*
 * Haswell-EP and -EX, and Broadwell-EP, -EX and -DE. By an erratum, the controls of
 * the sbox and of the PCI units must be written twice.
 *
 * Some macros stand for rows of a table; checkpatch ignores: COMPLEX_MACRO
 */
#include <linux/bitfield.h>

#include "platform/intel/models.h"
#include "platform/intel/ring.h"
#include "platform/label.h"
#include "platform/locate.h"
#include "platform/probe.h"
#include "platform/topology.h"

/* ubox. Broadwell has Skylake's. */

static const struct pmubox_format hsx_ubox_formats[] = {
	EVENT_FIELD, EDGE_FIELD, INV_FIELD, UMASK_FIELD, SHORT_THRESH_FIELD,
	FILTER("filter_tid", 0, 0),
	FILTER("filter_cid", 1, 5),
	{}
};

static const struct pmubox_filter hsx_ubox_filters[] = {
	{ 0xff, 0x41, GENMASK_ULL(5, 0) },
	{}
};

static const struct pmubox_type hsx_ubox = {
	CLASSIC_UBOX(44),
	.shared_regs = { { .offset = 0x707, .bits = 6 } },
	.filters = hsx_ubox_filters,
	.formats = hsx_ubox_formats,
};

static const struct pmubox_freeze_reg freeze = RING_FREEZE(0x700);

/* pcu */

static const struct pmubox_format pcu_formats[] = { EVENT_FIELD, INV_FIELD, RING_PCU_FIELDS, {} };

static const struct pmubox_constraint bdx_pcu_constraints[] = {
	{ .mask = 0x80, .first = 0x80, .last = 0x80, .counters = 0xe },
	{}
};

#define PCU \
	CLASSIC_PCU(0x710, 0x711, 0x717, 0x715), .event_mask = CLASSIC_PCU_BITS, \
	.filters = pmubox_band_filters, .formats = pcu_formats

static const struct pmubox_type hsx_pcu = { PCU };
static const struct pmubox_type bdx_pcu = { PCU, .constraints = bdx_pcu_constraints };

/* sbox: a bridge between the two rings of a large die */

static const struct pmubox_format sbox_formats[] = {
	EVENT_FIELD, EDGE_FIELD, INV_FIELD, UMASK_FIELD, THRESH_FIELD, TID_EN_FIELD,
	{}
};

/*
 * Its box control faults if a write sets several bits. Ours only ever clear some,
 * so this must not get box_always.
 */
static const struct pmubox_type sbox = {
	.name = "sbox",
	.ops = &pmubox_msr_ops,
	.num_boxes = 4,
	.msr_offset = 0xa,
	COUNTERS(4, 44),
	CLASSIC_BOX_CTL(0x720),
	.event_ctl = 0x721,
	.perf_ctr = 0x726,
	.write_twice = true,
	.formats = sbox_formats,
};

/* The power control unit tells the kind of die, unless firmware hides it. */
static bool die_is_small(u16 device)
{
	struct pci_dev *pdev = pci_get_device(PCI_VENDOR_ID_INTEL, device, NULL);
	u32 capid = pdev ? pmubox_config_dword(pdev, 0x94) : U32_MAX;

	pci_dev_put(pdev);
	return !FIELD_GET(GENMASK(7, 6), capid);
}

static unsigned int count_hsx_sboxes(unsigned int die)
{
	return die_is_small(0x2fc0) ? 2 : 4;
}

static unsigned int count_bdx_sboxes(unsigned int die)
{
	return die_is_small(0x6fc0) ? 0 : 4;
}

/* cbox: a slice of the last-level cache */

#define THREAD	GENMASK_ULL(5, 0)
#define LINK	GENMASK_ULL(9, 6)
#define STATE	GENMASK_ULL(23, 17)

static const struct pmubox_format cbox_formats[] = {
	EVENT_FIELD, EDGE_FIELD, UMASK_FIELD, THRESH_FIELD, TID_EN_FIELD,
	{ "filter_tid", THREAD, 1 },
	FILTER("filter_link", 6, 8),
	{ "filter_state", STATE, 1 },
	SECOND_FILTER_FIELDS,
	{}
};

static const struct pmubox_filter cbox_filters[] = {
	CBOX_FILTERS(THREAD, STATE, NODE, OPCODE),
	BY_NODE(0x28, NODE), BY_NODE(0x29, NODE), BY_NODE(0x2a, NODE),
	BY_NODE(0x32, NODE), BY_NODE(0x33, NODE), { 0x80ff, 0x8033, NODE },
	{ 0xffff, 0x0135, LINK },
	{}
};

static const struct pmubox_default cbox_defaults[] = { THREAD_IMPLIES_TID_EN(THREAD), {} };

#define CBOX_CONSTRAINTS \
	PMUBOX_CODES(0x11, 0x11, 0x1), PMUBOX_CODES(0x36, 0x36, 0x1), \
	PMUBOX_CODES(0x3e, 0x3e, 0x1)

static const struct pmubox_constraint hsx_cbox_constraints[] = {
	CBOX_CONSTRAINTS,
	PMUBOX_CODES(0x01, 0x01, 0x1),
	PMUBOX_CODES(0x09, 0x09, 0x1),
	PMUBOX_CODES(0x3b, 0x3b, 0x1),
	PMUBOX_CODES(0x38, 0x38, 0x3),
	{}
};

static const struct pmubox_constraint bdx_cbox_constraints[] = {
	CBOX_CONSTRAINTS,
	PMUBOX_CODES(0x09, 0x09, 0x3),
	{}
};

/* Cores write with the same opcodes, but from other threads. */
#define FROM_DEVICES(opcode)	"tid_en=1,filter_tid=0x3e,filter_opc=" #opcode

static const struct pmubox_named_event cbox_totals[] = {
	LOOKUPS(0x11, 0x7f, "Lookups"), READS_BY_HOME,
	DEVICE_LINES("pcie_read_bytes", "filter_opc=0x19e", "Data that devices read from memory"),
	DEVICE_LINES("pcie_write_bytes_full", FROM_DEVICES(0x1c8),
		     "Whole lines that devices wrote to memory"),
	DEVICE_LINES("pcie_write_bytes_partial", FROM_DEVICES(0x180),
		     "Lines of which devices wrote a part"),
	{}
};

/* The control has inv, though the in-tree driver gives it no format. */
#define CBOX \
	.name = "cbox", .ops = &pmubox_msr_ops, .msr_offset = 0x10, CLASSIC_COUNTERS(4), \
	CLASSIC_BOX_CTL(0xe00), .event_ctl = 0xe01, .perf_ctr = 0xe08, .event_mask = 0xff8cffff, \
	.shared_regs = { { .offset = 0xe05, .bits = 32 }, \
			 { .offset = 0xe06, .shift = 32, .bits = 32 } }, \
	.filters = cbox_filters, .defaults = cbox_defaults, .formats = cbox_formats, \
	.socket_events = cbox_totals

static const struct pmubox_type hsx_cbox = {
	CBOX,
	.num_boxes = 18,
	.constraints = hsx_cbox_constraints,
};

static const struct pmubox_type bdx_cbox = {
	CBOX,
	.num_boxes = 24,
	.constraints = bdx_cbox_constraints,
};

/* The PCI units */

#define PCI_BOX(unit, counters, bits, rules) \
	RING_PCI_BOX(unit, counters, bits), .write_twice = true, .constraints = rules

static const struct pmubox_constraint ha_constraints[] = {
	PMUBOX_CODES(0x61, 0x62, 0x7),
	PMUBOX_CODES(0x64, 0x65, 0x7),
	{}
};

static const struct pmubox_type ha = { PCI_BOX("ha", 4, 48, ha_constraints) };

static const struct pmubox_type imc = {
	PCI_CHANNEL(pmubox_classic_channel_events),
	.write_twice = true,
};

#define QPI_SUM		BIT_ULL(63)

static const struct pmubox_format qpi_formats[] = {
	QPI_FIELDS, INV_FIELD,
	{ "sum", QPI_SUM },
	{}
};

/* Intel's UNC_Q_RxL_FLITS_G1.DRS_DATA and _G2.NCB_DATA. Its lists have no event for both. */
static const struct pmubox_addend qpi_addends[] = {
	{ 1, 0x200802 }, { 1, 0x200403 },
	{}
};

static const struct pmubox_named_event qpi_totals[] = { QPI_SENT, LINK_RECEIVED("sum=1", "8"), {} };

static const struct pmubox_type qpi = {
	QPI_BOX,
	.write_twice = true,
	.sum_field = QPI_SUM,
	.addends = qpi_addends,
	.formats = qpi_formats,
	.socket_events = qpi_totals,
};

#define R2PCIE_CONSTRAINTS \
	PMUBOX_CODES(0x13, 0x13, 0x1), PMUBOX_CODES(0x23, 0x23, 0x1), \
	PMUBOX_CODES(0x25, 0x25, 0x1), PMUBOX_CODES(0x2a, 0x2a, 0x1), \
	PMUBOX_CODES(0x10, 0x11, 0x3), PMUBOX_CODES(0x26, 0x26, 0x3), \
	PMUBOX_CODES(0x28, 0x28, 0x3), PMUBOX_CODES(0x2c, 0x2d, 0x3), \
	PMUBOX_CODES(0x32, 0x33, 0x3)

static const struct pmubox_constraint hsx_r2pcie_constraints[] = {
	R2PCIE_CONSTRAINTS,
	PMUBOX_CODES(0x24, 0x24, 0x1),
	PMUBOX_CODES(0x27, 0x27, 0x1),
	PMUBOX_CODES(0x29, 0x2b, 0x3),
	PMUBOX_CODES(0x34, 0x35, 0x3),
	{}
};

static const struct pmubox_constraint bdx_r2pcie_constraints[] = { R2PCIE_CONSTRAINTS, {} };

static const struct pmubox_type hsx_r2pcie = { PCI_BOX("r2pcie", 4, 48, hsx_r2pcie_constraints) };
static const struct pmubox_type bdx_r2pcie = { PCI_BOX("r2pcie", 4, 48, bdx_r2pcie_constraints) };

#define R3QPI_CONSTRAINTS \
	PMUBOX_CODES(0x13, 0x13, 0x1), PMUBOX_CODES(0x2a, 0x2b, 0x1), \
	PMUBOX_CODES(0x10, 0x11, 0x3), PMUBOX_CODES(0x14, 0x15, 0x3), \
	PMUBOX_CODES(0x1f, 0x23, 0x3), PMUBOX_CODES(0x25, 0x26, 0x3), \
	PMUBOX_CODES(0x28, 0x2f, 0x3), PMUBOX_CODES(0x33, 0x34, 0x3), \
	PMUBOX_CODES(0x36, 0x39, 0x3)

static const struct pmubox_constraint hsx_r3qpi_constraints[] = {
	R3QPI_CONSTRAINTS,
	PMUBOX_CODES(0x01, 0x01, 0x3),
	PMUBOX_CODES(0x12, 0x12, 0x3),
	PMUBOX_CODES(0x31, 0x32, 0x3),
	{}
};

static const struct pmubox_constraint bdx_r3qpi_constraints[] = { R3QPI_CONSTRAINTS, {} };

static const struct pmubox_type hsx_r3qpi = { PCI_BOX("r3qpi", 3, 44, hsx_r3qpi_constraints) };
static const struct pmubox_type bdx_r3qpi = { PCI_BOX("r3qpi", 3, 44, bdx_r3qpi_constraints) };

/* These are all the events of Intel's lists. */
static const struct pmubox_constraint irp_constraints[] = {
	PMUBOX_CODES(0x00, 0x1a, 0x3),
	{}
};

static const struct pmubox_type irp = { PCI_BOX("irp", 4, 48, irp_constraints) };

/* The low bytes of the ids, which are the same in both generations. */
static const struct pmubox_function has[] = { { 0x30 }, { 0x38 } };
static const struct pmubox_function imcs[] = {
	{ 0xb0 }, { 0xb1 }, { 0xb4 }, { 0xb5 }, { 0xd0 }, { 0xd1 }, { 0xd4 }, { 0xd5 },
};

static const struct pmubox_function qpis[] = {
	{ 0x32, .filter = 0x86 }, { 0x33, .filter = 0x96 }, { 0x3a, .filter = 0x46 },
};

static const struct pmubox_function r2pcies[] = { { 0x34 } };
static const struct pmubox_function r3qpis[] = { { 0x36 }, { 0x37 }, { 0x3e } };
static const struct pmubox_function irps[] = { { 0x39 } };

#define COMMON_UNITS(ubox, pcu, cbox, r2pcie) \
	{ MSR_UNIT(ubox), .freeze = &freeze, USE(ALWAYS) }, \
	{ MSR_UNIT(pcu), CLOCK(0x00), USE(ALWAYS) }, \
	{ RING_SLICES(cbox) }, \
	{ PCI_UNIT(&ha, has), CLOCK(0x00) }, \
	{ PCI_UNIT(&imc, imcs), .label = pmubox_label_channel }, \
	{ PCI_UNIT(r2pcie, r2pcies), CLOCK(0x01) }, \
	{ PCI_UNIT(&irp, irps), CLOCK(0x00) }

/* For the parts with links to other sockets. */
#define LARGE_UNITS(count_sboxes, r3qpi) \
	{ MSR_UNIT(&sbox), .count = count_sboxes, CLOCK(0x00) }, \
	{ PCI_UNIT(&qpi, qpis), CLOCK(0x14), USE(LINK) }, \
	{ PCI_UNIT(r3qpi, r3qpis), CLOCK(0x01), USE(LINK) }

static const struct pmubox_unit hsx_units[] = {
	COMMON_UNITS(&hsx_ubox, &hsx_pcu, &hsx_cbox, &hsx_r2pcie),
	LARGE_UNITS(count_hsx_sboxes, &hsx_r3qpi),
	{}
};

static const struct pmubox_unit bdx_units[] = {
	COMMON_UNITS(&pmubox_classic_ubox, &bdx_pcu, &bdx_cbox, &bdx_r2pcie),
	LARGE_UNITS(count_bdx_sboxes, &bdx_r3qpi),
	{}
};

static const struct pmubox_unit bdx_de_units[] = {
	COMMON_UNITS(&pmubox_classic_ubox, &bdx_pcu, &bdx_cbox, &bdx_r2pcie),
	/* It has no link, but Linux takes these functions wherever they show. */
	{ PCI_UNIT(&bdx_r3qpi, r3qpis), CLOCK(0x01), USE(OPTIONAL) },
	{}
};

const struct pmubox_family pmubox_hsx = {
	.name = "Haswell-EP",
	.unlisted = hsx_units,
	.device_base = 0x2f00,
	RING_UBOX(0x2f1e),
};

const struct pmubox_family pmubox_bdx = {
	.name = "Broadwell-EP",
	.unlisted = bdx_units,
	.device_base = 0x6f00,
	RING_UBOX(0x6f1e),
};

const struct pmubox_family pmubox_bdx_de = {
	.name = "Broadwell-DE",
	.unlisted = bdx_de_units,
	.device_base = 0x6f00,
	RING_UBOX(0x6f1e),
};
