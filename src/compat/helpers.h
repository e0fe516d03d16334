/* SPDX-License-Identifier: GPL-2.0 */
/* Small helpers and constants that older kernels lack. */
#ifndef PMUBOX_COMPAT_HELPERS_H
#define PMUBOX_COMPAT_HELPERS_H

#include <linux/bitmap.h>
#include <linux/lockdep.h>
#include <linux/overflow.h>
#include <linux/pci_regs.h>
#include <linux/slab.h>

#ifndef PCI_EXT_CAP_ID_DVSEC
#define PCI_EXT_CAP_ID_DVSEC	0x23
#endif

/* Spares a large local variable the zeroing that some kernels give to all. */
#ifndef __uninitialized
#define __uninitialized
#endif

#ifndef lockdep_assert_once
#define lockdep_assert_once(condition) \
	WARN_ON_ONCE(IS_ENABLED(CONFIG_LOCKDEP) && !(condition))
#endif

#ifndef PMUBOX_HAVE_KREALLOC_ARRAY
static inline void *krealloc_array(void *old, size_t count, size_t size, gfp_t flags)
{
	return krealloc(old, array_size(count, size), flags);
}
#endif

#ifndef PMUBOX_HAVE_FIND_NTH_BIT
static inline unsigned long find_nth_bit(const unsigned long *bits, unsigned long size,
					 unsigned long nth)
{
	unsigned long bit = find_first_bit(bits, size);

	while (nth-- && bit < size)
		bit = find_next_bit(bits, size, bit + 1);
	return bit;
}
#endif

/* For a function whose frame, with KASAN's padding, is too large to join its caller's. */
#ifdef CONFIG_KASAN
#define inline_unless_kasan	noinline
#else
#define inline_unless_kasan	__always_inline
#endif

#endif
