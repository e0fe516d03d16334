/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CORE_PMU_H
#define PMUBOX_CORE_PMU_H

#include "core/state.h"

int core_pmu_register(struct core_pmu *pmu);
void core_pmu_unregister(struct core_pmu *pmu);

#endif
