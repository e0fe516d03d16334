/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_PLATFORM_MATCH_H
#define PMUBOX_PLATFORM_MATCH_H

#include "platform/intel/models.h"

extern const struct pmubox_family pmubox_unknown;

const struct pmubox_family *pmubox_this_family(void);

#endif
