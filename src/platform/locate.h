/* SPDX-License-Identifier: GPL-2.0 */
/* For &pmubox_unit.locate, and helpers for &pmubox_unit.count. */
#ifndef PMUBOX_PLATFORM_LOCATE_H
#define PMUBOX_PLATFORM_LOCATE_H

#include "platform/found.h"

unsigned int pmubox_count_in_msr(unsigned int die, u32 msr, u64 mask);
unsigned int pmubox_count_chas(unsigned int die, u16 device, u64 mask);
unsigned int pmubox_count_cboxes(unsigned int die);
int pmubox_locate_msr(struct pmubox_found_type *found);
int pmubox_locate_present(struct pmubox_found_type *found);
int pmubox_locate_slices(struct pmubox_found_type *found);
int pmubox_locate_pci(struct pmubox_found_type *found);
int pmubox_locate_controllers(struct pmubox_found_type *found);
int pmubox_locate_mchbar(struct pmubox_found_type *found);
int pmubox_locate_safbar(struct pmubox_found_type *found);

#endif
