#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: probe.sh COMPILER [FLAG]...
#
# Prints a header that defines PMUBOX_HAVE_NAME for each interface that the kernel
# has. Stable updates and distributions change interfaces too, so this asks the
# compiler and not the version number.

export LC_ALL=C
scratch=$(mktemp -d) || exit
trap 'rm -r "$scratch"' EXIT
started=0 cpus=$(nproc)

# The flags come back with eval, each in its quotes.
compiler=$(printf '%s\n' "$@" | sed "s/'/'\\\\''/g; s/.*/'&'/" | tr '\n' ' ')

# program HEADER STATEMENT
program()
{
	printf '#include <%s>\n' linux/kernel.h "$1"
	printf 'void probe(void);\nvoid probe(void)\n{\n\t%s;\n}\n' "$2"
}

# answer NAME WORD HEADER STATEMENT...
answer()
{
	name=$1 word=${2#!} marked=$2 header=$3
	shift 3
	for statement; do
		if errors=$(program "$header" "$statement" | eval "$compiler" -Wno-error \
			-Werror=implicit-function-declaration -fsyntax-only -x c - 2>&1); then
			echo "#define PMUBOX_HAVE_$name 1"
			return
		fi
	done
	if ! echo "$errors" | grep -q "error.*$word"; then
		printf '%s\n' "$errors" "pmubox: cannot tell whether this kernel has $word" >&2
		touch "$scratch/failed"
	fi
	echo "#undef PMUBOX_HAVE_$name"
	[ "$marked" = "$word" ] || echo "#pragma GCC poison $word"
}

# have NAME WORD HEADER STATEMENT...: yes if any of the statements compiles, and no if
# an error names the word. Any other error stops the build. A "!" before the word is
# for a wrong "no" that would compile: it then fails at the kernel's own declaration.
have()
{
	[ ! -e "$scratch/failed" ] || return
	answer "$@" >"$scratch/$1.h" &
	started=$((started + 1))
	[ $((started % cpus)) -ne 0 ] || wait
}

# member NAME WORD STRUCT: of linux/perf_event.h.
member()
{
	have "$1" "$2" linux/perf_event.h "(void)((struct $3 *)0)->${2#!}"
}

# is WORD EXPRESSION TYPE
is()
{
	echo "_Static_assert(__same_type($2, $3), \"$1\")"
}

have RDMSRQ rdmsrq_safe asm/msr.h 'u64 value; rdmsrq_safe(0, &value)'
have NATIVE_MSR_64 native_msr asm/msr.h \
	"$(is native_msr '&native_read_msr_safe' 'int (*)(u32, u64 *)')"
have CPUID_API cpuid asm/cpuid/api.h 'u32 a; cpuid_count(0, 0, &a, &a, &a, &a)'
have MAX_DIES topology_max_dies_per_package linux/topology.h 'topology_max_dies_per_package()'
have CORES_PER_PACKAGE topology_num_cores_per_package linux/topology.h \
	'topology_num_cores_per_package()'
have LOGICAL_ID '!topology_get_logical_id' linux/topology.h 'topology_get_logical_id(0, 0)'
have PER_CPU_LLC_ID '!per_cpu_llc_id' linux/topology.h 'per_cpu_llc_id(0)'
have GET_LLC_ID '!get_llc_id' linux/topology.h 'get_llc_id(0)'
have HK_TYPE HK_TYPE_DOMAIN linux/sched/isolation.h '(void)HK_TYPE_DOMAIN'

have HRTIMER_SETUP hrtimer_setup linux/hrtimer.h 'hrtimer_setup(NULL, NULL, 0, 0)'
have KREALLOC_ARRAY krealloc_array linux/slab.h 'kfree(krealloc_array(NULL, 1, 1, 0))'
have FIND_NTH_BIT find_nth_bit linux/bitmap.h 'unsigned long bits = 0; find_nth_bit(&bits, 1, 0)'
have SOFT_RESERVE region_intersects_soft_reserve linux/ioport.h \
	'region_intersects_soft_reserve(0, 0)'
have LOCKDOWN_REASONS security_locked_down linux/security.h 'security_locked_down(0)'
have SYSCORE register_syscore linux/syscore_ops.h 'register_syscore(NULL)'
have CONST_BIN_READ const_read linux/sysfs.h "$(is const_read '((struct bin_attribute *)0)->read' \
	'ssize_t (*)(struct file *, struct kobject *, const struct bin_attribute *, char *,
		     loff_t, size_t)')"

member CONFIG3 '!config3' perf_event_attr
member CONFIG4 '!config4' perf_event_attr
member SIGTRAP '!sigtrap' perf_event_attr
member SAMPLE_FLAGS '!sample_flags' perf_sample_data
member PENDING_IRQ '!pending_irq' perf_event
member PENDING_DISABLE_IRQ '!pending_disable_irq' perf_event
member PMU_CPU_CONTEXT pmu_cpu_context pmu
have CPC_DISABLE_COUNT perf_cpu_pmu_context linux/perf_event.h \
	'(void)((struct perf_cpu_pmu_context *)0)->pmu_disable_count'
have TIME_CTX perf_time_ctx linux/perf_event.h '(void)sizeof(struct perf_time_ctx)'
have CPC_POINTERS cpu_pmu_context linux/perf_event.h \
	"$(is cpu_pmu_context '*((struct pmu *)0)->cpu_pmu_context' 'struct perf_cpu_pmu_context *')"
have ROTATE_NECESSARY '!rotate_necessary' linux/perf_event.h \
	'(void)((struct perf_event_pmu_context *)0)->rotate_necessary' \
	'(void)((struct perf_event_context *)0)->rotate_necessary'
have SAVE_RAW '!perf_sample_save_raw_data' linux/perf_event.h '(void)perf_sample_save_raw_data'
have SAVE_RAW_EVENT save_raw_data linux/perf_event.h \
	"$(is save_raw_data '&perf_sample_save_raw_data' \
	'void (*)(struct perf_sample_data *, struct perf_event *, struct perf_raw_record *)')"

wait
[ ! -e "$scratch/failed" ] && cat "$scratch"/*.h
