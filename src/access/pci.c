// SPDX-License-Identifier: GPL-2.0
/* Registers in a PCI function's configuration space. We bind no driver. */
#include <linux/export.h>
#include <linux/pci.h>

#include "access/halves.h"

/* A carry comes once in 2^32 counts, so even a second try is rare. */
#define CARRY_TRIES	4

static int config_get32(const struct pmubox_window *window, u32 reg, u32 *value)
{
	return pci_read_config_dword(window->pdev, window->base + reg, value) ?
	       -EIO : 0;
}

static int config_put32(const struct pmubox_window *window, u32 reg, u32 value)
{
	return pci_write_config_dword(window->pdev, window->base + reg, value) ?
	       -EIO : 0;
}

static u64 config_get(const struct pmubox_window *window, u32 reg, bool wide)
{
	return pmubox_read_halves(config_get32, window, reg, wide);
}

static int config_put(const struct pmubox_window *window, u32 reg, bool wide,
		      u64 value)
{
	return pmubox_write_halves(config_put32, window, reg, wide, value);
}

static u64 config_get_counter(const struct pmubox_window *window, u32 reg,
			      bool wide)
{
	unsigned int tries;
	u32 before, high;
	u64 whole;

	if (!wide)
		return config_get(window, reg, false);
	if (config_get32(window, reg + 4, &high))
		return U64_MAX;

	for (tries = 0; tries < CARRY_TRIES && high != U32_MAX; tries++) {
		before = high;
		whole = config_get(window, reg, true);
		high = upper_32_bits(whole);
		/* A low half of all ones is believed once it is seen twice. */
		if (high == before && (lower_32_bits(whole) != U32_MAX || tries))
			return whole;
	}
	return U64_MAX;
}

static int config_attach(struct pmubox_window *window, u32 size)
{
	if (!window->pdev || window->base + size > window->pdev->cfg_size)
		return -ENXIO;
	return 0;
}

const struct pmubox_ops pmubox_pci_ops = {
	PMUBOX_PCI_SPACE,
	/* Configuration accesses may take a lock. */
	.nmi_safe	= false,
	.attach		= config_attach,
	.read		= config_get,
	.write		= config_put,
	.read_counter	= config_get_counter,
	.write_counter	= config_put,
};
EXPORT_SYMBOL_GPL(pmubox_pci_ops);
