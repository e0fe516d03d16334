// SPDX-License-Identifier: GPL-2.0
/* The units that are the same on Skylake-SP and Ice Lake-SP. */
#include "unlisted.h"

#define MSR_CHA_COUNT 0x702

const struct switches unlisted_switches = {
	.reset_controls = BIT(0),
	.reset_counters = BIT(1),
	.freeze = BIT(8),
	.inert = BITS(17, 16),
};

static const struct unit global = {
	.name = "global",
	.access = LAB_MSR,
	.registers = LIST(span, { LAB_GLOBAL_CONTROL, 1, 0, 0, 8 }),
	.switches =
		&(const struct switches){
			.freeze = BIT(63),
			.thaw = BIT(61),
		},
};

static const struct unit ubox = {
	UNLISTED("ubox", LAB_MSR, UBOX_EVENT),
	.registers = LIST(span, { LAB_FIXED_CONTROL, 1, 0x703, 0, 8 },
			  { LAB_FIXED_COUNTER, 1, 0x704, 0, 8 },
			  { LAB_CONTROL, 2, 0x705, 1, 8 },
			  { LAB_BOX_STATUS, 1, 0x708, 0, 8 },
			  { LAB_COUNTER, 2, 0x709, 1, 8 }),
	.sources = LIST(source, TICKS(0xff, 2000)),
};

/* Bit 21, where there is one, makes these other events. */
const struct filter_use band_filter_uses[] = {
	{ BIT(21) | 0xff, 0x0b, BITS(7, 0) },
	{ BIT(21) | 0xff, 0x0c, BITS(15, 8) },
	{ BIT(21) | 0xff, 0x0d, BITS(23, 16) },
	{ BIT(21) | 0xff, 0x0e, BITS(31, 24) },
	{}
};

static const struct unit pcu = {
	UNLISTED("pcu", LAB_MSR, PCU_EVENT),
	.registers = MSRS(4, 0x710, 0x711, 0x717, 0x716,
			  { LAB_FILTER, 1, 0x715, 0, 8 }),
	.filter_bits = BITS(31, 0),
	.filter_uses = band_filter_uses,
	.sources = LIST(source, STEADY(0x00, 1000)),
};

struct box *add_unlisted_base(unsigned int die, unsigned int chas)
{
	struct box *gate = add_gate(&global, die, 0x700);

	claim_msrs(0x700, 0x76f);
	claim_msrs(0xa40, 0xbff);
	claim_msrs(0xe00, 0xfff);
	add_constant_msr(die, MSR_CHA_COUNT, chas);
	add_gated(gate, &ubox, 0, 0);
	add_gated(gate, &pcu, 0, 0);
	return gate;
}

void add_pci_box(struct box *gate, const struct unit *unit, unsigned int id,
		 uint64_t function, uint16_t device_id)
{
	add_function(function, device_id);
	add_gated(gate, unit, id, function);
}
