/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CORE_GUESTS_H
#define PMUBOX_CORE_GUESTS_H

#include "core/state.h"

/* All of these run between core_enter() and core_leave(). */
u64 core_host_counters(const struct core_cpu *cpu);

bool core_note_svm(struct core_cpu *cpu);
void core_look_at_svm(struct core_cpu *cpu);
void core_check_svm(struct core_cpu *cpu);

void core_guest_starts(struct core_cpu *cpu);
void core_guest_stops(struct core_cpu *cpu);
void core_check_bar(struct core_cpu *cpu);

#endif
