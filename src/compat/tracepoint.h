/* SPDX-License-Identifier: GPL-2.0 */
/* Finding a module's tracepoints. */
#ifndef PMUBOX_COMPAT_TRACEPOINT_H
#define PMUBOX_COMPAT_TRACEPOINT_H

#include <linux/tracepoint.h>

/* The helper came with this option. RHEL 8 has neither. */
#ifndef CONFIG_HAVE_ARCH_PREL32_RELOCATIONS
#define tracepoint_ptr_deref(pointer)	(*(pointer))
#endif

#endif
