/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_AMD_DF_H
#define PMUBOX_AMD_DF_H

#include <pmubox/type.h>

/* The two layouts, for parts on which no event is known. */
extern const struct pmubox_type pmubox_zen1_df;
extern const struct pmubox_type pmubox_zen4_df;

extern const struct pmubox_type pmubox_naples_df;
extern const struct pmubox_type pmubox_rome_df;
extern const struct pmubox_type pmubox_genoa_df;
extern const struct pmubox_type pmubox_turin_df;

#endif
