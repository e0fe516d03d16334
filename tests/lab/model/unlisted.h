/* SPDX-License-Identifier: GPL-2.0 */
/* What the servers without a discovery table share. */
#ifndef LAB_UNLISTED_H
#define LAB_UNLISTED_H

#include "server.h"

#define CHA_TID_ENABLE BIT(19)

#define PCU_EVENT \
	(BITS(7, 0) | BITS(15, 14) | BIT(18) | BITS(28, 23) | BITS(31, 30))
#define UBOX_EVENT (BASIC_EVENT & ~BITS(31, 29))

#define UNLISTED(unit_name, method, events)                   \
	.name = unit_name, .access = method, .width = 48,     \
	.switches = &unlisted_switches, .event_bits = events, \
	.enable_bit = BIT(22), .clear_bit = BIT(17)

/* A box's usual registers, then any others. */
#define MSRS(counters, box_control, control, counter, status, ...) \
	LIST(span, { LAB_BOX_CONTROL, 1, box_control, 0, 8 },      \
	     { LAB_BOX_STATUS, 1, status, 0, 8 },                  \
	     { LAB_CONTROL, counters, control, 1, 8 },             \
	     { LAB_COUNTER, counters, counter, 1, 8 }, ##__VA_ARGS__)

/* Controls are as wide as their step. */
#define DWORDS(counters, box_control, control, step, counter, status, ...) \
	LIST(span, { LAB_BOX_CONTROL, 1, box_control, 0, 4 },              \
	     { LAB_BOX_STATUS, 1, status, 0, 4 },                          \
	     { LAB_CONTROL, counters, control, step, step },               \
	     { LAB_COUNTER, counters, counter, 8, 8 }, ##__VA_ARGS__)

extern const struct switches unlisted_switches;
/* The PCU's events 0x0b to 0x0e each obey one byte of its filter. */
extern const struct filter_use band_filter_uses[];

/* Adds Skylake's global control, UBOX and PCU.  Returns the first. */
struct box *add_unlisted_base(unsigned int die, unsigned int chas);
/* Adds a PCI function that is one box. */
void add_pci_box(struct box *gate, const struct unit *unit, unsigned int id,
		 uint64_t function, uint16_t device_id);

#endif
