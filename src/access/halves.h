/* SPDX-License-Identifier: GPL-2.0 */
/* Registers that are reached one dword at a time. */
#ifndef PMUBOX_HALVES_H
#define PMUBOX_HALVES_H

#include <linux/kernel.h>

#include "lib/ops.h"

typedef int pmubox_get32(const struct pmubox_window *, u32 reg, u32 *value);
typedef int pmubox_put32(const struct pmubox_window *, u32 reg, u32 value);

static __always_inline u64
pmubox_read_halves(pmubox_get32 *get, const struct pmubox_window *window,
		   u32 reg, bool wide)
{
	u32 low, high = 0;

	if (get(window, reg, &low) || (wide && get(window, reg + 4, &high)))
		return U64_MAX;
	return (u64)high << 32 | low;
}

/*
 * The low half of a control starts and stops its counter. So it goes last when
 * starting and first when clearing, and no half-written event is counted.
 */
static __always_inline int
pmubox_write_halves(pmubox_put32 *put, const struct pmubox_window *window,
		    u32 reg, bool wide, u64 value)
{
	if (!wide)
		return put(window, reg, value);
	if (!value)
		return put(window, reg, 0) ?: put(window, reg + 4, 0);
	return put(window, reg + 4, upper_32_bits(value)) ?:
	       put(window, reg, lower_32_bits(value));
}

#endif
