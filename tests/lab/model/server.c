// SPDX-License-Identifier: GPL-2.0
/* Buses, windows and topology registers that the Xeon families share. */
#include <stdlib.h>
#include <string.h>

#include "server.h"

#define WINDOW_BASE 0xc8800000
#define HIGH_WINDOWS BIT(45)
#define WINDOW_STEP 0x1000000
#define WINDOW_BYTES 0x800000

#define STACK_ID 0x09a2
#define NO_BUS 0x100

/* Node ids and bus numbers rise together. */
static unsigned int node_id(unsigned int die)
{
	return option_flag("reversed") ? die_count - 1 - die : die;
}

unsigned int first_bus(unsigned int die)
{
	return node_id(die) * (256 / die_count);
}

unsigned int ubox_bus(unsigned int die)
{
	return first_bus(die) + 256 / die_count - 2;
}

unsigned int package_bus(unsigned int package)
{
	if (option_flag("reversed"))
		package = topology.sockets - 1 - package;
	return (package + 1) * (256 / topology.sockets) - 2;
}

/* Steps over @count of @mark, but not past a "/" that is no @mark. */
static const char *skip(const char *list, unsigned int count, char mark)
{
	for (; count; count--) {
		list += strcspn(list, (const char[]){ mark, '/', '\0' });
		if (*list != mark)
			return "";
		list++;
	}
	return list;
}

/* The list is like "00:17::5d/80:85::d7": in hex, by slot, for each die. */
static unsigned int given_bus(const char *list, unsigned int die,
			      unsigned int slot)
{
	const char *word = skip(skip(list, node_id(die), '/'), slot, ':');
	char *end;
	unsigned long bus = strtoul(word, &end, 16);

	if (bus > 0xff || !strchr(":/", *end))
		fatal("buses takes numbers in hex up to ff, not \"%s\"", word);
	return end == word ? NO_BUS : bus;
}

bool has_root_bus(unsigned int die, unsigned int slot)
{
	const char *list = option_text("buses");

	return !list || given_bus(list, die, slot) != NO_BUS;
}

unsigned int root_bus_or(unsigned int die, unsigned int slot,
			 unsigned int fallback)
{
	const char *list = option_text("buses");

	if (!has_root_bus(die, slot))
		fatal("buses gives die %u none for slot %u", die, slot);
	return list ? given_bus(list, die, slot) : fallback;
}

/* Chosen: the numbers. */
unsigned int stack_bus(unsigned int die, unsigned int slot)
{
	return root_bus_or(die, slot, first_bus(die) + 2 * (slot + 1));
}

/* Chosen: below 4 GiB, as they are on one Sapphire Rapids. */
uint64_t add_die_window(unsigned int die)
{
	uint64_t base = WINDOW_BASE + (uint64_t)die * WINDOW_STEP;

	if (option_flag("high-windows"))
		base += HIGH_WINDOWS;
	add_window(base, WINDOW_BYTES);
	return base;
}

/* Chosen: the unused entries of the map hold 7. */
void set_node_ids(uint64_t own_id, uint64_t all_ids, unsigned int die)
{
	uint32_t map = 0, unused = option_number("unused-node", 7, 7);

	for (unsigned int i = 0; i < 8; i++)
		map |= (i < die_count ? node_id(i) : unused) << 3 * i;
	set_config(own_id, node_id(die));
	set_config(all_ids, map);
}

void add_ubox_function(uint64_t function, uint16_t device_id, unsigned int die)
{
	add_function(function, device_id);
	set_node_ids(function + 0xc0, function + 0xd4, die);
}

static bool is_trained(unsigned int link)
{
	return link < option_number("trained", 8, 8) && die_count > 1;
}

void train_links(unsigned int die)
{
	unsigned int link = 0;

	for_each_box(box)
		if (box_matches(box, "upi", die, LAB_ALL) ||
		    box_matches(box, "qpi", die, LAB_ALL))
			box->trained = is_trained(link++);
}

void place_device(unsigned int die, unsigned int index, uint64_t iio_base)
{
	for_each_box(box)
		if (box_matches(box, "iio_free_running", die, index) ||
		    (box_matches(box, "iio", die, LAB_ALL) &&
		     box->base == iio_base))
			box->has_device = true;
}

/* Chosen: links go round the other dies, and ports 0 and 1 are crossed. */
void set_upi_peer(uint64_t function, unsigned int die, unsigned int link)
{
	unsigned int peer, port = link < 2 ? !link : link;

	if (!is_trained(link))
		return;
	peer = (die + 1 + link % (die_count - 1)) % die_count;
	set_config(function + 0x120, BIT(4));
	set_config(function + 0x94, node_id(peer) << 16 | port << 8);
}

void set_controller_base(uint64_t function, unsigned int offset,
			 uint64_t address)
{
	set_config(function + 0xd0, address >> 23);
	set_config(function + offset, address >> 12 & BITS(10, 0));
}

void add_stack_function(uint64_t function, unsigned int die, unsigned int id)
{
	add_function(function, STACK_ID);
	set_config(function + 0x3f4, die / topology.dies_per_socket | id << 4);
}

bool tables_are_on_stacks(void)
{
	return option_number("stack-table", 0, 1);
}

void add_table_function(uint64_t function, struct table *table)
{
	add_function(function, TELEMETRY_ID);
	if (tables_are_on_stacks())
		attach_telemetry(function, table);
	else
		attach_table(function, table);
}

/* Chosen: the list is on the first accelerators' bus, if there is one. */
uint64_t add_stacks(unsigned int die, uint32_t slots)
{
	uint64_t list = PCI(ubox_bus(die), 3, 0);

	if (option_flag("small"))
		slots &= BIT(0) | BIT(1) | BIT(8);
	for (unsigned int slot = 0; slot < 30; slot++)
		if (!has_root_bus(die, slot))
			slots &= ~BIT(slot);
	if (tables_are_on_stacks())
		list = PCI(stack_bus(die, slots & BIT(8) ? 8 : 0), 3, 0);

	add_function(list, BUS_LIST_ID);
	set_config(list + 0x1a0, slots | BITS(31, 30));
	set_config_byte(list + 0x1c0 + 14, ubox_bus(die));
	set_config_byte(list + 0x1c0 + 15, ubox_bus(die) + 1);

	for (unsigned int slot = 0; slot < 30; slot++) {
		unsigned int bus;

		if (!(slots & BIT(slot)))
			continue;
		bus = stack_bus(die, slot);
		set_config_byte(list + (slot < 16 ? 0x190 : 0x1b0) + slot, bus);
		add_stack_function(PCI(bus, 0, 0), die, slot % 8);
	}
	add_function(PCI(stack_bus(die, 1), 1, 0), ENDPOINT_ID);
	return list;
}

unsigned int rotated_id(uint32_t indexes, unsigned int index)
{
	uint32_t higher = indexes & ~BITS(index, 0);

	return __builtin_ctz(higher ? higher : indexes);
}
