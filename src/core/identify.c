// SPDX-License-Identifier: GPL-2.0
/* Asks the CPU that this runs on what it is. */
#include <asm/cpufeature.h>

#include "compat/cpu.h"
#include "compat/msr.h"
#include "core/amd.h"
#include "core/identify.h"
#include "core/intel.h"
#include "core/registers.h"
#include "lib/reason.h"

#define LEAF_FEATURES		0x7
#define LEAF_PERFMON		0xa
#define LEAF_CORE_TYPE		0x1a
#define LEAF_PERFMON_EXT	0x23
#define LEAF_AMD_FEATURES	0x80000001
#define LEAF_AMD_PERFMON	0x80000022

/* In EAX of leaves 7.1 and 0x23.0. */
#define HAS_PERFMON_EXT		BIT(8)
#define HAS_COUNTER_MASKS	BIT(1)
/* In IA32_PERF_CAPABILITIES. */
#define CAPABILITY_FULL_WIDTH	BIT_ULL(13)

struct leaf {
	u32 eax, ebx, ecx, edx;
};

/* All 0 for a leaf past the last, where Intel's CPUs give another one's values. */
static struct leaf read_leaf(u32 number, u32 subleaf)
{
	struct leaf leaf = {};

	if (number <= cpuid_eax(number & BIT(31)))
		cpuid_count(number, subleaf, &leaf.eax, &leaf.ebx, &leaf.ecx, &leaf.edx);
	return leaf;
}

bool core_is_hybrid(void)
{
	return boot_cpu_has(X86_FEATURE_HYBRID_CPU);
}

static struct leaf read_counter_masks(void)
{
	if (read_leaf(LEAF_FEATURES, 1).eax & HAS_PERFMON_EXT &&
	    read_leaf(LEAF_PERFMON_EXT, 0).eax & HAS_COUNTER_MASKS)
		return read_leaf(LEAF_PERFMON_EXT, 1);
	return (struct leaf) {};
}

static int identify_intel(struct core_hardware *hw, struct pmubox_reason *why)
{
	struct leaf perfmon = read_leaf(LEAF_PERFMON, 0);
	struct leaf masks = read_counter_masks();
	struct core_intel_id id = {
		.family = boot_cpu_data.x86,
		.model = boot_cpu_data.x86_model,
		.eax = boot_cpu_has(X86_FEATURE_ARCH_PERFMON) ? perfmon.eax : 0,
		.ebx = perfmon.ebx,
		.ecx = perfmon.ecx,
		.edx = perfmon.edx,
		.core_type = read_leaf(LEAF_CORE_TYPE, 0).eax,
		.general = masks.eax,
		.fixed = masks.ebx,
		.hybrid = core_is_hybrid(),
		.force_abort = boot_cpu_has(X86_FEATURE_TSX_FORCE_ABORT) &&
			       !boot_cpu_has(X86_FEATURE_RTM_ALWAYS_ABORT),
	};
	u64 capabilities;

	if (boot_cpu_has(X86_FEATURE_PDCM) &&
	    !rdmsrq_safe(MSR_IA32_PERF_CAPABILITIES, &capabilities))
		id.full_width = capabilities & CAPABILITY_FULL_WIDTH;
	return core_describe_intel(hw, &id, why);
}

static int identify_amd(struct core_hardware *hw, struct pmubox_reason *why)
{
	struct leaf perfmon = read_leaf(LEAF_AMD_PERFMON, 0);
	const struct core_amd_id id = {
		.family = boot_cpu_data.x86,
		.features = read_leaf(LEAF_AMD_FEATURES, 0).ecx,
		.eax = perfmon.eax,
		.ebx = perfmon.ebx,
	};

	return core_describe_amd(hw, &id, why);
}

static int (*const vendors[])(struct core_hardware *, struct pmubox_reason *) = {
	[X86_VENDOR_INTEL] = identify_intel,
	[X86_VENDOR_AMD] = identify_amd,
	[X86_VENDOR_HYGON] = identify_amd,
};

/* Writes no register. Returns 0, or -ENODEV and the cause in @why. */
int core_identify(struct core_hardware *hw, struct pmubox_reason *why)
{
	unsigned int vendor = boot_cpu_data.x86_vendor;
	int error;

	if (vendor >= ARRAY_SIZE(vendors) || !vendors[vendor])
		return pmubox_because(why, -ENODEV,
				      "only CPUs of Intel, AMD and Hygon are supported");
	error = vendors[vendor](hw, why);
	if (error)
		return error;

	/* A hypervisor may list, or be thought to have, what it does not serve. */
	hw->counters = core_answering_counters(hw);
	if (!(hw->counters & CORE_GENERAL_MASK))
		return pmubox_because(why, -ENODEV,
				      "CPUID lists counters, but reading their MSRs faults");
	return 0;
}
