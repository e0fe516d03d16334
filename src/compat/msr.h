/* SPDX-License-Identifier: GPL-2.0 */
/* The 64-bit MSR accessors, under their newer names. */
#ifndef PMUBOX_COMPAT_MSR_H
#define PMUBOX_COMPAT_MSR_H

#include <asm/msr.h>

#ifndef PMUBOX_HAVE_RDMSRQ
#define rdmsrq_safe		rdmsrl_safe
#define wrmsrq_safe		wrmsrl_safe
#define rdmsrq_safe_on_cpu	rdmsrl_safe_on_cpu
#endif

/*
 * The same without the paravirt call, which doubles the cost. For an uncore MSR, Xen's
 * version of that makes just this access too, and pmubox_core does not load there. Both
 * return 0 or -EIO.
 */
static __always_inline int pmubox_rdmsr(u32 msr, u64 *value)
{
#ifdef PMUBOX_HAVE_NATIVE_MSR_64
	return native_read_msr_safe(msr, value);
#else
	int err;

	*value = native_read_msr_safe(msr, &err);
	return err;
#endif
}

static __always_inline int pmubox_wrmsr(u32 msr, u64 value)
{
#ifdef PMUBOX_HAVE_NATIVE_MSR_64
	return native_write_msr_safe(msr, value);
#else
	return native_write_msr_safe(msr, lower_32_bits(value), upper_32_bits(value));
#endif
}

#endif
