/* SPDX-License-Identifier: GPL-2.0 */
/* A die is a logical one, and a negative one is unknown. */
#ifndef PMUBOX_PLATFORM_TOPOLOGY_H
#define PMUBOX_PLATFORM_TOPOLOGY_H

#include "platform/found.h"

/* Starts from NULL.  Leaving the loop early keeps a reference to *@pdev. */
static inline bool pmubox_next_function(struct pci_dev **pdev, u32 device)
{
	*pdev = pci_get_device(PCI_VENDOR_ID_INTEL, device, *pdev);
	return *pdev;
}

/* Returns a reference, or NULL. */
struct pci_dev *pmubox_get_function(int segment, int bus, unsigned int devfn);

/* All ones if the read fails, as for a function that is gone. */
static inline u32 pmubox_config_dword(const struct pci_dev *pdev, int offset)
{
	u32 value;

	return pci_read_config_dword(pdev, offset, &value) ? U32_MAX : value;
}

int pmubox_die_of_socket(unsigned int socket);
unsigned int pmubox_dies_in_node(int node, unsigned int nth, int *die);
unsigned int pmubox_packages_in_node(int node);
void pmubox_nodes_of_die(unsigned int die, nodemask_t *nodes);
int pmubox_die_of_nearest_ubox(struct pci_bus *bus, bool below);
int pmubox_die_of_bus(struct pci_bus *bus);
struct pci_dev *pmubox_get_ubox(unsigned int die);
int pmubox_read_die_msr(unsigned int die, u32 msr, u64 *value);
/*
 * Calls @work on the die's owner with interrupts off, so that the in-tree driver cannot
 * start an event meanwhile. False, with no call, if the die is offline.
 */
bool pmubox_call_on_die(unsigned int die, void (*work)(void *), void *arg);

#endif
