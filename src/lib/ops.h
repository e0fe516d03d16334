/* SPDX-License-Identifier: GPL-2.0 */
/* How the registers of a box are reached. */
#ifndef PMUBOX_OPS_H
#define PMUBOX_OPS_H

#include "lib/port.h"

/* A zeroed window serves the MSR ops, with absolute MSR numbers. */
struct pmubox_window {
	u64 base;
	struct pci_dev *pdev;
	void __iomem *io;
};

/*
 * The accessors never sleep. A read that fails gives U64_MAX, and a write -EIO. A
 * register that is @wide has more than 32 bits. MSRs are those of the CPU that calls.
 */
struct pmubox_ops {
	const char *name;
	/* Offsets that a dword takes, and the highest address plus one. */
	unsigned int dword;
	u64 limit;
	bool nmi_safe;

	/* Optional. @size covers every register that will be used. */
	int (*attach)(struct pmubox_window *window, u32 size);
	void (*detach)(struct pmubox_window *window);

	u64 (*read)(const struct pmubox_window *window, u32 reg, bool wide);
	int (*write)(const struct pmubox_window *window, u32 reg, bool wide,
		     u64 value);
	/* A counter moves, and must not tear. */
	u64 (*read_counter)(const struct pmubox_window *window, u32 reg,
			    bool wide);
	int (*write_counter)(const struct pmubox_window *window, u32 reg,
			     bool wide, u64 value);
};

/* Tells a failure from a register that holds all ones. Returns 0 or -EIO. */
static inline int pmubox_read_or_fail(const struct pmubox_ops *ops,
				      const struct pmubox_window *window, u32 reg, bool wide,
				      u64 *value)
{
	*value = ops->read(window, reg, wide);
	return *value == U64_MAX && (!wide || ops->read(window, reg, false) != U32_MAX) ? -EIO : 0;
}

/* The part of each method that the pmubox command needs, to check a type. */
#define PMUBOX_MSR_SPACE	.name = "msr", .dword = 1, .limit = BIT_ULL(32)
#define PMUBOX_PCI_SPACE	.name = "pci", .dword = 4, .limit = 4096
#define PMUBOX_MMIO_SPACE	.name = "mmio", .dword = 4, .limit = BIT_ULL(52)

#endif
