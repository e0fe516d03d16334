/* SPDX-License-Identifier: GPL-2.0 */
/* What the client families share: above all, the units behind MCHBAR. */
#ifndef PMUBOX_MCHBAR_H
#define PMUBOX_MCHBAR_H

#include "platform/intel/layouts.h"

/* The most that pmubox_count_cboxes() gives. */
#define MAX_CBOXES	15

/* For a unit's row. */
#define MCHBAR_UNIT(kind, at) \
	.type = kind, .locate = pmubox_locate_mchbar, .offset = at, \
	.step = 0x10000, .label = pmubox_label_channel
#define CLIENT_IMC \
	MCHBAR_UNIT(&pmubox_client_imc, 0xd900), .freeze = &pmubox_client_imc_freeze
#define CLIENT_IMC_FREE_RUNNING	MCHBAR_UNIT(&pmubox_client_imc_free_running, 0xd800)

extern const struct pmubox_type pmubox_client_imc;
extern const struct pmubox_type pmubox_client_imc_free_running;
extern const struct pmubox_type pmubox_client_imc_stand_in;
extern const struct pmubox_freeze_reg pmubox_client_imc_freeze;

#endif
