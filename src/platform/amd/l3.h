/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_AMD_L3_H
#define PMUBOX_AMD_L3_H

#include <pmubox/type.h>

/* Each also serves the generations up to the next. */
extern const struct pmubox_type pmubox_zen1_l3;
extern const struct pmubox_type pmubox_zen3_l3;
extern const struct pmubox_type pmubox_zen4_l3;
/* Zen 1's registers, with no known event. */
extern const struct pmubox_type pmubox_hygon_l3;

#endif
