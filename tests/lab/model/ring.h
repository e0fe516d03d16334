/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the Xeons from Sandy Bridge to Broadwell share.
 *
 * Some macros give several rows of a table, so checkpatch ignores: COMPLEX_MACRO
 */
#ifndef LAB_RING_H
#define LAB_RING_H

#include "unlisted.h"

#define EXTRA_SELECT BIT(21)

#define RING_UNIT(unit_name, method, bits, box_switches, events) \
	.name = unit_name, .access = method, .width = bits,      \
	.switches = box_switches, .event_bits = events,          \
	.enable_bit = BIT(22), .clear_bit = BIT(17)

/* The usual registers of a PCI function, then any others. */
#define RING_DWORDS(counters, ...)                     \
	LIST(span, { LAB_BOX_CONTROL, 1, 0xf4, 0, 4 }, \
	     { LAB_CONTROL, counters, 0xd8, 4, 4 },    \
	     { LAB_COUNTER, counters, 0xa0, 8, 8 }, ##__VA_ARGS__)

#define FIXED_DWORDS \
	{ LAB_FIXED_CONTROL, 1, 0xf0, 0, 4 }, { LAB_FIXED_COUNTER, 1, 0xd0, 0, 8 }

#define CHANNEL_SOURCES(mhz)                                            \
	LIST(source, STEADY(0x00, mhz), STEADY(0xff, mhz), { LOADS, 0x0304 }, \
	     { STORES, 0x0c04 })

/* Event 0x38 of a link counts the packets that match. */
#define PACKET_FILTER                                \
	.filter_bits = ~0ULL, .masked_filter = true, \
	.filter_uses = LIST(filter_use, { 0xff, 0x38, ~0ULL })

/* A rule of a filter, for one event and unit mask. */
#define USE(event, umask, fields) { 0xffff, (umask) << 8 | (event), fields }
/* The same, for inserts into the table of requests and for its occupancy. */
#define TOR_USE(umask, fields) USE(0x35, umask, fields), USE(0x36, umask, fields)

/* Where a box is, if the die has that many of its unit. */
struct slot {
	unsigned int device;
	unsigned int function;
	uint16_t device_id;
};

/* Intel's lists allow only two counters, for the codes that they have. */
extern const struct constraint irp_constraints[];
extern const struct unit ring_global;

/* Adds the UBOX's function, on the bus of most units. */
void add_ring_ubox(unsigned int die, struct slot slot);
/* @gate may be NULL. */
struct box *add_ring_box(unsigned int die, struct box *gate,
			 const struct unit *unit, unsigned int id,
			 uint64_t base);
/* Adds @most CBOXes, of which only those that the part has are present. */
void add_ring_cboxes(unsigned int die, struct box *gate,
		     const struct unit *unit, unsigned int most,
		     unsigned int step);
/* Adds a function and a box for each of @count slots of the UBOX's bus. */
void add_ring_functions(unsigned int die, struct box *gate,
			const struct unit *unit, const struct slot *slots,
			unsigned int count);
void add_irp(unsigned int die, struct box *gate, const struct unit *unit,
	     uint16_t device_id);
/* Gives a link its match and mask, which are in another function. */
void add_packet_filter(unsigned int die, unsigned int link, struct slot slot);

#endif
