// SPDX-License-Identifier: GPL-2.0
/* Registers that are MSRs. Any of them may fault, whatever firmware says. */
#include <linux/export.h>

#include "compat/msr.h"
#include "lib/ops.h"

static __always_inline u64 get_bits(u32 msr, u64 bits)
{
	u64 value;

	return unlikely(pmubox_rdmsr(msr, &value)) ? U64_MAX : value & bits;
}

static noinline u64 get_low_half(u32 msr)
{
	return get_bits(msr, U32_MAX);
}

static u64 msr_get(const struct pmubox_window *window, u32 reg, bool wide)
{
	return wide ? get_bits(window->base + reg, U64_MAX) : get_low_half(window->base + reg);
}

static int msr_put(const struct pmubox_window *window, u32 reg, bool wide,
		   u64 value)
{
	return pmubox_wrmsr(window->base + reg, value);
}

const struct pmubox_ops pmubox_msr_ops = {
	PMUBOX_MSR_SPACE,
	.nmi_safe	= true,
	.read		= msr_get,
	.write		= msr_put,
	.read_counter	= msr_get,
	.write_counter	= msr_put,
};
EXPORT_SYMBOL_GPL(pmubox_msr_ops);
