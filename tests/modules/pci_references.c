// SPDX-License-Identifier: GPL-2.0
/* Shows leaked PCI references, which kmemleak misses while the function exists. */
#include <linux/module.h>
#include <linux/pci.h>

static int show_total(char *buffer, const struct kernel_param *param)
{
	struct pci_dev *pdev = NULL;
	unsigned int total = 0;

	for_each_pci_dev(pdev)
		total += kref_read(&pdev->dev.kobj.kref);
	return sysfs_emit(buffer, "%u\n", total);
}

static const struct kernel_param_ops total_ops = { .get = show_total };
module_param_cb(total, &total_ops, NULL, 0444);
MODULE_PARM_DESC(total, "The references to all PCI functions");

MODULE_DESCRIPTION("Test: counts references to PCI functions");
MODULE_LICENSE("GPL");
