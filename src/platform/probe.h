/* SPDX-License-Identifier: GPL-2.0 */
/* For &pmubox_unit.probe, and a helper for counting boxes. */
#ifndef PMUBOX_PLATFORM_PROBE_H
#define PMUBOX_PLATFORM_PROBE_H

#include "platform/found.h"

bool pmubox_is_control(unsigned int die, u32 msr);
void pmubox_probe_clock(struct pmubox_found_type *found);
void pmubox_probe_slices(struct pmubox_found_type *found);
void pmubox_probe_step(struct pmubox_found_type *found);

#endif
