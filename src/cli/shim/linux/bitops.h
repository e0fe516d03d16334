/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_SHIM_BITOPS_H
#define PMUBOX_SHIM_BITOPS_H

#include <linux/bits.h>
#include <linux/types.h>

#define __ffs64		__builtin_ctzll
#define hweight64	__builtin_popcountll

static inline int fls64(u64 word)
{
	return word ? 64 - __builtin_clzll(word) : 0;
}

#endif
