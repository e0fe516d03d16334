// SPDX-License-Identifier: GPL-2.0
/* Memory-mapped registers: controls by the dword, counters in one access. */
#include <linux/export.h>
#include <linux/io.h>
#include <linux/ioport.h>
#include <linux/mm.h>
#include <linux/processor.h>
#include <linux/sizes.h>

#include "access/halves.h"
#include "access/mmio.h"
#include "compat/memory.h"

static int mmio_get32(const struct pmubox_window *window, u32 reg, u32 *value)
{
	*value = readl(window->io + reg);
	return 0;
}

static int mmio_put32(const struct pmubox_window *window, u32 reg, u32 value)
{
	writel(value, window->io + reg);
	return 0;
}

static u64 mmio_get(const struct pmubox_window *window, u32 reg, bool wide)
{
	return pmubox_read_halves(mmio_get32, window, reg, wide);
}

static int mmio_put(const struct pmubox_window *window, u32 reg, bool wide,
		    u64 value)
{
	return pmubox_write_halves(mmio_put32, window, reg, wide, value);
}

static u64 mmio_get_counter(const struct pmubox_window *window, u32 reg,
			    bool wide)
{
	return wide ? readq(window->io + reg) : readl(window->io + reg);
}

static int mmio_put_counter(const struct pmubox_window *window, u32 reg,
			    bool wide, u64 value)
{
	if (wide)
		writeq(value, window->io + reg);
	else
		writel(value, window->io + reg);
	return 0;
}

/* ioremap() would warn about the first kind, and allow the others. */
static const struct {
	unsigned long flags;
	unsigned long desc;
} kinds_of_ram[] = {
	{ IORESOURCE_SYSTEM_RAM, IORES_DESC_NONE },
	{ IORESOURCE_MEM, IORES_DESC_ACPI_TABLES },
	{ IORESOURCE_MEM, IORES_DESC_PERSISTENT_MEMORY },
	{ IORESOURCE_MEM, IORES_DESC_PERSISTENT_MEMORY_LEGACY },
	{ IORESOURCE_MEM, IORES_DESC_SOFT_RESERVED },
};

bool pmubox_is_ram(u64 address, size_t size)
{
	size_t pages = PAGE_ALIGN(offset_in_page(address) + size);
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(kinds_of_ram); i++) {
		if (region_intersects(address & PAGE_MASK, pages,
				      kinds_of_ram[i].flags,
				      kinds_of_ram[i].desc) != REGION_DISJOINT)
			return true;
	}
	return address < SZ_1M ||
	       region_intersects_soft_reserve(address, size) != REGION_DISJOINT;
}

static int mmio_attach(struct pmubox_window *window, u32 size)
{
	if ((window->base + size - 1) >> boot_cpu_data.x86_phys_bits)
		return -ENXIO;
	if (pmubox_is_ram(window->base, size))
		return -EPERM;

	window->io = ioremap(window->base, size);
	return window->io ? 0 : -ENOMEM;
}

static void mmio_detach(struct pmubox_window *window)
{
	iounmap(window->io);
}

const struct pmubox_ops pmubox_mmio_ops = {
	PMUBOX_MMIO_SPACE,
	.nmi_safe	= true,
	.attach		= mmio_attach,
	.detach		= mmio_detach,
	.read		= mmio_get,
	.write		= mmio_put,
	.read_counter	= mmio_get_counter,
	.write_counter	= mmio_put_counter,
};
EXPORT_SYMBOL_GPL(pmubox_mmio_ops);
