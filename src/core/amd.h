/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CORE_AMD_H
#define PMUBOX_CORE_AMD_H

#include "core/hardware.h"

/**
 * struct core_amd_id - what a CPU of AMD's or Hygon's says about itself
 * @family: its family
 * @features: ECX of CPUID leaf 0x80000001
 * @eax: leaf 0x80000022, or 0
 * @ebx: leaf 0x80000022
 */
struct core_amd_id {
	unsigned int family;
	u32 features;
	u32 eax;
	u32 ebx;
};

/* Touches no hardware. Returns 0, or -ENODEV and the cause in @why. */
int core_describe_amd(struct core_hardware *hw, const struct core_amd_id *id,
		      struct pmubox_reason *why);

#endif
