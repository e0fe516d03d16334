/* SPDX-License-Identifier: GPL-2.0 */
/* What the client CPUs have in common. */
#ifndef LAB_CLIENT_H
#define LAB_CLIENT_H

#include "hardware.h"

/* From one memory controller's registers to the next one's. */
#define CONTROLLER_BYTES 0x10000

#define MSR_CBOX_COUNT 0x396

/* A controller's free-running counters, whose events are of the given grain. */
#define FREE_RUNNING_IMC(of)                                                     \
	{                                                                        \
		.name = "imc_free_running", .access = LAB_MMIO, .width = 64,     \
		.registers = LIST(span,                                          \
				  { LAB_FREE_COUNTER, 1, 0x40, 0, 8, 0x10 },     \
				  { LAB_FREE_COUNTER, 1, 0x58, 0, 8, 0x20 },     \
				  { LAB_FREE_COUNTER, 1, 0xa0, 0, 8, 0x30 }),    \
		.sources = LIST(source, { LOADS, 0x20ff, .grain = of },          \
				{ STORES, 0x30ff, .grain = of },                 \
				{ LOADS, 0x10ff, .copy = true, .grain = of },    \
				{ STORES, 0x10ff, .copy = true, .grain = of }),  \
	}

/* The programmable counters of a controller, since Alder Lake. */
#define ADL_IMC                                                             \
	.name = "imc", .access = LAB_MMIO, .width = 64,                     \
	.switches = &adl_imc_switches, .event_bits = BITS(11, 0) | BIT(18), \
	.registers = LIST(span, { LAB_BOX_CONTROL, 1, 0xd9c4, 0, 4 },       \
			  { LAB_CONTROL, 5, 0xd9d0, 4, 4 },                 \
			  { LAB_COUNTER, 5, 0xd9e8, 8, 8 })

extern const struct switches adl_imc_switches;

/* Returns the address in its MCHBAR. */
uint64_t add_host_bridge(uint16_t device_id);
unsigned int count_slices(unsigned int max);
/* Adds MSR_CBOX_COUNT and the boxes that it counts.  Returns the first. */
struct box *add_cboxes(struct box *gate, const struct unit *unit,
		       unsigned int slices, uint32_t (*first_msr)(unsigned int n));
/* Adds a box of @unit for each controller, and their global controls. */
void add_adl_controllers(const struct unit *unit, uint64_t mchbar);
/*
 * Adds each controller's free-running counters at @offset.  Call it last: with
 * "one-controller" it makes all of the second one's registers read all ones.
 */
void finish_controllers(const struct unit *unit, uint64_t mchbar,
			uint32_t offset);

#endif
