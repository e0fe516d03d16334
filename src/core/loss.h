/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CORE_LOSS_H
#define PMUBOX_CORE_LOSS_H

#include "core/state.h"

void core_lose_time(struct core_cpu *cpu, struct core_event *ev, u64 since, u64 now);
void core_report_loss_at_read(struct core_event *ev);
void core_report_loss_later(struct core_cpu *cpu, struct core_event *ev);
void core_settle_loss(struct core_event *ev);
void core_report_leavers(struct core_cpu *cpu);

#endif
