// SPDX-License-Identifier: GPL-2.0
/* The ways to find boxes that no discovery table lists. */
#define pr_fmt(fmt) "pmubox: " fmt

#include <linux/bitfield.h>
#include <linux/bitops.h>

#include "compat/cpu.h"
#include "compat/msr.h"
#include "platform/locate.h"
#include "platform/probe.h"
#include "platform/tables.h"
#include "platform/topology.h"

/* Bitmaps of the CHAs that are present, in the power control unit. */
#define CHA_MAP_LOW		0x9c
#define CHA_MAP_HIGH		0xa0
#define MSR_CHA_COUNT		0x702
#define CHA_COUNT		GENMASK_ULL(5, 0)

#define MSR_CBOX_COUNT		0x396
#define CBOX_COUNT		GENMASK_ULL(3, 0)

#define MEMORY_BASE		0xd0
#define MEMORY_BASE_ADDRESS	GENMASK(28, 0)
#define MEMORY_BASE_SHIFT	23
#define CONTROLLER(n)		(0xd8 + 4 * (n))
#define CONTROLLER_OFFSET	GENMASK(10, 0)
#define CONTROLLER_SHIFT	12

/* In a client's host bridge. */
#define MCHBAR			0x48
#define SAFBAR			0x68
#define BAR_ENABLE		BIT(0)
#define BAR_ADDRESS		GENMASK_ULL(63, 12)

/* The low bits @mask of an MSR, or 0 if it faults.  Ours stands in while offline. */
unsigned int pmubox_count_in_msr(unsigned int die, u32 msr, u64 mask)
{
	u64 value;
	int err;

	err = pmubox_read_die_msr(die, msr, &value);
	if (err == -ENXIO)
		err = rdmsrq_safe(msr, &value);
	return err ? 0 : value & mask;
}

/*
 * Returns a reference, or NULL.  The PCU is above its UBox even where the
 * die's other buses are below.
 */
static struct pci_dev *get_pcu(unsigned int die, u16 device)
{
	struct pci_dev *pdev = NULL;

	while (pmubox_next_function(&pdev, device)) {
		if (pmubox_die_of_nearest_ubox(pdev->bus, true) == die)
			break;
	}
	return pdev;
}

/* @mask has the bits of the bitmap.  Firmware may hide its function. */
unsigned int pmubox_count_chas(unsigned int die, u16 device, u64 mask)
{
	struct pci_dev *pcu = get_pcu(die, device);
	u64 map;

	if (!pcu)
		return pmubox_count_in_msr(die, MSR_CHA_COUNT, CHA_COUNT);

	map = pmubox_config_dword(pcu, CHA_MAP_LOW);
	if (upper_32_bits(mask))
		map |= (u64)pmubox_config_dword(pcu, CHA_MAP_HIGH) << 32;
	pci_dev_put(pcu);
	return hweight64(map & mask);
}

/* The cache slices of a client. */
unsigned int pmubox_count_cboxes(unsigned int die)
{
	return pmubox_count_in_msr(die, MSR_CBOX_COUNT, CBOX_COUNT);
}

int pmubox_locate_msr(struct pmubox_found_type *found)
{
	const struct pmubox_type *type = &found->type;
	struct pmubox_place place = {};

	for (place.die = 0; place.die < pmubox_num_dies(); place.die++) {
		unsigned int boxes = type->num_boxes;

		if (found->unit->count)
			boxes = found->unit->count(place.die);
		place.partial = boxes > type->num_boxes;
		if (place.partial) {
			pr_info("%s: die %u has %u boxes, but only %u have known addresses, so it has no total\n",
				type->name, place.die, boxes, type->num_boxes);
			boxes = type->num_boxes;
		}
		for (place.id = 0; place.id < boxes; place.id++) {
			place.base = found->unit->offset +
				     (type->msr_offsets ? type->msr_offsets[place.id] :
							  type->msr_offset * place.id);
			if (pmubox_add_place(found, &place))
				return -ENOMEM;
		}
	}
	return 0;
}

/*
 * MSR boxes of which a part may lack any. Those that fault are left out, and the
 * engine finds those that hold no write.
 */
int pmubox_locate_present(struct pmubox_found_type *found)
{
	int err = pmubox_locate_msr(found);
	unsigned int i, kept = 0;
	u64 control;

	for (i = 0; i < found->num_places; i++) {
		const struct pmubox_place *place = &found->places[i];

		if (pmubox_read_die_msr(place->die, place->base + found->type.event_ctl,
					&control) != -EIO)
			found->places[kept++] = *place;
	}
	found->num_places = kept;
	return err;
}

/*
 * Cache slices whose number no register gives. Each core has one, but a core that is
 * turned off may keep its slice, and a total without that would be short. Where slices
 * have a clock event, pmubox_probe_slices() then tells whether the further ones are real.
 */
int pmubox_locate_slices(struct pmubox_found_type *found)
{
	struct pmubox_type *type = &found->type;
	unsigned int die, boxes = topology_num_cores_per_package();

	for (die = 0; die < pmubox_num_dies(); die++) {
		while (boxes < type->num_boxes &&
		       pmubox_is_control(die, type->event_ctl + boxes * type->msr_offset))
			boxes++;
	}
	type->num_boxes = min(boxes, type->num_boxes);
	return pmubox_locate_msr(found);
}

static int die_of(const struct pmubox_found_type *found, struct pci_dev *pdev)
{
	int die = pmubox_die_of_bus(pdev->bus);

	if (die < 0)
		pr_warn("%s: %s skipped: its socket is unknown; bring every socket online and reload\n",
			found->type.name, pci_name(pdev));
	return die;
}

static bool next_of_family(struct pci_dev **pdev, u16 device)
{
	return pmubox_next_function(pdev, pmubox_machine.family->device_base + device);
}

static int add_pci_box(struct pmubox_found_type *found, unsigned int id, struct pci_dev *pdev)
{
	struct pmubox_place place = { .id = id, .base = found->unit->offset, .pdev = pdev };
	const struct pmubox_function *at = &found->unit->functions[id];
	int die, err;

	if (at->slot && pdev->devfn != PCI_DEVFN(at->slot, at->func))
		return 0;
	die = die_of(found, pdev);
	if (die < 0 || pmubox_find_place(found, die, id))
		return 0;
	place.die = die;

	while (at->filter && next_of_family(&place.filter_pdev, at->filter)) {
		if (place.filter_pdev->bus == pdev->bus)
			break;
	}
	err = pmubox_add_place(found, &place);
	pci_dev_put(place.filter_pdev);
	return err;
}

/* Each box is a PCI function of its own. */
int pmubox_locate_pci(struct pmubox_found_type *found)
{
	struct pci_dev *pdev = NULL;
	unsigned int id;

	for (id = 0; id < found->type.num_boxes; id++) {
		while (next_of_family(&pdev, found->unit->functions[id].device)) {
			if (add_pci_box(found, id, pdev)) {
				pci_dev_put(pdev);
				return -ENOMEM;
			}
		}
	}
	return 0;
}

static int add_mmio_box(struct pmubox_found_type *found, unsigned int die,
			unsigned int id, u64 base)
{
	const char *fault = pmubox_mmio_fault(base, found->type.window);
	struct pmubox_place place = {
		.die = die,
		.id = id,
		.base = base,
		.unreachable = fault,
	};

	if (fault)
		pr_warn("%s: box %u on die %u skipped: %s\n", found->type.name,
			id, die, fault);
	return pmubox_add_place(found, &place);
}

/* The address of memory controller @index, or 0 if there is none. */
static u64 controller_address(const struct pci_dev *pdev, unsigned int index)
{
	u32 offset = pmubox_config_dword(pdev, CONTROLLER(index));
	u32 base = pmubox_config_dword(pdev, MEMORY_BASE);

	if (!base || base == U32_MAX || offset == U32_MAX)
		return 0;
	/* An alias of an earlier controller would count its traffic twice. */
	while (index--) {
		if (pmubox_config_dword(pdev, CONTROLLER(index)) == offset)
			return 0;
	}
	return (u64)FIELD_GET(MEMORY_BASE_ADDRESS, base) << MEMORY_BASE_SHIFT |
	       FIELD_GET(CONTROLLER_OFFSET, offset) << CONTROLLER_SHIFT;
}

static int add_controllers(struct pmubox_found_type *found, unsigned int die,
			   const struct pci_dev *pdev)
{
	const struct pmubox_unit *unit = found->unit;
	unsigned int id;

	for (id = 0; id < found->type.num_boxes; id++) {
		u64 base = controller_address(pdev, id / unit->per_controller);
		u32 offset = unit->offset +
			     unit->step * (id % unit->per_controller);

		if (base && add_mmio_box(found, die, id, base + offset))
			return -ENOMEM;
	}
	return 0;
}

/* Boxes in the MMIO space of a server's memory controllers. */
int pmubox_locate_controllers(struct pmubox_found_type *found)
{
	struct pci_dev *pdev = NULL;

	while (pmubox_next_function(&pdev, pmubox_machine.family->memory_device)) {
		int die = die_of(found, pdev);

		if (die >= 0 && add_controllers(found, die, pdev)) {
			pci_dev_put(pdev);
			return -ENOMEM;
		}
	}
	return 0;
}

static int locate_behind_bridge(struct pmubox_found_type *found, int where, const char *name)
{
	struct pci_dev *bridge = pci_get_domain_bus_and_slot(0, 0, 0);
	const struct pmubox_unit *unit = found->unit;
	unsigned int id;
	u64 bar = 0, base;

	if (bridge && bridge->vendor == PCI_VENDOR_ID_INTEL)
		bar = pmubox_config_dword(bridge, where) |
		      (u64)pmubox_config_dword(bridge, where + 4) << 32;
	pci_dev_put(bridge);
	if (!(bar & BAR_ENABLE)) {
		pr_warn("%s skipped: firmware has not enabled the host bridge's %s\n",
			found->type.name, name);
		return 0;
	}

	base = (bar & BAR_ADDRESS) + unit->offset;
	for (id = 0; id < found->type.num_boxes; id++, base += unit->step) {
		if (add_mmio_box(found, 0, id, base))
			return -ENOMEM;
	}
	return 0;
}

/* Boxes in the MMIO space of a client's memory controllers. */
int pmubox_locate_mchbar(struct pmubox_found_type *found)
{
	return locate_behind_bridge(found, MCHBAR, "MCHBAR");
}

/* Boxes in that of its system agent's fabric. */
int pmubox_locate_safbar(struct pmubox_found_type *found)
{
	return locate_behind_bridge(found, SAFBAR, "SAFBAR");
}
