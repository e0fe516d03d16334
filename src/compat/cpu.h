/* SPDX-License-Identifier: GPL-2.0 */
/* CPUID and topology. */
#ifndef PMUBOX_COMPAT_CPU_H
#define PMUBOX_COMPAT_CPU_H

#include <linux/bitfield.h>
#include <linux/processor.h>
#include <linux/sched/isolation.h>
#include <linux/smp.h>
#include <linux/topology.h>

#ifdef PMUBOX_HAVE_CPUID_API
#include <asm/cpuid/api.h>
#endif

/* Older kernels keep this word of CPUID leaf 7 too, but have no names for the bits. */
#ifndef X86_FEATURE_RTM_ALWAYS_ABORT
#define X86_FEATURE_RTM_ALWAYS_ABORT	(CPUID_7_EDX * 32 + 11)
#endif
#ifndef X86_FEATURE_HYBRID_CPU
#define X86_FEATURE_HYBRID_CPU		(CPUID_7_EDX * 32 + 15)
#endif

#ifndef PMUBOX_HAVE_HK_TYPE
#define HK_TYPE_DOMAIN	HK_FLAG_DOMAIN
#define HK_TYPE_TICK	HK_FLAG_TICK
#endif

#ifndef PMUBOX_HAVE_MAX_DIES
#define topology_max_dies_per_package	topology_max_die_per_package
#endif

#ifndef PMUBOX_HAVE_CORES_PER_PACKAGE
#define topology_num_cores_per_package()	boot_cpu_data.x86_max_cores
#endif

static inline bool pmubox_cpu_has_run(unsigned int cpu)
{
	return cpu_online(cpu) || cpu_data(cpu).initialized;
}

/* For a kernel that keeps its ids of caches to itself: the APIC id's bits within one. */
static inline unsigned int pmubox_l3_bits(void)
{
	bool amd = boot_cpu_has(X86_FEATURE_TOPOEXT);
	unsigned int index, eax, ebx, ecx, edx, sharers = 1;

	/* Zen 1 leaves gaps. From Zen 4 on, a leaf has the bits of a core complex. */
	if (amd && (boot_cpu_data.x86 == 0x18 ||
		    (boot_cpu_data.x86 == 0x17 && boot_cpu_data.x86_model <= 0x1f)))
		return 3;
	if (amd && boot_cpu_data.extended_cpuid_level >= 0x80000026) {
		cpuid_count(0x80000026, 1, &eax, &ebx, &ecx, &edx);
		if (FIELD_GET(GENMASK(15, 8), ecx) == 2)
			return FIELD_GET(GENMASK(4, 0), eax);
	}
	/* These leaves list the caches, the last level last. */
	for (index = 0; index < 8; index++) {
		cpuid_count(amd ? 0x8000001d : 4, index, &eax, &ebx, &ecx, &edx);
		if (!FIELD_GET(GENMASK(4, 0), eax))
			break;
		sharers = FIELD_GET(GENMASK(25, 14), eax) + 1;
	}
	return get_count_order(sharers);
}

/* For a CPU that has run. CPUs that share their last-level cache have the same. */
static inline u32 pmubox_l3_id(unsigned int cpu)
{
#if defined(PMUBOX_HAVE_PER_CPU_LLC_ID)
	return per_cpu_llc_id(cpu);
#elif defined(PMUBOX_HAVE_GET_LLC_ID)
	return get_llc_id(cpu);
#else
	return cpu_data(cpu).apicid >> pmubox_l3_bits();
#endif
}

/* The same for a data fabric. Kernels that have no name for AMD's node call it a die. */
static inline u32 pmubox_fabric_id(unsigned int cpu)
{
#ifdef topology_amd_node_id
	u16 node = topology_amd_node_id(cpu);
#else
	u16 node = topology_die_id(cpu);
#endif

	return topology_logical_package_id(cpu) << 16 |
	       (boot_cpu_has(X86_FEATURE_TOPOEXT) ? node : 0);
}

/*
 * The logical die of a CPU that may never have been online, or an error.  Older
 * kernels number a die only when its first CPU starts.
 */
static inline int pmubox_die_of_present_cpu(unsigned int cpu)
{
#ifdef PMUBOX_HAVE_LOGICAL_ID
	return topology_get_logical_id(cpu_physical_id(cpu), TOPO_DIE_DOMAIN);
#else
	return pmubox_cpu_has_run(cpu) ? topology_logical_die_id(cpu) : -ENODEV;
#endif
}

/* The same for its logical package. */
static inline int pmubox_package_of_present_cpu(unsigned int cpu)
{
#ifdef PMUBOX_HAVE_LOGICAL_ID
	return topology_get_logical_id(cpu_physical_id(cpu), TOPO_PKG_DOMAIN);
#else
	return cpu_data(cpu).initialized ? topology_logical_package_id(cpu) : -ENODEV;
#endif
}

#endif
