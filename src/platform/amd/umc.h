/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_AMD_UMC_H
#define PMUBOX_AMD_UMC_H

#include <pmubox/type.h>

extern const struct pmubox_type pmubox_amd_umc;
/* For parts whose channels are known to be DDR5 of 64 bits, and so have a known peak. */
extern const struct pmubox_type pmubox_amd_ddr5_umc;

#endif
