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

#endif
