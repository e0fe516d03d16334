// SPDX-License-Identifier: GPL-2.0
/*
 * The rules of each kind of core. Where Linux and Intel's event lists differ,
 * the stricter one stands: a needless limit only costs multiplexing.
 */
#include <linux/kernel.h>

#include "core/hardware.h"

#define ANYWHERE	CORE_GENERAL_MASK

/* Masks for rows that look at more than the event. They match config as is. */
#define WITH_UMASK	CORE_CODE_MASK
#define WITH_CMASK	(CORE_CODE_MASK | PMUBOX_CORE_CMASK)

/* Two offcore response events, load latency and front-end retirement. */
static const u16 offcore_b7_events[] = {
	CORE_CODE(0xb7, 0x01), CORE_CODE(0xbb, 0x01),
	CORE_CODE(0xcd, 0x01), CORE_CODE(0xc6, 0x01),
	0
};

static const struct core_model skylake = {
	.name = "Skylake",
	.extra_msr = offcore_b7_events,
	.constraints = (const struct pmubox_constraint[]) {
		{ WITH_CMASK, 0x0a0001c0, 0x0a0001c0, 0xd },
		{ WITH_UMASK, 0x01c0, 0x01c0, 0x2 },
		{ WITH_UMASK, 0x14a3, 0x14a3, 0xf },
		{ WITH_UMASK, 0x04c4, 0x04c4, 0xf },
		{ WITH_UMASK, 0x04c5, 0x04c5, 0xf },
		PMUBOX_CODES(0xb7, 0xb7, 0xf),
		PMUBOX_CODES(0xbb, 0xbb, 0xf),
		PMUBOX_CODES(0xc6, 0xc6, 0xf),
		PMUBOX_CODES(0xcd, 0xcd, 0xf),
		PMUBOX_CODES(0xd0, 0xd4, 0xf),
		{}
	},
};

static const struct core_model ice_lake = {
	.name = "Ice Lake",
	.extra_msr = offcore_b7_events,
	.constraints = (const struct pmubox_constraint[]) {
		{ WITH_UMASK, 0x04a3, 0x04a3, ANYWHERE },
		{ WITH_UMASK, 0x10a3, 0x10a3, ANYWHERE },
		{ WITH_UMASK, 0x14a3, 0x14a3, ANYWHERE },
		PMUBOX_CODES(0x03, 0x0a, 0xf),
		PMUBOX_CODES(0x1f, 0x28, 0xf),
		PMUBOX_CODES(0x32, 0x32, 0xf),
		PMUBOX_CODES(0x48, 0x56, 0xf),
		PMUBOX_CODES(0x60, 0x8b, 0xf),
		PMUBOX_CODES(0xa3, 0xa3, 0xf),
		PMUBOX_CODES(0xa8, 0xb0, 0xf),
		PMUBOX_CODES(0xb7, 0xbd, 0xf),
		PMUBOX_CODES(0xd0, 0xe6, 0xf),
		PMUBOX_CODES(0xef, 0xf4, 0xf),
		{}
	},
};

static const struct core_model sapphire_rapids = {
	.name = "Sapphire Rapids",
	.extra_msr = (const u16[]) {
		CORE_CODE(0x2a, 0x01), CORE_CODE(0x2b, 0x01),
		CORE_CODE(0xcd, 0x01), CORE_CODE(0xc6, 0x01),
		CORE_CODE(0xad, 0x40), CORE_CODE(0xc2, 0x04),
		0
	},
	.constraints = (const struct pmubox_constraint[]) {
		PMUBOX_CODES(0x2e, 0x2e, ANYWHERE),
		PMUBOX_CODES(0x3c, 0x3c, ANYWHERE),
		PMUBOX_CODES(0x01, 0x8f, 0xf),
		{ WITH_UMASK, 0x01a3, 0x01a3, 0xf },
		{ WITH_UMASK, 0x02a3, 0x02a3, 0xf },
		{ WITH_UMASK, 0x05a3, 0x05a3, 0xf },
		{ WITH_UMASK, 0x06a3, 0x06a3, 0xf },
		{ WITH_UMASK, 0x08a3, 0x08a3, 0xf },
		{ WITH_UMASK, 0x0ca3, 0x0ca3, 0xf },
		{ WITH_UMASK, 0x04a4, 0x04a4, 0x1 },
		{ WITH_UMASK, 0x08a4, 0x08a4, 0x1 },
		{ WITH_UMASK, 0x02cd, 0x02cd, 0x1 },
		PMUBOX_CODES(0xce, 0xce, 0x1),
		PMUBOX_CODES(0xd0, 0xdf, 0xf),
		{}
	},
};

/*
 * A guess on the safe side: only the architectural events go beyond the first
 * four counters, and what needs another MSR on a known core is refused.
 */
static const struct core_model unknown = {
	.extra_msr = (const u16[]) {
		CORE_CODE(0xb7, 0x01), CORE_CODE(0xbb, 0x01),
		CORE_CODE(0x2a, 0x01), CORE_CODE(0x2b, 0x01),
		CORE_CODE(0xcd, 0x01), CORE_CODE(0xc6, 0x01),
		CORE_CODE(0xad, 0x40), CORE_CODE(0xc2, 0x04),
		0
	},
	.unconstrained = 0xf,
	.constraints = (const struct pmubox_constraint[]) {
		PMUBOX_CODES(0x2e, 0x2e, ANYWHERE),
		PMUBOX_CODES(0x3c, 0x3c, ANYWHERE),
		{ WITH_UMASK, 0x00c0, 0x00c0, ANYWHERE },
		{ WITH_UMASK, 0x00c4, 0x00c4, ANYWHERE },
		{ WITH_UMASK, 0x00c5, 0x00c5, ANYWHERE },
		{}
	},
};

static const struct {
	u8 model;
	const struct core_model *core;
} family6[] = {
	{ 0x4e, &skylake },
	{ 0x5e, &skylake },
	{ 0x55, &skylake },		/* server, and Cascade Lake */
	{ 0x8e, &skylake },		/* Kaby Lake */
	{ 0x9e, &skylake },
	{ 0xa5, &skylake },		/* Comet Lake */
	{ 0xa6, &skylake },
	{ 0x7d, &ice_lake },
	{ 0x7e, &ice_lake },
	{ 0x6a, &ice_lake },		/* server */
	{ 0x6c, &ice_lake },
	{ 0x8c, &ice_lake },		/* Tiger Lake */
	{ 0x8d, &ice_lake },
	{ 0xa7, &ice_lake },		/* Rocket Lake */
	{ 0x8f, &sapphire_rapids },
	{ 0xcf, &sapphire_rapids },	/* Emerald Rapids */
	{ 0xad, &sapphire_rapids },	/* Granite Rapids */
	{ 0xae, &sapphire_rapids },
};

const struct core_model *core_find_model(unsigned int family,
					 unsigned int model)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(family6); i++)
		if (family == 6 && family6[i].model == model)
			return family6[i].core;
	return &unknown;
}
