// SPDX-License-Identifier: GPL-2.0
/* Which units each of AMD's and Hygon's CPUs has. */
#include "compat/cpu.h"
#include "platform/amd/df.h"
#include "platform/amd/l3.h"
#include "platform/amd/models.h"
#include "platform/amd/umc.h"
#include "platform/rows.h"

/* @umc may be NULL, which ends the list sooner. */
#define FAMILY(title, df, l3, umc) { \
	.name = title, \
	.beside = true, \
	.unlisted = (const struct pmubox_unit[]) { \
		{ &pmubox_##df##_df, USE(ALWAYS), .feature = X86_FEATURE_PERFCTR_NB }, \
		{ &pmubox_##l3##_l3, USE(ALWAYS), .feature = X86_FEATURE_PERFCTR_LLC }, \
		{ umc }, \
		{} \
	} }

static const struct pmubox_family
	naples = FAMILY("Zen 1 (Naples)", naples, zen1, NULL),
	rome = FAMILY("Zen 2 (Rome)", rome, zen1, NULL),
	milan = FAMILY("Zen 3 (Milan)", rome, zen3, NULL),
	genoa = FAMILY("Zen 4 (Genoa)", genoa, zen4, &pmubox_amd_ddr5_umc),
	bergamo = FAMILY("Zen 4 (Bergamo)", genoa, zen4, &pmubox_amd_ddr5_umc),
	turin = FAMILY("Zen 5 (Turin)", turin, zen4, &pmubox_amd_ddr5_umc),
	zen1 = FAMILY("Zen 1", zen1, zen1, NULL),
	zen2 = FAMILY("Zen 2", zen1, zen1, NULL),
	zen3 = FAMILY("Zen 3", zen1, zen3, NULL),
	zen4 = FAMILY("Zen 4", zen4, zen4, &pmubox_amd_umc),
	zen5 = FAMILY("Zen 5", zen4, zen4, &pmubox_amd_umc),
	zen6 = FAMILY("Zen 6", zen4, zen4, &pmubox_amd_umc),
	hygon = FAMILY("Hygon", zen1, hygon, NULL);

/* The first row that matches decides. A model that no source lists is its family's newest. */
static const struct {
	u8 family;
	u8 first;
	u8 last;
	const struct pmubox_family *tables;
} models[] = {
	{ 0x17, 0x01, 0x01, &naples },
	{ 0x17, 0x31, 0x31, &rome },
	{ 0x17, 0x00, 0x2f, &zen1 },
	{ 0x17, 0x50, 0x5f, &zen1 },
	{ 0x17, 0x00, 0xff, &zen2 },

	{ 0x18, 0x00, 0xff, &hygon },

	{ 0x19, 0x01, 0x01, &milan },
	{ 0x19, 0x11, 0x11, &genoa },
	{ 0x19, 0xa0, 0xa0, &bergamo },
	{ 0x19, 0x00, 0x0f, &zen3 },
	{ 0x19, 0x20, 0x5f, &zen3 },
	{ 0x19, 0x00, 0xff, &zen4 },

	{ 0x1a, 0x02, 0x02, &turin },
	{ 0x1a, 0x11, 0x11, &turin },
	{ 0x1a, 0x00, 0x2f, &zen5 },
	{ 0x1a, 0x40, 0x4f, &zen5 },
	{ 0x1a, 0x60, 0x7f, &zen5 },
	{ 0x1a, 0xd0, 0xd7, &zen5 },
	{ 0x1a, 0x00, 0xff, &zen6 },
};

const struct pmubox_family *pmubox_amd_family(unsigned int family, unsigned int model)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(models); i++) {
		if (family == models[i].family && model >= models[i].first &&
		    model <= models[i].last)
			return models[i].tables;
	}
	return NULL;
}
