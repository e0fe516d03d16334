/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Register layouts and named events that several of Intel's families have in common.
 *
 * The macros stand for parts of tables; checkpatch ignores: COMPLEX_MACRO,MACRO_ARG_REUSE
 */
#ifndef PMUBOX_LAYOUTS_H
#define PMUBOX_LAYOUTS_H

#include <linux/kernel.h>

#include "platform/intel/totals.h"
#include "platform/rows.h"

/* In a cache slice's, before discovery tables: count only the filter's thread. */
#define TID_EN			BIT(19)

#define EDGE_FIELD		FIELD("edge", 18, 18)
#define INV_FIELD		FIELD("inv", 23, 23)
#define THRESH_FIELD		FIELD("thresh", 24, 31)
#define TID_EN_FIELD		FIELD("tid_en", 19, 19)
/* A unit mask that goes on from bit 32 to bit @high. */
#define WIDE_UMASK_FIELD(high) \
	{ "umask", GENMASK_ULL(15, 8) | GENMASK_ULL(high, 32), 0 }

/*
 * That upper part alone.  Named events use it, since PCP takes only the first
 * bit range of a field.
 */
#define UMASK_EXT_FIELD(high)	FIELD("umask_ext", 32, high)

/* General counters whose controls have an enable bit. */
#define COUNTERS(count, bits) \
	.num_counters = count, .perf_ctr_bits = bits, .enable = PMUBOX_ENABLE

/* Before discovery tables, server units had these in common. */
#define CLASSIC_COUNTERS(count)	COUNTERS(count, 48)
#define CLASSIC_BOX_CTL(offset) \
	.box_ctl = offset, .box_freeze = BIT(8), .box_reset = GENMASK(1, 0)
#define CLASSIC_PCI_REGISTERS \
	.ops = &pmubox_pci_ops, CLASSIC_BOX_CTL(0xf4), .event_ctl = 0xd8, .perf_ctr = 0xa0
/* The box control of the units since then. */
#define LISTED_BOX_FREEZE	BIT(0)
#define LISTED_BOX_RESET	GENMASK(9, 8)

#define FIXED_COUNTER(bits, ctl, ctr) \
	.fixed_ctr_bits = bits, .fixed_ctl = ctl, .fixed_ctr = ctr, \
	.fixed_enable = PMUBOX_ENABLE

#define CLASSIC_UBOX(bits) \
	.name = "ubox", .ops = &pmubox_msr_ops, .num_boxes = 1, COUNTERS(2, bits), \
	.event_ctl = 0x705, .perf_ctr = 0x709, FIXED_COUNTER(48, 0x703, 0x704)

/* Of umask and thresh, a classic PCU's control has only bits 14-15 and 24-28. */
#define CLASSIC_PCU_BITS	0xdf84c0ff
#define CLASSIC_PCU(box, ctl, ctr, filter) \
	.name = "pcu", .ops = &pmubox_msr_ops, .num_boxes = 1, CLASSIC_COUNTERS(4), \
	CLASSIC_BOX_CTL(box), .event_ctl = ctl, .perf_ctr = ctr, \
	.shared_regs = { { .offset = filter, .bits = 32 } }

/* Each frequency band has an event of its own, and a byte of the PCU's filter. */
#define BAND_FIELDS \
	FILTER("filter_band0", 0, 7), FILTER("filter_band1", 8, 15), \
	FILTER("filter_band2", 16, 23), FILTER("filter_band3", 24, 31)
#define BAND(n)		{ BIT(21) | 0xff, 0x0b + (n), 0xffULL << 8 * (n) }
#define BAND_FILTERS	BAND(0), BAND(1), BAND(2), BAND(3)

/* PCM gives every PCU the filter of the frequency bands, which later ones lack. */
#define IGNORES_BANDS		.ignored_config1 = GENMASK_ULL(31, 0)

/* Free-running counters are selected by event 0xff and a unit mask. */
#define FREE_RUNNING(umask, counters, width) \
	.config = (umask) << 8 | 0xff, .config_step = 0x100, \
	.count = counters, .bits = width

/* A unit that has nothing but free-running counters. */
#define FREE_RUNNING_UNIT(unit, access, rows, named) \
	.name = unit "_free_running", .ops = &pmubox_##access##_ops, \
	.free_running = rows, .formats = pmubox_free_running_formats, \
	.events = named

/* A server's memory channel, up to Cooper Lake. */
#define PCI_CHANNEL(named) \
	.name = "imc", CLASSIC_PCI_REGISTERS, CLASSIC_COUNTERS(4), \
	FIXED_COUNTER(48, 0xf0, 0xd0), .formats = pmubox_basic_formats, .events = named, \
	.socket_events = pmubox_classic_memory_totals

/* And from Ice Lake on. */
#define MMIO_CHANNEL(named, totals) \
	.name = "imc", .ops = &pmubox_mmio_ops, FIXED_COUNTER(48, 0x54, 0x38), \
	.events = named, .socket_events = totals

/* What every IIO has, from Ice Lake on. */
#define IIO_CONSTRAINTS \
	PMUBOX_CODES(0x02, 0x03, 0x3), PMUBOX_CODES(0x83, 0x83, 0x3), \
	PMUBOX_CODES(0x88, 0x88, 0xc), PMUBOX_CODES(0xc0, 0xc0, 0xc), \
	PMUBOX_CODES(0xc5, 0xc5, 0xc), PMUBOX_CODES(0xd5, 0xd5, 0xc)

/* The IIO of a discovery table. */
#define LISTED_IIO \
	.name = "iio", .ops = &pmubox_msr_ops, .formats = pmubox_iio_formats, \
	.socket_events = pmubox_pcie_totals

#define STACKS(list) \
	.stacks = list, .count = sizeof(list) / sizeof(struct pmubox_stack)
/* For a family whose parts all have the same stacks. */
#define ONE_STACK_MAP(find, list) \
	.stack_maps = &(const struct pmubox_stack_map) { find, STACKS(list) }

/* For a unit's row. */
#define MSR_UNIT(kind)		.type = kind, .locate = pmubox_locate_msr
#define PCI_UNIT(kind, list) \
	.type = kind, .locate = pmubox_locate_pci, .functions = list, \
	.num_boxes = sizeof(list) / sizeof(struct pmubox_function)

/* For a family: its UBox, up to Broadwell and since. */
#define RING_UBOX(id)	.ubox_device = id, .ubox_node_id = 0x40, .ubox_node_map = 0x54
#define MESH_UBOX(id)	.ubox_device = id, .ubox_node_id = 0xc0, .ubox_node_map = 0xd4

#define STACK_CLOCK \
	PLAIN_EVENT("ioclk", "event=0xff,umask=0x10", "Clock cycles of the I/O stack")
#define DRAM_CLOCK \
	PLAIN_EVENT("dclk", "event=0xff,umask=0x10", "DRAM clock cycles")

extern const struct pmubox_format pmubox_event_only_formats[];
extern const struct pmubox_format pmubox_basic_formats[];
extern const struct pmubox_format pmubox_wide_formats[];
extern const struct pmubox_format pmubox_iio_formats[];
extern const struct pmubox_format pmubox_free_running_formats[];
extern const struct pmubox_format pmubox_classic_pcu_formats[];

extern const struct pmubox_constraint pmubox_cha_constraints[];
extern const struct pmubox_constraint pmubox_m2pcie_constraints[];

extern const struct pmubox_filter pmubox_band_filters[];

extern const struct pmubox_named_event pmubox_clock_events[];
extern const struct pmubox_named_event pmubox_classic_channel_events[];
extern const struct pmubox_named_event pmubox_iio_free_running_events[];

/* Whole units of the servers before discovery tables. */
extern const struct pmubox_type pmubox_classic_ubox;
extern const struct pmubox_type pmubox_classic_pcu;
extern const struct pmubox_freeze_reg pmubox_classic_freeze;

/* Where the Xeons from Sapphire Rapids on keep their discovery tables. */
extern const struct pmubox_source pmubox_xeon_sources[];

/* Units of discovery tables; those with no name take their unit's. */
extern const struct pmubox_type pmubox_basic_type;
extern const struct pmubox_type pmubox_wide_type;
extern const struct pmubox_type pmubox_wide_mmio_type;
extern const struct pmubox_type pmubox_listed_cha;
extern const struct pmubox_type pmubox_listed_pcu;
extern const struct pmubox_type pmubox_listed_cxlcm;

#endif
