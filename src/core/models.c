// SPDX-License-Identifier: GPL-2.0
/*
 * The rules of each of Intel's cores. Where Linux and Intel's event lists differ,
 * the stricter one stands: a needless limit only costs multiplexing.
 */
#include "core/models.h"

#define ANYWHERE	CORE_GENERAL_MASK

/* EAX of CPUID leaf 0x1A. */
#define TYPE			GENMASK(31, 24)
#define TYPE_ATOM		0x20
#define TYPE_CORE		0x40
#define NATIVE_ID		GENMASK(23, 0)
#define NATIVE_ID_CRESTMONT	2

/* Masks for rows that look at more than the event. They match config as is. */
#define WITH_UMASK	CORE_CODE_MASK
#define WITH_CMASK	(CORE_CODE_MASK | PMUBOX_CORE_CMASK)

/* A list of constraints that first lets the architectural events go anywhere. */
#define AFTER_ARCH_EVENTS(...) { \
	PMUBOX_CODES(0x2e, 0x2e, ANYWHERE), \
	{ WITH_UMASK, 0x003c, 0x003c, ANYWHERE }, \
	{ WITH_UMASK, 0x013c, 0x013c, ANYWHERE }, \
	{ WITH_UMASK, 0x00c0, 0x00c0, ANYWHERE }, \
	{ WITH_UMASK, 0x00c4, 0x00c4, ANYWHERE }, \
	{ WITH_UMASK, 0x00c5, 0x00c5, ANYWHERE }, \
	__VA_ARGS__ }

/* INST_RETIRED.ALL, which errata HSW11, BDM11 and BDM55 are about. */
#define ALL_INSTRUCTIONS	CORE_CODE(0xc0, 0x01)

static const struct core_model core2 = {
	.name = "Core 2",
	.constraints = (const struct pmubox_constraint[]) {
		PMUBOX_CODES(0x10, 0x10, 0x1),
		PMUBOX_CODES(0x11, 0x13, 0x2),
		PMUBOX_CODES(0x14, 0x14, 0x1),
		PMUBOX_CODES(0x18, 0x18, 0x1),
		PMUBOX_CODES(0x19, 0x19, 0x2),
		PMUBOX_CODES(0xa1, 0xa1, 0x1),
		PMUBOX_CODES(0xc9, 0xc9, 0x1),
		PMUBOX_CODES(0xcb, 0xcb, 0x1),
		{}
	},
};

static const struct core_model nehalem = {
	.name = "Nehalem",
	/* Offcore response and load latency. */
	.extra_msr = (const u16[]) {
		CORE_CODE(0xb7, 0x01), CORE_CODE(0x0b, 0x10),
		0
	},
	.constraints = (const struct pmubox_constraint[]) {
		PMUBOX_CODES(0x40, 0x43, 0x3),
		PMUBOX_CODES(0x48, 0x48, 0x3),
		PMUBOX_CODES(0x4c, 0x4c, 0x3),
		PMUBOX_CODES(0x4e, 0x4e, 0x3),
		PMUBOX_CODES(0x51, 0x53, 0x3),
		PMUBOX_CODES(0x63, 0x63, 0x3),
		{}
	},
	.periods = (const struct core_period_rule[]) {
		{ .least = 32 },
	},
};

static const struct core_model westmere = {
	.name = "Westmere",
	.extra_msr = (const u16[]) {
		CORE_CODE(0xb7, 0x01), CORE_CODE(0xbb, 0x01),
		CORE_CODE(0x0b, 0x10),
		0
	},
	.constraints = (const struct pmubox_constraint[]) {
		PMUBOX_CODES(0x4c, 0x4c, 0x3),
		PMUBOX_CODES(0x4e, 0x4e, 0x3),
		PMUBOX_CODES(0x51, 0x52, 0x3),
		PMUBOX_CODES(0x60, 0x60, 0x1),
		PMUBOX_CODES(0x63, 0x63, 0x3),
		PMUBOX_CODES(0xb3, 0xb3, 0x1),
		{}
	},
};

/* Two offcore response events and load latency, up to Broadwell. */
static const u16 sandy_bridge_extra[] = {
	CORE_CODE(0xb7, 0x01), CORE_CODE(0xbb, 0x01), CORE_CODE(0xcd, 0x01),
	0
};

static const struct pmubox_constraint sandy_bridge_constraints[] =
	AFTER_ARCH_EVENTS(PMUBOX_CODES(0x48, 0x48, 0x4),
			  { WITH_UMASK, 0x02a3, 0x02a3, 0x4 },
			  { WITH_UMASK, 0x06a3, 0x06a3, 0x4 },
			  { WITH_UMASK, 0x01c0, 0x01c0, 0x2 },
			  PMUBOX_CODES(0xcd, 0xcd, 0x8),
			  {});

static const struct core_model sandy_bridge = {
	.name = "Sandy Bridge",
	.extra_msr = sandy_bridge_extra,
	.unconstrained = 0xf,
	.constraints = sandy_bridge_constraints,
};

/* Up to Broadwell. Any umask of 0xa3 with bit 3 counts L1D misses. */
static const struct pmubox_constraint ivy_bridge_constraints[] =
	AFTER_ARCH_EVENTS({ WITH_UMASK, 0x0148, 0x0148, 0x4 },
			  { CORE_CODE(0xff, 0x08), 0x08a3, 0x08a3, 0x4 },
			  { WITH_UMASK, 0x01c0, 0x01c0, 0x2 },
			  PMUBOX_CODES(0xcd, 0xcd, 0x8),
			  {});

static const struct core_model ivy_bridge = {
	.name = "Ivy Bridge",
	.extra_msr = sandy_bridge_extra,
	.unconstrained = 0xf,
	.constraints = ivy_bridge_constraints,
};

static const struct core_model haswell = {
	.name = "Haswell",
	.extra_msr = sandy_bridge_extra,
	.unconstrained = 0xf,
	.constraints = ivy_bridge_constraints,
	.periods = (const struct core_period_rule[]) {
		{ .code = ALL_INSTRUCTIONS, .least = 128 },
		{ .least = 32 },
	},
};

static const struct core_model broadwell = {
	.name = "Broadwell",
	.extra_msr = sandy_bridge_extra,
	.unconstrained = 0xf,
	.constraints = ivy_bridge_constraints,
	.periods = (const struct core_period_rule[]) {
		{ .code = ALL_INSTRUCTIONS, .least = 128, .zero_bits = 6 },
		{ .least = CORE_MIN_PERIOD },
	},
};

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

static const struct pmubox_constraint golden_cove_constraints[] = {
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
};

static const struct core_model golden_cove = {
	.name = "Golden Cove",
	.extra_msr = (const u16[]) {
		CORE_CODE(0x2a, 0x01), CORE_CODE(0x2b, 0x01),
		CORE_CODE(0xcd, 0x01), CORE_CODE(0xc6, 0x01),
		CORE_CODE(0xad, 0x40), CORE_CODE(0xc2, 0x04),
		0
	},
	.constraints = golden_cove_constraints,
	/* Those that Gracemont lacks. Leaf 0x23 came later. */
	.unlisted = GENMASK_ULL(7, 6) | BIT_ULL(CORE_FIXED + 3),
};

/* Up to Cougar Cove. */
static const u16 redwood_cove_extra[] = {
	CORE_CODE(0x2a, 0x01), CORE_CODE(0x2b, 0x01),
	CORE_CODE(0xcd, 0x01),
	CORE_CODE(0xc6, 0x02), CORE_CODE(0xc6, 0x03),
	CORE_CODE(0xad, 0x40), CORE_CODE(0xc2, 0x04),
	0
};

static const struct core_model redwood_cove = {
	.name = "Redwood Cove",
	.extra_msr = redwood_cove_extra,
	.constraints = golden_cove_constraints,
};

static const struct core_model lion_cove = {
	.name = "Lion or Cougar Cove",
	.extra_msr = redwood_cove_extra,
	.constraints = (const struct pmubox_constraint[]) {
		PMUBOX_CODES(0x20, 0x20, 0xf),
		{ WITH_UMASK, 0x0148, 0x0148, 0x4 },
		{ WITH_UMASK, 0x0175, 0x0175, 0x4 },
		{ WITH_UMASK, 0x08a3, 0x08a3, 0x4 },
		{ WITH_UMASK, 0x0ca3, 0x0ca3, 0x4 },
		{ WITH_UMASK, 0x04a4, 0x04a4, 0x1 },
		{ WITH_UMASK, 0x08a4, 0x08a4, 0x1 },
		{ WITH_UMASK, 0x10a4, 0x10a4, 0x8 },
		{ WITH_UMASK, 0x01b1, 0x01b1, 0x8 },
		{ WITH_UMASK, 0x02cd, 0x02cd, 0x3 },
		{ WITH_UMASK, 0x87d0, 0x87d0, ANYWHERE },
		PMUBOX_CODES(0xd0, 0xdf, 0xf),
		{}
	},
};

/*
 * An offmodule event has a umask for each of its four MSRs. This is part of a list, so
 * checkpatch ignores: COMPLEX_MACRO,MACRO_ARG_REUSE
 */
#define OFFMODULE(event) \
	CORE_CODE(event, 0x01), CORE_CODE(event, 0x02), \
	CORE_CODE(event, 0x04), CORE_CODE(event, 0x08)

static const struct core_model panther_cove = {
	.name = "Panther or Coyote Cove",
	.extra_msr = (const u16[]) {
		OFFMODULE(0x2a), OFFMODULE(0x4f), OFFMODULE(0xd6),
		CORE_CODE(0xcd, 0x01),
		CORE_CODE(0xc6, 0x02), CORE_CODE(0xc6, 0x03),
		CORE_CODE(0xad, 0x40), CORE_CODE(0xc2, 0x04),
		0
	},
	.constraints = (const struct pmubox_constraint[]) {
		PMUBOX_CODES(0x20, 0x20, 0xf),
		{ WITH_UMASK, 0x0446, 0x0446, 0xf },
		{ WITH_UMASK, 0x0846, 0x0846, 0xf },
		{ WITH_UMASK, 0x0847, 0x0847, 0xf },
		{ WITH_UMASK, 0x0148, 0x0148, 0xf },
		{ WITH_UMASK, 0x0275, 0x0275, 0xf },
		{ WITH_UMASK, 0x0176, 0x0176, 0xf },
		PMUBOX_CODES(0x79, 0x79, 0xf),
		{ WITH_UMASK, 0x04a4, 0x04a4, 0x1 },
		{ WITH_UMASK, 0x08a4, 0x08a4, 0x1 },
		{ WITH_UMASK, 0x10a4, 0x10a4, 0x8 },
		{ WITH_UMASK, 0x01b1, 0x01b1, 0x8 },
		{ WITH_UMASK, 0x01b2, 0x01b2, 0xf },
		{ WITH_UMASK, 0x02b2, 0x02b2, 0xf },
		{ WITH_UMASK, 0x02cd, 0x02cd, 0x3 },
		PMUBOX_CODES(0xce, 0xce, 0x1),
		PMUBOX_CODES(0xd0, 0xd1, 0xf),
		PMUBOX_CODES(0xd4, 0xd4, 0xf),
		PMUBOX_CODES(0xd6, 0xd6, 0xf),
		PMUBOX_CODES(0xdf, 0xdf, 0xf),
		{}
	},
};

/* Up to Darkmont, the small cores count any event on any counter. */
static const struct core_model bonnell = {
	.name = "Bonnell",
};

static const struct core_model silvermont = {
	.name = "Silvermont to Tremont",
	/* Offcore response. */
	.extra_msr = (const u16[]) {
		CORE_CODE(0xb7, 0x01), CORE_CODE(0xb7, 0x02),
		0
	},
};

static const struct core_model gracemont = {
	.name = "Gracemont",
	/* Also load latency. */
	.extra_msr = (const u16[]) {
		CORE_CODE(0xb7, 0x01), CORE_CODE(0xb7, 0x02),
		CORE_CODE(0xd0, 0x05),
		0
	},
};

static const struct core_model crestmont = {
	.name = "Crestmont to Darkmont",
	/* Also snoop response, which Linux has and Intel's lists do not. */
	.extra_msr = (const u16[]) {
		CORE_CODE(0xb7, 0x01), CORE_CODE(0xb7, 0x02),
		CORE_CODE(0xd0, 0x05),
		CORE_CODE(0x27, 0x01), CORE_CODE(0x27, 0x02),
		0
	},
};

static const struct core_model arctic_wolf = {
	.name = "Arctic Wolf",
	.extra_msr = (const u16[]) {
		OFFMODULE(0xb7), CORE_CODE(0xd0, 0x05),
		CORE_CODE(0x27, 0x01), CORE_CODE(0x27, 0x02),
		0
	},
	.constraints = (const struct pmubox_constraint[]) {
		{ WITH_UMASK, 0x0175, 0x0175, 0x1 },
		{ WITH_UMASK, 0x0275, 0x0275, 0x2 },
		{ WITH_UMASK, 0x21d3, 0x21d3, 0x1 },
		{ WITH_UMASK, 0x22d3, 0x22d3, 0x1 },
		{}
	},
};

/*
 * A guess on the safe side: only the architectural events go beyond the first
 * four counters, and what needs another MSR on any core is refused.
 */
static const struct core_model unknown = {
	.extra_msr = (const u16[]) {
		OFFMODULE(0x2a), OFFMODULE(0x4f), OFFMODULE(0xb7), OFFMODULE(0xd6),
		CORE_CODE(0x2b, 0x01), CORE_CODE(0xbb, 0x01),
		CORE_CODE(0x27, 0x01), CORE_CODE(0x27, 0x02),
		CORE_CODE(0x0b, 0x10), CORE_CODE(0xcd, 0x01),
		CORE_CODE(0xd0, 0x05), CORE_CODE(0xc6, 0x01),
		CORE_CODE(0xc6, 0x02), CORE_CODE(0xc6, 0x03),
		CORE_CODE(0xad, 0x40), CORE_CODE(0xc2, 0x04),
		0
	},
	.unconstrained = 0xf,
	.constraints = (const struct pmubox_constraint[])AFTER_ARCH_EVENTS({}),
};

/* No model has the number 0, which fills a row. */
#define ROW_MODELS	5

/* CPUs with one kind of core. */
static const struct {
	const struct core_model *core;
	u8 family;
	u8 models[ROW_MODELS];
} uniform[] = {
	{ &core2, 6, { 0x0f, 0x16, 0x17, 0x1d } },
	{ &nehalem, 6, { 0x1a, 0x1e, 0x1f, 0x2e } },
	{ &westmere, 6, { 0x25, 0x2c, 0x2f } },
	{ &sandy_bridge, 6, { 0x2a, 0x2d } },
	{ &ivy_bridge, 6, { 0x3a, 0x3e } },
	{ &haswell, 6, { 0x3c, 0x3f, 0x45, 0x46 } },
	{ &broadwell, 6, { 0x3d, 0x47, 0x4f, 0x56 } },
	{ &skylake, 6, { 0x4e, 0x5e } },
	{ &skylake, 6, { 0x55 } },			/* server, and Cascade Lake */
	{ &skylake, 6, { 0x8e, 0x9e } },		/* Kaby Lake */
	{ &skylake, 6, { 0xa5, 0xa6 } },		/* Comet Lake */
	{ &ice_lake, 6, { 0x7d, 0x7e } },
	{ &ice_lake, 6, { 0x6a, 0x6c } },		/* server */
	{ &ice_lake, 6, { 0x8c, 0x8d } },		/* Tiger Lake */
	{ &ice_lake, 6, { 0xa7 } },			/* Rocket Lake */
	{ &golden_cove, 6, { 0x8f } },			/* Sapphire Rapids */
	{ &golden_cove, 6, { 0xcf } },			/* Emerald Rapids */
	{ &golden_cove, 6, { 0x97, 0x9a } },		/* Alder Lake without small cores */
	{ &golden_cove, 6, { 0xb7, 0xba, 0xbf } },	/* Raptor Lake, likewise */
	{ &golden_cove, 6, { 0xd7 } },			/* Bartlett Lake */
	{ &redwood_cove, 6, { 0xad, 0xae } },		/* Granite Rapids */
	{ &bonnell, 6, { 0x1c, 0x26, 0x27, 0x35, 0x36 } },
	{ &silvermont, 6, { 0x37, 0x4a, 0x4d, 0x5d } },
	{ &silvermont, 6, { 0x4c, 0x5a, 0x75 } },	/* Airmont */
	{ &silvermont, 6, { 0x57, 0x85 } },		/* Xeon Phi */
	{ &silvermont, 6, { 0x5c, 0x5f, 0x7a } },	/* Goldmont */
	{ &silvermont, 6, { 0x86, 0x96, 0x9c } },	/* Tremont */
	{ &gracemont, 6, { 0xbe } },			/* Alder Lake-N */
	{ &crestmont, 6, { 0xaf } },			/* Sierra Forest */
	{ &crestmont, 6, { 0xb6 } },			/* Grand Ridge */
	{ &crestmont, 6, { 0xdd } },			/* Clearwater Forest */
	{ &panther_cove, 19, { 0x01 } },		/* Diamond Rapids */
};

static const struct hybrid {
	const struct core_model *cores[CORE_KINDS];
	u8 family;
	u8 models[ROW_MODELS];
} hybrids[] = {
	/* Lakefield */
	{ { &ice_lake, &silvermont }, 6, { 0x8a } },
	/* Alder and Raptor Lake */
	{ { &golden_cove, &gracemont }, 6, { 0x97, 0x9a, 0xb7, 0xba, 0xbf } },
	/* Meteor Lake and Arrow Lake-U */
	{ { &redwood_cove, &crestmont }, 6, { 0xaa, 0xac, 0xb5 } },
	/* Lunar, Arrow, Panther and Wildcat Lake */
	{ { &lion_cove, &crestmont }, 6, { 0xbd, 0xc6, 0xcc, 0xe5, 0xd5 } },
	/* Arrow Lake-H, with Crestmont cores beside its Skymont ones */
	{ { &lion_cove, &crestmont, &crestmont }, 6, { 0xc5 } },
	/* Nova Lake */
	{ { &panther_cove, &arctic_wolf }, 18, { 0x01, 0x03 } },
};

static bool is_in_row(const u8 *models, unsigned int model)
{
	return model && memchr(models, model, ROW_MODELS);
}

static const struct hybrid *find_hybrid(unsigned int family, unsigned int model)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(hybrids); i++)
		if (hybrids[i].family == family && is_in_row(hybrids[i].models, model))
			return &hybrids[i];
	return NULL;
}

enum core_kind core_find_kind(unsigned int family, unsigned int model, u32 core_type)
{
	const struct hybrid *row = find_hybrid(family, model);

	if (FIELD_GET(TYPE, core_type) != TYPE_ATOM)
		return CORE_MAIN;
	if (row && row->cores[CORE_LOW_POWER] &&
	    FIELD_GET(NATIVE_ID, core_type) == NATIVE_ID_CRESTMONT)
		return CORE_LOW_POWER;
	return CORE_ATOM;
}

const struct core_model *core_find_model(unsigned int family, unsigned int model,
					 u32 core_type, bool hybrid)
{
	const struct hybrid *row = find_hybrid(family, model);
	unsigned int i, type = FIELD_GET(TYPE, core_type);

	if (row && (type == TYPE_ATOM || type == TYPE_CORE))
		return row->cores[core_find_kind(family, model, core_type)];

	/* On any other hybrid CPU, the model does not say which core this is. */
	for (i = 0; !hybrid && i < ARRAY_SIZE(uniform); i++)
		if (uniform[i].family == family && is_in_row(uniform[i].models, model))
			return uniform[i].core;
	return &unknown;
}
