/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Rows of the tables of formats, named events and units, for any vendor.
 *
 * The macros stand for parts of tables; checkpatch ignores: COMPLEX_MACRO,MACRO_ARG_REUSE
 */
#ifndef PMUBOX_ROWS_H
#define PMUBOX_ROWS_H

#include <linux/kernel.h>

#include "platform/family.h"

/* In a control, on the units that have an enable bit. */
#define PMUBOX_ENABLE		BIT(22)

#define FIELD(name, low, high)	{ name, GENMASK_ULL(high, low), 0 }
#define FILTER(name, low, high)	{ name, GENMASK_ULL(high, low), 1 }

#define EVENT_FIELD		FIELD("event", 0, 7)
#define UMASK_FIELD		FIELD("umask", 8, 15)

/* Scales of the in-tree driver's events, whose unit is MiB. */
#define MIB_PER_64_BYTES	"6.103515625e-5"
#define MIB_PER_32_BYTES	"3.0517578125e-5"
#define MIB_PER_4_BYTES		"3.814697266e-6"

#define PLAIN_EVENT(name, terms, text)	{ name, terms, NULL, NULL, text }
#define LINE_EVENT(name, terms, text) \
	{ name, terms, MIB_PER_64_BYTES, "MiB", text }

#define CHANNEL_CLOCK(terms) \
	PLAIN_EVENT("clockticks", terms, "Clock cycles of the channel")
#define CHANNEL_READS(terms) \
	LINE_EVENT("cas_count_read", terms, "Data read from the channel")
#define CHANNEL_WRITES(terms) \
	LINE_EVENT("cas_count_write", terms, "Data written to the channel")

/* For a unit's row. */
#define CLOCK(code)		.clock = "event=" #code
#define USE(which)		.use = PMUBOX_USE_##which

#endif
