/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_AMD_MODELS_H
#define PMUBOX_AMD_MODELS_H

#include "platform/family.h"

/* The tables for a CPU of AMD or Hygon, or NULL. */
const struct pmubox_family *pmubox_amd_family(unsigned int family, unsigned int model);

#endif
