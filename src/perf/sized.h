/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_SIZED_H
#define PMUBOX_SIZED_H

#include "engine/bank.h"

/* As pmubox_bank_create(), for a type with a cpuid_leaf. Takes the CPU hotplug lock. */
struct pmubox_bank *pmubox_create_sized(const struct pmubox_type *type, struct module *owner,
					struct pmubox_reason *why);

#endif
