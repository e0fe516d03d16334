// SPDX-License-Identifier: GPL-2.0
#include <jansson.h>
#include <pci/pci.h>
#include <stdio.h>

#include "cli/kernel/pci.h"
#include "cli/util/alloc.h"

/* Scanned once, since that and loading the names take long. */
static struct pci_access *scan(void)
{
	static struct pci_access *access;

	if (!access) {
		access = pci_alloc();
		access->method = PCI_ACCESS_SYS_BUS_PCI;
		pci_init(access);
		pci_scan_bus(access);
	}
	return access;
}

static unsigned int class_of(struct pci_dev *device)
{
	pci_fill_info(device, PCI_FILL_IDENT | PCI_FILL_CLASS);
	return device->device_class;
}

/* The root bus itself also has the CPU's own functions, which move no data. */
static bool is_behind(struct pci_dev *device, unsigned int bus)
{
	unsigned int base = class_of(device) >> 8;

	if (base == PCI_BASE_CLASS_BRIDGE)
		return false;
	if (device->bus == bus)
		return base != PCI_BASE_CLASS_SYSTEM && base != PCI_BASE_CLASS_SIGNAL;
	for (struct pci_dev *port = scan()->devices; port; port = port->next)
		if (port->domain == device->domain && port->bus == bus &&
		    class_of(port) == PCI_CLASS_BRIDGE_PCI &&
		    pci_read_byte(port, PCI_SECONDARY_BUS) > bus &&
		    pci_read_byte(port, PCI_SECONDARY_BUS) <= device->bus &&
		    pci_read_byte(port, PCI_SUBORDINATE_BUS) >= device->bus)
			return true;
	return false;
}

static char *list_devices(const char *bus)
{
	json_auto_t *counts = checked(json_object());
	char *text = xstrdup(""), buffer[256];
	unsigned int domain, number;
	const char *name;
	json_t *count;

	if (sscanf(bus, "%x:%x", &domain, &number) != 2)
		return text;
	for (struct pci_dev *device = scan()->devices; device; device = device->next) {
		if (device->domain != (int)domain || device->func || !is_behind(device, number))
			continue;
		name = pci_lookup_name(scan(), buffer, sizeof(buffer),
				       PCI_LOOKUP_VENDOR | PCI_LOOKUP_DEVICE, device->vendor_id,
				       device->device_id);
		count = json_integer(json_integer_value(json_object_get(counts, name)) + 1);
		json_object_set_new_nocheck(counts, name, count);
	}
	json_object_foreach(counts, name, count) {
		append_text(&text, "%s", *text ? "; " : "");
		if (json_integer_value(count) > 1)
			append_text(&text, "%lld x ", json_integer_value(count));
		append_text(&text, "%s", name);
	}
	return text;
}

char *devices_behind(const char *bus)
{
	static json_t *known;

	if (!known)
		known = checked(json_object());
	if (!json_object_get(known, bus)) {
		auto_char *text = list_devices(bus);

		json_object_set_new_nocheck(known, bus, checked(json_string_nocheck(text)));
	}
	return xstrdup(json_string_value(json_object_get(known, bus)));
}
