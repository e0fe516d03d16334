// SPDX-License-Identifier: GPL-2.0
/* Which I/O stack a box watches, and the ways to find its root bus. */
#include <linux/bitfield.h>

#include "platform/stacks.h"
#include "platform/topology.h"

/* In the discovery tables of every CPU that has IIO boxes. */
#define TYPE_IIO		1
#define MSRS_PER_STACK		0x10
#define MAX_STACKS		16

#define MSR_STACK_BUSES		0x300	/* a byte for each stack */
#define STACK_BUSES_VALID	BIT_ULL(63)

/* Device 0 of each root bus says where that bus is. */
#define STACK_DEVICE		0x09a2
#define STACK_PLACE		0x3f4
#define STACK_SOCKET		GENMASK(3, 0)
#define STACK_ID		GENMASK(6, 4)

/* One function on each socket lists all its buses, a byte for each slot. */
#define BUS_LIST_DEVICE		0x09a6
#define BUS_LIST_VALID		0x1a0
#define BUS_LIST_LOW		0x190
#define BUS_LIST_HIGH		0x1c0
#define BUS_LIST_HALF		16

/* A listed box's place among the stacks' MSRs, or an error. */
static int msr_index(const struct pmubox_place *place)
{
	u64 offset = place->base - pmubox_machine.family->stack_msr;

	if (offset % MSRS_PER_STACK || offset / MSRS_PER_STACK >= MAX_STACKS)
		return -ENOENT;
	return offset / MSRS_PER_STACK;
}

static bool is_listed(unsigned int die, unsigned int index)
{
	const struct pmubox_found_type *iio = pmubox_listed_type(TYPE_IIO);
	unsigned int i;

	for (i = 0; iio && i < iio->num_places; i++) {
		if (iio->places[i].die == die && msr_index(&iio->places[i]) == index)
			return true;
	}
	return false;
}

/*
 * For the free-running PMUs, which are numbered by their MSRs.  The in-tree
 * driver goes by the table's ids, which may end before the last stack.
 */
unsigned int pmubox_count_stacks(unsigned int die)
{
	const struct pmubox_found_type *iio = pmubox_listed_type(TYPE_IIO);
	int count = pmubox_listed_ids(TYPE_IIO);
	unsigned int i;

	for (i = 0; iio && i < iio->num_places; i++)
		count = max(count, msr_index(&iio->places[i]) + 1);
	return count;
}

void pmubox_choose_stack_map(void)
{
	const struct pmubox_stack_map *map = pmubox_machine.family->stack_maps;

	while (map && map->applies && !map->applies())
		map++;
	pmubox_machine.stack_map = map;
}

/*
 * Gives segment << 8 | bus; -ENOENT if it is not known which stack the box
 * watches, or -ENODEV if that has no root bus.
 */
int pmubox_bus_of_box(const struct pmubox_found_type *found,
		      const struct pmubox_place *place)
{
	const struct pmubox_stack_map *map = pmubox_machine.stack_map;
	int box = found->listed ? msr_index(place) : place->id;
	unsigned int i;

	for (i = 0; map && i < map->count; i++) {
		const struct pmubox_stack *stack = &map->stacks[i];

		if (stack->box == box &&
		    !(stack->rival && is_listed(place->die, stack->rival)))
			return map->find_bus(place->die, stack->number);
	}
	return -ENOENT;
}

int pmubox_bus_from_msr(unsigned int die, unsigned int number)
{
	struct pci_dev *ubox;
	int segment;
	u64 buses;
	u8 bus;

	if (pmubox_read_die_msr(die, MSR_STACK_BUSES, &buses) ||
	    !(buses & STACK_BUSES_VALID))
		return -ENODEV;

	/* Only the first stack can be on bus 0; elsewhere that means none. */
	bus = buses >> (BITS_PER_BYTE * number);
	if (!bus && number)
		return -ENODEV;

	ubox = pmubox_get_ubox(die);
	if (!ubox)
		return -ENODEV;
	segment = pci_domain_nr(ubox->bus);
	pci_dev_put(ubox);
	return segment << 8 | bus;
}

static int die_of_stack(const struct pci_dev *stack)
{
	u32 place = pmubox_config_dword(stack, STACK_PLACE);
	int die = pmubox_die_of_bus(stack->bus);

	if (die >= 0 || place == U32_MAX)
		return die;
	return pmubox_die_of_socket(FIELD_GET(STACK_SOCKET, place));
}

int pmubox_bus_from_stack_id(unsigned int die, unsigned int number)
{
	struct pci_dev *stack = NULL;
	int bus = -ENODEV;

	while (pmubox_next_function(&stack, STACK_DEVICE)) {
		u32 place = pmubox_config_dword(stack, STACK_PLACE);

		if (FIELD_GET(STACK_ID, place) == number && die_of_stack(stack) == die) {
			bus = pci_domain_nr(stack->bus) << 8 | stack->bus->number;
			break;
		}
	}
	pci_dev_put(stack);
	return bus;
}

static int listed_bus(const struct pci_dev *list, unsigned int slot)
{
	u32 valid = pmubox_config_dword(list, BUS_LIST_VALID);
	int half = slot < BUS_LIST_HALF ? BUS_LIST_LOW : BUS_LIST_HIGH;
	u8 bus;

	if (valid == U32_MAX || !(valid & BIT(slot)) ||
	    pci_read_config_byte(list, half + slot % BUS_LIST_HALF, &bus))
		return -ENODEV;
	return pci_domain_nr(list->bus) << 8 | bus;
}

/* A list belongs to the die of its first bus. */
static int die_of_list(const struct pci_dev *list)
{
	u32 valid = pmubox_config_dword(list, BUS_LIST_VALID);
	int bus = valid ? listed_bus(list, __ffs(valid)) : -ENODEV;
	struct pci_dev *stack;
	int die;

	if (bus < 0)
		return bus;
	stack = pmubox_get_function(bus >> 8, bus & 0xff, 0);
	if (!stack)
		return -ENODEV;
	die = die_of_stack(stack);
	pci_dev_put(stack);
	return die;
}

int pmubox_bus_from_list(unsigned int die, unsigned int number)
{
	struct pci_dev *list = NULL;
	int bus = -ENODEV;

	while (pmubox_next_function(&list, BUS_LIST_DEVICE)) {
		bus = listed_bus(list, number);
		if (bus >= 0 && die_of_list(list) == die)
			break;
		bus = -ENODEV;
	}
	pci_dev_put(list);
	return bus;
}

/* The die whose list has @bus, or an error. */
int pmubox_die_of_listed_bus(struct pci_bus *bus)
{
	int wanted = pci_domain_nr(bus) << 8 | bus->number, die = -ENODEV;
	struct pci_dev *list = NULL;
	unsigned int slot;

	while (die < 0 && pmubox_next_function(&list, BUS_LIST_DEVICE)) {
		for (slot = 0; slot < 2 * BUS_LIST_HALF; slot++) {
			if (listed_bus(list, slot) == wanted)
				die = die_of_list(list);
		}
	}
	pci_dev_put(list);
	return die;
}
