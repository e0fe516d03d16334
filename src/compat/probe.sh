#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Prints a -D flag for each interface that the kernel's headers declare.
# Stable updates change interfaces too, so a version number would not do.
# Usage: probe.sh KERNEL_SOURCE_TREE

tree=$1

# have NAME HEADER PATTERN
have()
{
	if grep -Eqs -- "$3" "$tree/$2"; then
		printf -- '-DPMUBOX_HAVE_%s ' "$1"
	fi
}

x86=arch/x86/include/asm

have RDMSRQ $x86/msr.h '\<rdmsrq_safe\('
have CPUID_API $x86/cpuid/api.h '\<cpuid_count\('
have MAX_DIES $x86/topology.h '\<topology_max_dies_per_package\('
have HRTIMER_SETUP include/linux/hrtimer.h '\<hrtimer_setup\('
have TIME_CTX include/linux/perf_event.h '^struct perf_time_ctx'
have CONFIG3 include/uapi/linux/perf_event.h '\<config3;'
have CONFIG4 include/uapi/linux/perf_event.h '\<config4;'
have CORES_PER_PACKAGE $x86/topology.h '\<topology_num_cores_per_package\('
have LOGICAL_ID $x86/topology.h '\<topology_get_logical_id\('
have PER_CPU_LLC_ID $x86/processor.h '\<per_cpu_llc_id\('
have SOFT_RESERVE include/linux/ioport.h '\<region_intersects_soft_reserve\('
have SYSCORE include/linux/syscore_ops.h '\<register_syscore\('
have CONST_MODULE_ATTR include/linux/module.h 'show\)\(const struct module_attr'

perf=include/linux/perf_event.h

have PMU_CPU_CONTEXT $perf '\<pmu_cpu_context;'
have CPC_POINTERS $perf '\*.*\*cpu_pmu_context;'
have ROTATE_NECESSARY $perf '\<rotate_necessary;'
have PENDING_DISABLE_IRQ $perf '\<pending_disable_irq;'
have SAVE_RAW $perf '\<perf_sample_save_raw_data\('
# It gained its event parameter for the sake of this test.
have SAVE_RAW_EVENT $perf 'event->attr.sample_type & PERF_SAMPLE_RAW'
have CONST_BIN_READ include/linux/sysfs.h '\(\*read\)\(.*const struct bin_attribute'
