// SPDX-License-Identifier: GPL-2.0
/* Places the boxes of the Xeons from Sandy Bridge to Broadwell. */
#include "ring.h"

const struct constraint irp_constraints[] = { { 0x00, 0x1a, 0x3 }, {} };

const struct unit ring_global = {
	.name = "global",
	.access = LAB_MSR,
	.registers = LIST(span, { LAB_GLOBAL_CONTROL, 1, 0, 0, 8 }),
	.switches =
		&(const struct switches){
			.freeze = BIT(31),
			.thaw = BIT(29),
		},
};

/* The UBOX has the last of the die's buses. */
static uint64_t add_slot(unsigned int die, struct slot slot)
{
	uint64_t function = PCI(ubox_bus(die) + 1, slot.device, slot.function);

	add_function(function, slot.device_id);
	return function;
}

void add_ring_ubox(unsigned int die, struct slot slot)
{
	uint64_t function = add_slot(die, slot);

	make_conventional(function);
	set_node_ids(function + 0x40, function + 0x54, die);
}

struct box *add_ring_box(unsigned int die, struct box *gate,
			 const struct unit *unit, unsigned int id,
			 uint64_t base)
{
	struct box *box = add_box(unit, die, id, base);

	box->gate = gate;
	return box;
}

/* Chosen: each core has one. */
void add_ring_cboxes(unsigned int die, struct box *gate,
		     const struct unit *unit, unsigned int most,
		     unsigned int step)
{
	unsigned int count = option_number("chas", topology.cores_per_die, most);

	for (unsigned int n = 0; n < most; n++) {
		struct box *box = add_ring_box(die, gate, unit, n, step * n);

		if (n >= count)
			make_absent(box);
	}
}

void add_ring_functions(unsigned int die, struct box *gate,
			const struct unit *unit, const struct slot *slots,
			unsigned int count)
{
	for (unsigned int n = 0; n < count; n++)
		add_ring_box(die, gate, unit, n, add_slot(die, slots[n]));
}

/* Chosen: it is on the die's first bus, with the I/O devices. */
void add_irp(unsigned int die, struct box *gate, const struct unit *unit,
	     uint16_t device_id)
{
	uint64_t function = PCI(first_bus(die), 5, 6);

	add_function(function, device_id);
	add_ring_box(die, gate, unit, 0, function);
}

void add_packet_filter(unsigned int die, unsigned int link, struct slot slot)
{
	static const struct span registers[] = { { LAB_FILTER, 2, 0x228, 4, 4 },
						 { LAB_FILTER, 2, 0x238, 4, 4,
						   2 },
						 {} };

	for_each_box(box)
		if (box_matches(box, "qpi", die, link))
			add_registers(box, registers, add_slot(die, slot));
}
