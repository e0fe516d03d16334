/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the servers with a ring share, from Sandy Bridge-EP to Broadwell-EP.
 *
 * The macros stand for parts of tables; checkpatch ignores: COMPLEX_MACRO,MACRO_ARG_REUSE
 */
#ifndef PMUBOX_RING_H
#define PMUBOX_RING_H

#include "platform/intel/layouts.h"

/* Intel's lists call its ninth bit ExtSel. */
#define LONG_EVENT_FIELD	{ "event", GENMASK_ULL(7, 0) | BIT(21) }
#define SHORT_THRESH_FIELD	FIELD("thresh", 24, 28)

#define RING_PCI_BOX(unit, counters, bits) \
	.name = unit, CLASSIC_PCI_REGISTERS, COUNTERS(counters, bits), \
	.formats = pmubox_basic_formats

/* The freeze of Ivy Bridge-EP and later holds until another bit releases it. */
#define RING_FREEZE(msr)	{ .address = msr, .freeze = BIT(31), .release = BIT(29) }

/* pcu. Intel's lists have occ_sel in the unit mask, so that is a field too. */
#define RING_PCU_FIELDS \
	EDGE_FIELD, UMASK_FIELD, SHORT_THRESH_FIELD, FIELD("occ_sel", 14, 15), \
	FIELD("occ_invert", 30, 30), FIELD("occ_edge", 31, 31), BAND_FIELDS

/* cbox: the groups of config1 that are in its second filter register */
#define NODE		GENMASK_ULL(47, 32)
#define OPCODE		GENMASK_ULL(63, 52)
#define SECOND_FILTER_FIELDS \
	FILTER("filter_nid", 32, 47), FILTER("filter_opc", 52, 60), FILTER("filter_c6", 61, 61), \
	FILTER("filter_nc", 62, 62), FILTER("filter_isoc", 63, 63)

/*
 * Rules for the cbox's filter. Every lookup obeys the states. In the TOR's inserts and its
 * occupancy, a bit of the unit mask asks for the opcode; there and elsewhere, one asks for
 * the node. Users may combine those bits in more ways than Intel's lists do.
 */
#define BY_OPCODE(event, opcode)	{ 0x01ff, 0x0100 | (event), opcode }
#define BY_NODE(event, node)		{ 0x40ff, 0x4000 | (event), node }
#define CBOX_FILTERS(thread, state, node, opcode) \
	{ TID_EN, TID_EN, thread }, { 0xff, 0x34, state }, \
	BY_OPCODE(0x35, opcode), BY_OPCODE(0x36, opcode), \
	BY_NODE(0x34, node), BY_NODE(0x35, node), BY_NODE(0x36, node), BY_NODE(0x37, node)

/*
 * An event that names a thread means it, though perf's lack tid_en. But PCM gives a box's
 * filter to all of its events, and only its configs have the enable bit.
 */
#define THREAD_IMPLIES_TID_EN(thread) \
	{ .unless = PMUBOX_ENABLE, .if_config1 = thread, .set = TID_EN }

/* Its socket events. A lookup in state I is a miss. */
#define LOOKUPS(umask, states, what) \
	COUNT_TOTAL("llc_lookups", "event=0x34,umask=" #umask ",filter_state=" #states, \
		    what " of the last-level cache"), \
	COUNT_TOTAL("llc_misses", "event=0x34,umask=" #umask ",filter_state=0x1", \
		    what " of the last-level cache that missed"), \
	LLC_CLOCK("event=0x00")
/* The opcode of a read covers prefetches too. */
#define MISSED_DATA(umask)	"umask=" #umask ",filter_opc=0x182"
#define READS_BY_HOME \
	TO_ANY(READ_LATENCY, MISSED_DATA(0x03)), TO_LOCAL(READ_LATENCY, MISSED_DATA(0x23)), \
	TO_REMOTE(READ_LATENCY, MISSED_DATA(0x83))
/*
 * A cbox holds one opcode at a time, so a total over several cannot be one event.
 * Its parts have its name and a suffix.
 */
#define DEVICE_LINES(name, filter, text) \
	BYTES_TOTAL(name, "event=0x35,umask=0x01," filter, "64", text)

/* For its row. */
#define RING_SLICES(kind) \
	.type = kind, .locate = pmubox_locate_slices, .probe = pmubox_probe_slices, \
	.cores_per_slice = 1, .label = pmubox_label_cha, CLOCK(0x00), USE(ALWAYS)

/* qpi: one event counts the packets that match config1 in the bits of config2. */
#define PACKET_FIELDS(prefix, word) \
	{ prefix "_vnw", GENMASK_ULL(4, 3), word }, { prefix "_opc", GENMASK_ULL(8, 5), word }, \
	{ prefix "_mc", GENMASK_ULL(12, 9), word }, { prefix "_dnid", GENMASK_ULL(17, 13), word }, \
	{ prefix "_rnid4", BIT_ULL(31), word }, { prefix "_rnid30", GENMASK_ULL(35, 32), word }, \
	{ prefix "_rds", GENMASK_ULL(51, 48), word }, { prefix "0", GENMASK_ULL(31, 0), word }, \
	{ prefix "1", GENMASK_ULL(63, 32), word }
#define QPI_FIELDS \
	LONG_EVENT_FIELD, EDGE_FIELD, UMASK_FIELD, THRESH_FIELD, PACKET_FIELDS("match", 1), \
	PACKET_FIELDS("mask", 2)
#define QPI_BOX \
	.name = "qpi", CLASSIC_PCI_REGISTERS, CLASSIC_COUNTERS(4), \
	.shared_regs = { { .offset = 0x228, .bits = 64 }, \
			 { .offset = 0x238, .bits = 64, .config2 = true } }, \
	.filter_elsewhere = true, .filters = pmubox_qpi_filters

/* Intel's UNC_Q_TxL_FLITS_G0: .DATA, and that with .NON_DATA. A cycle has two flits. */
#define QPI_SENT \
	LINK_SENT("event=0x00,umask=0x02", "8"), \
	LINK_BUSY("transmit", "sent", "event=0x00,umask=0x06", "8"), LINK_PEAK("event=0x14", "16")

extern const struct pmubox_filter pmubox_qpi_filters[];

#endif
