/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CORE_INTEL_H
#define PMUBOX_CORE_INTEL_H

#include "core/hardware.h"

/**
 * struct core_intel_id - what one core of an Intel CPU says about itself
 * @family: the CPU's
 * @model: the CPU's
 * @eax: CPUID leaf 0xA
 * @ebx: CPUID leaf 0xA
 * @ecx: CPUID leaf 0xA
 * @edx: CPUID leaf 0xA
 * @core_type: EAX of leaf 0x1A, or 0
 * @general: EAX of leaf 0x23.1, or 0
 * @fixed: EBX of that leaf
 * @hybrid: the CPU may have several kinds of core
 * @full_width: general counters take writes of all their bits
 * @force_abort: TSX corrupts general counter 3
 */
struct core_intel_id {
	unsigned int family;
	unsigned int model;
	u32 eax;
	u32 ebx;
	u32 ecx;
	u32 edx;
	u32 core_type;
	u32 general;
	u32 fixed;
	bool hybrid;
	bool full_width;
	bool force_abort;
};

/* Touches no hardware. Returns 0, or -ENODEV and the cause in @why. */
int core_describe_intel(struct core_hardware *hw, const struct core_intel_id *id,
			struct pmubox_reason *why);

#endif
