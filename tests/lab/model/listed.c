// SPDX-License-Identifier: GPL-2.0
/* Units that several families with a discovery table share. */
#include "listed.h"

const struct switches listed_switches = {
	.freeze = BIT(0),
	.reset_controls = BIT(8),
	.reset_counters = BIT(9),
};

const struct unit msr_global = {
	.name = "global",
	.access = LAB_MSR,
	.registers = LIST(span, { LAB_GLOBAL_CONTROL, 1, 0, 0, 8 },
			  { LAB_BOX_STATUS, 1, 2, 1, 8 }),
	.switches = &(const struct switches){ .freeze = BIT(0) },
};

const struct unit listed_cha = {
	LISTED("cha", 0, LAB_MSR, FULL_EVENT),
	.registers = MSR_BOX(4, { LAB_FILTER, 1, 0xe, 0, 8 }),
	.mode_bits = TID_ENABLE,
	.constraints =
		LIST(constraint, { 0x11, 0x11, 0x1 }, { 0x36, 0x36, 0x1 }),
	.filter_bits = BITS(9, 0),
	.filter_uses = LIST(filter_use, { TID_ENABLE, TID_ENABLE, BITS(9, 0) }),
	.sources = LIST(source, TICKS(0x01, 2000)),
};

/* Chosen: all offsets of the CXL units. */
const struct unit listed_cxlcm = {
	LISTED("cxlcm", 12, LAB_MMIO, WIDE_EVENT),
	.registers = MAPPED_BOX(8, 0x50, 8, 8),
	.constraints = LIST(constraint, { 0x02, 0x02, 0x0f },
			    { 0x05, 0x05, 0x0f }, { 0x40, 0x43, 0xf0 },
			    { 0x4b, 0x4b, 0xf0 }, { 0x52, 0x52, 0xf0 }),
	.sources = LIST(source, TICKS(0x0201, 1000)),
};

const struct unit listed_cxldp = {
	LISTED("cxldp", 13, LAB_MMIO, WIDE_EVENT),
	.registers = MAPPED_BOX(4, 0x30, 8, 8),
	.sources = LIST(source, TICKS(0x0101, 1000)),
};
