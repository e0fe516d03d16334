// SPDX-License-Identifier: GPL-2.0
/* Finds the discovery tables, gives each its die, and keeps a copy. */
#define pr_fmt(fmt) "pmubox: " fmt

#include <linux/bitfield.h>
#include <linux/bitmap.h>
#include <linux/io.h>
#include <linux/mm.h>
#include <linux/overflow.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/topology.h>

#include "access/mmio.h"
#include "compat/helpers.h"
#include "platform/stacks.h"
#include "platform/tables.h"
#include "platform/topology.h"

#define DVSEC_ENTRY		0x8
#define DVSEC_ENTRY_ID		GENMASK(15, 0)
#define DVSEC_ENTRY_PERFMON	1
#define DVSEC_TABLE		0xc
#define DVSEC_TABLE_BAR		GENMASK(2, 0)

/* A list that loops must not hold us for ever. */
#define MAX_CAPABILITIES	(PCI_CFG_SPACE_EXP_SIZE / 16)

/* Why we must not map these addresses, or NULL. */
const char *pmubox_mmio_fault(u64 address, size_t size)
{
	u64 limit = BIT_ULL(boot_cpu_data.x86_phys_bits);

	if (address >= limit || size > limit - address)
		return "its address is beyond the physical address space";
	return pmubox_is_ram(address, size) ? "its address is in RAM" : NULL;
}

/* The same for registers that a table asks us to write. */
const char *pmubox_listed_mmio_fault(u64 address, size_t size)
{
	const char *fault = pmubox_mmio_fault(address, size);

	if (!fault &&
	    region_intersects(address, size, IORESOURCE_MEM | IORESOURCE_BUSY,
			      IORES_DESC_NONE) != REGION_DISJOINT)
		return "its address belongs to another driver";
	return fault;
}

static int copy_words(u64 *words, u64 address, size_t count)
{
	size_t size = count * sizeof(*words);
	const char *fault = pmubox_mmio_fault(address, size);
	void __iomem *io;

	if (fault) {
		pr_warn("discovery table at %#llx skipped: %s\n", address,
			fault);
		return -EINVAL;
	}
	io = ioremap(address, size);
	if (!io)
		return -ENOMEM;
	memcpy_fromio(words, io, size);
	iounmap(io);
	return 0;
}

/* Reads at most @room words.  -EINVAL if some or all of the table is lost. */
static int add_table(const struct pmubox_source *source, unsigned int die,
		     u64 address, size_t room)
{
	struct pmubox_global_entry global;
	u64 head[PMUBOX_ENTRY_WORDS];
	struct pmubox_table *table;
	size_t count;
	int err;

	err = copy_words(head, address, ARRAY_SIZE(head));
	if (err)
		return err;
	if (!pmubox_parse_global(head, min(room, ARRAY_SIZE(head)), &global)) {
		pr_warn("discovery table at %#llx skipped: its first entry is not valid\n",
			address);
		return -EINVAL;
	}

	count = min(pmubox_table_words(&global), room);
	table = kvzalloc(struct_size(table, words, count), GFP_KERNEL);
	if (!table)
		return -ENOMEM;
	err = copy_words(table->words, address, count);
	if (err) {
		kvfree(table);
		return err;
	}

	/* The copy must keep the head that its size came from. */
	memcpy(table->words, head, sizeof(head));
	table->source = source;
	table->die = die;
	table->global = global;
	table->blob.data = table->words;
	table->blob.size = count * sizeof(*table->words);
	list_add_tail(&table->link, &pmubox_machine.tables);
	if (count == pmubox_table_words(&global))
		return 0;

	pr_warn("discovery table at %#llx is cut short by the end of its BAR\n",
		address);
	return -EINVAL;
}

/* The next PerfMon capability after the one at @at, or 0. */
static u16 next_capability(struct pci_dev *pdev, u16 at)
{
	unsigned int left = MAX_CAPABILITIES;

	while (left--) {
		u32 entry;

		at = pci_find_next_ext_capability(pdev, at,
						  PCI_EXT_CAP_ID_DVSEC);
		if (!at)
			break;
		entry = pmubox_config_dword(pdev, at + DVSEC_ENTRY);
		if (FIELD_GET(DVSEC_ENTRY_ID, entry) == DVSEC_ENTRY_PERFMON)
			return at;
	}
	return 0;
}

/* How many functions of the source @node has, and how many precede @pdev. */
static unsigned int count_functions(const struct pmubox_source *source,
				    const struct pci_dev *pdev, int node,
				    unsigned int *rank)
{
	struct pci_dev *other = NULL;
	unsigned int total = 0;

	*rank = 0;
	while (pmubox_next_function(&other, source->device)) {
		if (!next_capability(other, 0) ||
		    (node != NUMA_NO_NODE && pcibus_to_node(other->bus) != node))
			continue;
		total++;
		if (strcmp(pci_name(other), pci_name(pdev)) < 0)
			++*rank;
	}
	return total;
}

/*
 * The function's NUMA node usually names one die.  With NUMA off, or with a
 * node that has several dies or none, ask the UBox or the lists of buses.
 * Failing that, the dies of the node get equal shares of its tables, in the
 * order of their buses.  Tables that are not a die's own are shared among the
 * packages, and go to the first die of each.
 */
static int die_of_function(const struct pmubox_source *source,
			   const struct pci_dev *pdev)
{
	int node = pcibus_to_node(pdev->bus), die = -ENODEV;
	unsigned int dies = pmubox_dies_in_node(node, 0, &die);
	unsigned int rank, total, shares = dies;

	if (dies == 1)
		return die;
	die = pmubox_die_of_bus(pdev->bus);
	if (die < 0)
		die = pmubox_die_of_listed_bus(pdev->bus);
	if (die >= 0 || !dies)
		return die;

	total = count_functions(source, pdev, node, &rank);
	if (source->per_package || total % dies)
		shares = pmubox_packages_in_node(node);
	if (total && total % shares == 0 && dies % shares == 0)
		pmubox_dies_in_node(node, rank / (total / shares) * (dies / shares),
				    &die);
	return die;
}

static int search_function(const struct pmubox_source *source, struct pci_dev *pdev)
{
	unsigned int bar, left = MAX_CAPABILITIES;
	unsigned long bars = 0;
	u16 at = 0;
	int die;

	while (left-- && (at = next_capability(pdev, at))) {
		bar = FIELD_GET(DVSEC_TABLE_BAR,
				pmubox_config_dword(pdev, at + DVSEC_TABLE));
		__set_bit(bar, &bars);
	}
	if (!bars)
		return 0;

	die = die_of_function(source, pdev);
	if (die < 0) {
		pr_warn("discovery table of %s skipped: its socket is unknown; bring every socket online and reload\n",
			pci_name(pdev));
		return 0;
	}

	for_each_set_bit(bar, &bars, PCI_STD_NUM_BARS) {
		int err = -EINVAL;

		if (pci_resource_flags(pdev, bar) & IORESOURCE_MEM)
			err = add_table(source, die, pci_resource_start(pdev, bar),
					pci_resource_len(pdev, bar) / sizeof(u64));
		else
			pr_warn("discovery table of %s skipped: BAR %u has no memory\n",
				pci_name(pdev), bar);
		if (err == -ENOMEM)
			return err;
		/* Some add-in cards show a table too, which is none of the die's. */
		if (err && pci_is_root_bus(pdev->bus))
			__set_bit(die, pmubox_machine.partial_dies);
	}
	return 0;
}

static int search_functions(const struct pmubox_source *source)
{
	struct pci_dev *pdev = NULL;

	while (pmubox_next_function(&pdev, source->device)) {
		int err = search_function(source, pdev);

		if (err) {
			pci_dev_put(pdev);
			return err;
		}
	}
	return 0;
}

static int search_dies(const struct pmubox_source *source)
{
	unsigned int nth;
	bool any = false;
	int die, err;
	u64 address;

	for (nth = 0; nth < pmubox_dies_in_node(NUMA_NO_NODE, nth, &die);
	     nth++) {
		err = pmubox_read_die_msr(die, source->msr, &address);
		if (err == -ENXIO && any)
			pr_warn("die %d is offline, so some of its units cannot be found; bring it online and reload\n",
				die);
		/* An unknown CPU may have a CHA's filter in this MSR. */
		if (err || address < SZ_1M)
			continue;
		any = true;
		err = add_table(source, die, address, SIZE_MAX);
		if (err == -ENOMEM)
			return err;
		if (err)
			__set_bit(die, pmubox_machine.partial_dies);
	}
	return 0;
}

/* For bug reports.  It is no loss to go without, so errors are ignored. */
static void show_tables(void)
{
	struct pmubox_table *table;
	unsigned int index = 0;
	char name[32];

	pmubox_machine.debugfs = debugfs_create_dir("pmubox_discovery", NULL);
	list_for_each_entry(table, &pmubox_machine.tables, link) {
		snprintf(name, sizeof(name), "table%u-die%u", index++,
			 table->die);
		debugfs_create_blob(name, 0400, pmubox_machine.debugfs, &table->blob);
	}
}

/* The caller frees the tables, also after a failure. */
int pmubox_find_tables(void)
{
	const struct pmubox_source *source = pmubox_machine.family->sources;

	pmubox_machine.partial_dies = bitmap_zalloc(pmubox_num_dies(), GFP_KERNEL);
	if (!pmubox_machine.partial_dies)
		return -ENOMEM;
	if (boot_cpu_data.x86_vendor != X86_VENDOR_INTEL)
		return 0;

	for (; source && (source->device || source->msr); source++) {
		int err = source->msr ? search_dies(source) : search_functions(source);

		if (err)
			return err;
	}
	if (!list_empty(&pmubox_machine.tables))
		show_tables();
	return 0;
}

void pmubox_free_tables(void)
{
	struct pmubox_table *table, *next;

	debugfs_remove(pmubox_machine.debugfs);
	list_for_each_entry_safe(table, next, &pmubox_machine.tables, link)
		kvfree(table);
	bitmap_free(pmubox_machine.partial_dies);
}
