/* SPDX-License-Identifier: GPL-2.0 */
/* CPUID and topology. */
#ifndef PMUBOX_COMPAT_CPU_H
#define PMUBOX_COMPAT_CPU_H

#include <linux/processor.h>
#include <linux/topology.h>

#ifdef PMUBOX_HAVE_CPUID_API
#include <asm/cpuid/api.h>
#endif

#ifndef PMUBOX_HAVE_MAX_DIES
#define topology_max_dies_per_package	topology_max_die_per_package
#endif

#endif
