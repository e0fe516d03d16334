/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_COMPAT_MEMORY_H
#define PMUBOX_COMPAT_MEMORY_H

#include <linux/ioport.h>
#include <linux/mm.h>

/* Newer kernels list this memory apart, until a driver takes it. */
#ifndef PMUBOX_HAVE_SOFT_RESERVE
static inline int region_intersects_soft_reserve(resource_size_t start, size_t size)
{
	return REGION_DISJOINT;
}
#endif

#endif
