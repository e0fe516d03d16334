// SPDX-License-Identifier: GPL-2.0
/* The model's PCI functions. */
#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qemu/error-report.h"

#include "adapter.h"

#include "hw/boards.h"
#include "hw/i386/pc.h"
#include "hw/pci/pci.h"
#include "hw/pci/pci_bus.h"

#define TYPE_LAB_FUNCTION "lab-function"
#define EXPRESS_CAPABILITY 0x40

struct lab_bar {
	MemoryRegion region;
	unsigned int function;
	unsigned int number;
};

struct lab_function {
	PCIDevice pci;
	struct lab_bar bars[MODEL_BARS];
	unsigned int index;
};

/* The model's function that stands in for the host bridge. */
static unsigned int bridge_index;
static PCIConfigWriteFunc *chipset_write;

static struct lab_function *to_function(PCIDevice *pci)
{
	return container_of(pci, struct lab_function, pci);
}

static bool host_owns(PCIDevice *pci, uint32_t offset)
{
	if (model_function(to_function(pci)->index)->conventional)
		return offset < PCI_CONFIG_HEADER_SIZE;
	return offset < MODEL_PCI_FIRST;
}

static uint32_t config_read(PCIDevice *pci, uint32_t offset, int size)
{
	if (host_owns(pci, offset))
		return pci_default_read_config(pci, offset, size);
	return model_config_read(to_function(pci)->index, offset, size);
}

static void config_write(PCIDevice *pci, uint32_t offset, uint32_t value,
			 int size)
{
	if (host_owns(pci, offset))
		pci_default_write_config(pci, offset, value, size);
	else
		model_config_write(to_function(pci)->index, offset, size,
				   value);
}

static uint64_t bar_read(void *opaque, hwaddr offset, unsigned int size)
{
	const struct lab_bar *bar = opaque;

	return model_bar_read(bar->function, bar->number, offset, size);
}

static void bar_write(void *opaque, hwaddr offset, uint64_t value,
		      unsigned int size)
{
	const struct lab_bar *bar = opaque;

	model_bar_write(bar->function, bar->number, offset, size, value);
}

static const MemoryRegionOps bar_ops = {
	.read = bar_read,
	.write = bar_write,
	.endianness = DEVICE_LITTLE_ENDIAN,
	.valid = { .min_access_size = 1, .max_access_size = 8 },
	.impl = { .min_access_size = 1, .max_access_size = 8 },
};

static void realize(PCIDevice *pci, Error **error)
{
	struct lab_function *function = to_function(pci);
	const struct model_function *model = model_function(function->index);
	unsigned int i;

	pci_config_set_device_id(pci->config, model->device_id);
	if (!model->conventional)
		pcie_cap_init(pci, EXPRESS_CAPABILITY, PCI_EXP_TYPE_RC_END, 0,
			      error);
	for (i = 0; i < MODEL_BARS && model->bar_sizes[i]; i++) {
		struct lab_bar *bar = &function->bars[i];

		bar->function = function->index;
		bar->number = i;
		memory_region_init_io(&bar->region, OBJECT(pci), &bar_ops, bar,
				      "lab-bar", model->bar_sizes[i]);
		pci_register_bar(pci, i, PCI_BASE_ADDRESS_SPACE_MEMORY,
				 &bar->region);
	}
}

static void class_init(ObjectClass *class, void *data)
{
	PCIDeviceClass *pci = PCI_DEVICE_CLASS(class);

	pci->realize = realize;
	pci->config_read = config_read;
	pci->config_write = config_write;
	pci->vendor_id = MODEL_PCI_VENDOR;
	pci->class_id = MODEL_PCI_CLASS;
	DEVICE_CLASS(class)->user_creatable = false;
	DEVICE_CLASS(class)->hotpluggable = false;
}

static InterfaceInfo express[] = { { INTERFACE_PCIE_DEVICE }, {} };

static const TypeInfo function_type = {
	.name = TYPE_LAB_FUNCTION,
	.parent = TYPE_PCI_DEVICE,
	.instance_size = sizeof(struct lab_function),
	.class_init = class_init,
	.interfaces = express,
};

static PCIBus *root_bus(unsigned int number)
{
	PCIBus *first = PC_MACHINE(current_machine)->bus;
	PCIBus *bus;

	if (!number)
		return first;
	for (bus = QLIST_FIRST(&first->child); bus;
	     bus = QLIST_NEXT(bus, sibling))
		if (pci_bus_is_root(bus) && pci_bus_num(bus) == number)
			return bus;
	error_report("the model needs a pxb-pcie with bus_nr=%#x", number);
	exit(EXIT_FAILURE);
}

PCIDevice *lab_host_bridge(void)
{
	return root_bus(0)->devices[0];
}

/* Firmware runs in 32-bit mode, and must find the chipset that it knows. */
static uint32_t bridge_read(PCIDevice *pci, uint32_t offset, int size)
{
	uint32_t ids = model_function(bridge_index)->device_id;

	if (offset + size > PCI_CONFIG_SPACE_SIZE)
		return model_config_read(bridge_index, offset, size);
	if (!current_cpu || !(X86_CPU(current_cpu)->env.hflags & HF_LMA_MASK))
		return pci_default_read_config(pci, offset, size);
	if (offset - MODEL_MCHBAR < 8 || offset - MODEL_SAFBAR < 8)
		return model_config_read(bridge_index, offset, size);
	if (offset + size > PCI_COMMAND)
		return pci_default_read_config(pci, offset, size);
	return extract32(ids << 16 | MODEL_PCI_VENDOR, 8 * offset, 8 * size);
}

static void bridge_write(PCIDevice *pci, uint32_t offset, uint32_t value,
			 int size)
{
	if (offset + size > PCI_CONFIG_SPACE_SIZE)
		model_config_write(bridge_index, offset, size, value);
	else
		chipset_write(pci, offset, value, size);
}

/* The bridge has room for 256 bytes only, so no other access may reach it. */
static void stand_in_for_bridge(unsigned int index)
{
	PCIDevice *bridge = lab_host_bridge();

	bridge_index = index;
	chipset_write = bridge->config_write;
	bridge->config_read = bridge_read;
	bridge->config_write = bridge_write;
	bridge->cap_present |= QEMU_PCI_CAP_EXPRESS;
}

void lab_create_functions(void)
{
	const struct model_function *model;
	unsigned int i;

	type_register_static(&function_type);
	for (i = 0; (model = model_function(i)); i++) {
		PCIDevice *pci;

		if (!model->bus && !model->devfn) {
			stand_in_for_bridge(i);
			continue;
		}
		pci = pci_new_multifunction(model->devfn, true,
					    TYPE_LAB_FUNCTION);
		to_function(pci)->index = i;
		pci_realize_and_unref(pci, root_bus(model->bus), &error_fatal);
	}
}
