/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_SHIM_BITS_H
#define PMUBOX_SHIM_BITS_H

#define BIT_ULL(bit)		(1ULL << (bit))
#define GENMASK_ULL(high, low)	(~0ULL >> (63 - (high)) & ~0ULL << (low))

#endif
