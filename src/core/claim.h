/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CORE_CLAIM_H
#define PMUBOX_CORE_CLAIM_H

#include "core/state.h"

extern const struct pmubox_provider core_provider;

void core_open_claimed(struct core_cpu *cpu);
void core_claims_follow_cpu(const struct core_pmu *pmu, bool online);

#endif
