/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CORE_IDENTIFY_H
#define PMUBOX_CORE_IDENTIFY_H

#include "core/hardware.h"

bool core_is_hybrid(void);
int core_identify(struct core_hardware *hw, struct pmubox_reason *why);

#endif
