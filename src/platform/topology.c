// SPDX-License-Identifier: GPL-2.0
/*
 * Relates sockets, NUMA nodes and PCI buses to logical dies.  Offline CPUs
 * count too, so that a socket keeps its boxes while it is offline.
 */
#include <linux/cpu.h>
#include <linux/nodemask.h>

#include "compat/cpu.h"
#include "compat/msr.h"
#include "platform/topology.h"

#define UBOX_NODE_BITS		3
#define UBOX_MAX_NODES		BIT(UBOX_NODE_BITS)

/* The hardware counts each die of a package as a socket. */
int pmubox_die_of_socket(unsigned int socket)
{
	unsigned int dies = topology_max_dies_per_package();
	int package = topology_phys_to_logical_pkg(socket / dies);

	return package < 0 ? -ENODEV : package * dies + socket % dies;
}

/* @id_of gives a CPU's die or package.  An unknown one may be any. */
static bool is_in_node(int (*id_of)(unsigned int cpu), int id, int node)
{
	unsigned int cpu;

	for_each_present_cpu(cpu) {
		int own = id_of(cpu);

		if (node == NUMA_NO_NODE ? own == id || own < 0 :
					   own == id && cpu_to_node(cpu) == node)
			return true;
	}
	return false;
}

/**
 * pmubox_dies_in_node() - count the dies that have CPUs in a node
 * @node: the node; %NUMA_NO_NODE stands for the whole machine
 * @nth: which of them is wanted, from 0
 * @die: set to that one, if there are enough
 *
 * Return: how many there are.
 */
unsigned int pmubox_dies_in_node(int node, unsigned int nth, int *die)
{
	unsigned int i, count = 0;

	for (i = 0; i < pmubox_num_dies(); i++) {
		if (is_in_node(pmubox_die_of_present_cpu, i, node) && count++ == nth)
			*die = i;
	}
	return count;
}

/* With several dies in a package, the kernel's maximum can be too high. */
unsigned int pmubox_packages_in_node(int node)
{
	unsigned int i, count = 0;

	for (i = 0; i < topology_max_packages(); i++)
		count += is_in_node(pmubox_package_of_present_cpu, i, node);
	return count;
}

void pmubox_nodes_of_die(unsigned int die, nodemask_t *nodes)
{
	unsigned int cpu;

	nodes_clear(*nodes);
	for_each_present_cpu(cpu) {
		if (pmubox_die_of_present_cpu(cpu) == die &&
		    cpu_to_node(cpu) != NUMA_NO_NODE)
			node_set(cpu_to_node(cpu), *nodes);
	}
}

static int die_of_ubox(const struct pci_dev *ubox)
{
	u32 id = pmubox_config_dword(ubox, pmubox_machine.family->ubox_node_id);
	u32 map = pmubox_config_dword(ubox, pmubox_machine.family->ubox_node_map);
	unsigned int socket;
	int die;

	/* Node controllers join groups of sockets, whose node ids repeat. */
	if (nr_node_ids > UBOX_MAX_NODES &&
	    pmubox_dies_in_node(pcibus_to_node(ubox->bus), 0, &die) == 1)
		return die;
	if (id == U32_MAX)
		return -ENODEV;

	for (socket = 0; socket < UBOX_MAX_NODES; socket++) {
		if (map % UBOX_MAX_NODES == id % UBOX_MAX_NODES)
			return pmubox_die_of_socket(socket);
		map >>= UBOX_NODE_BITS;
	}
	return -ENODEV;
}

/* Looks from @bus down if @below, and else up. */
int pmubox_die_of_nearest_ubox(struct pci_bus *bus, bool below)
{
	u16 device = pmubox_machine.family->ubox_device;
	int nearest = INT_MAX, die = -ENODEV;
	struct pci_dev *ubox = NULL;

	while (device && pmubox_next_function(&ubox, device)) {
		int distance = ubox->bus->number - bus->number;

		if (below)
			distance = -distance;
		if (pci_domain_nr(ubox->bus) != pci_domain_nr(bus) ||
		    distance < 0 || distance > nearest)
			continue;
		nearest = distance;
		die = die_of_ubox(ubox);
	}
	return die;
}

/* A die's buses form a range with its UBox at one end. */
int pmubox_die_of_bus(struct pci_bus *bus)
{
	return pmubox_die_of_nearest_ubox(bus, pmubox_machine.family->ubox_first);
}

/* pci_get_domain_bus_and_slot() would walk all of the machine's functions for each box. */
struct pci_dev *pmubox_get_function(int segment, int bus, unsigned int devfn)
{
	struct pci_dev *pdev = NULL;
	struct pci_bus *found;

	pci_lock_rescan_remove();
	found = pci_find_bus(segment, bus);
	if (found)
		pdev = pci_get_slot(found, devfn);
	pci_unlock_rescan_remove();
	return pdev;
}

/* Returns a reference, or NULL. */
struct pci_dev *pmubox_get_ubox(unsigned int die)
{
	struct pci_dev *ubox = NULL;

	while (pmubox_next_function(&ubox, pmubox_machine.family->ubox_device)) {
		if (die_of_ubox(ubox) == die)
			break;
	}
	return ubox;
}

/* An online CPU of @die, or -ENXIO.  Needs the CPU hotplug lock. */
static int cpu_of_die(unsigned int die)
{
	unsigned int cpu;

	for_each_online_cpu(cpu) {
		if (topology_logical_die_id(cpu) == die)
			return cpu;
	}
	return -ENXIO;
}

/* This and the next give -ENXIO if the die is offline. */
int pmubox_read_die_msr(unsigned int die, u32 msr, u64 *value)
{
	int cpu, err;

	cpus_read_lock();
	cpu = cpu_of_die(die);
	err = cpu < 0 ? cpu : rdmsrq_safe_on_cpu(cpu, msr, value);
	cpus_read_unlock();
	return err;
}

bool pmubox_call_on_die(unsigned int die, void (*work)(void *), void *arg)
{
	struct pmubox_domain *domain = pmubox_domain(PMUBOX_SCOPE_DIE, die);
	bool online;

	cpus_read_lock();
	online = domain->cpu != PMUBOX_NO_CPU;
	if (online)
		pmubox_domain_call(domain, work, arg);
	cpus_read_unlock();
	return online;
}
