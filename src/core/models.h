/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CORE_MODELS_H
#define PMUBOX_CORE_MODELS_H

#include "core/hardware.h"

/* For Intel's CPUs. @core_type is EAX of CPUID leaf 0x1A, or 0. */
enum core_kind core_find_kind(unsigned int family, unsigned int model, u32 core_type);
const struct core_model *core_find_model(unsigned int family, unsigned int model,
					 u32 core_type, bool hybrid);

#endif
