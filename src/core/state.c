// SPDX-License-Identifier: GPL-2.0
#include "core/state.h"

struct core_pmu *core_pmus[CORE_KINDS];
DEFINE_PER_CPU(struct core_pmu *, core_own_pmu);
