// SPDX-License-Identifier: GPL-2.0
/*
 * The kinds of core, and which of them each model of CPU has.
 *
 * Some macros give several rows of a table, so checkpatch ignores: COMPLEX_MACRO
 */
#include <stddef.h>

#include "core_pmu.h"

/* clang-format off */
#define EVENTS(first, last, counters) { first, last, 0xff, counters }
#define EVENT(event, counters) EVENTS(event, event, counters)
#define EXACTLY(code, match, counters) { code, code, match, counters }
#define UMASK(event, umask, counters) \
	EXACTLY((umask) << 8 | (event), SELECT_CODE, counters)

/* Each list has the limits of Linux and those of Intel's event files. */
static const struct core_constraint skylake_constraints[] = {
	EXACTLY(0x0a0001c0, SELECT_CODE | SELECT_CMASK, 0xd),
	UMASK(0xc0, 0x01, 0x2),
	UMASK(0xa3, 0x14, 0xf),
	UMASK(0xc4, 0x04, 0xf),
	UMASK(0xc5, 0x04, 0xf),
	EVENT(0xb7, 0xf),
	EVENT(0xbb, 0xf),
	EVENT(0xc6, 0xf),
	EVENT(0xcd, 0xf),
	EVENTS(0xd0, 0xd4, 0xf),
	{}
};

static const struct core_constraint icelake_constraints[] = {
	UMASK(0xa3, 0x04, 0xff),
	UMASK(0xa3, 0x10, 0xff),
	UMASK(0xa3, 0x14, 0xff),
	EVENTS(0x03, 0x0a, 0xf),
	EVENTS(0x1f, 0x28, 0xf),
	EVENT(0x32, 0xf),
	EVENTS(0x48, 0x56, 0xf),
	EVENTS(0x60, 0x8b, 0xf),
	EVENT(0xa3, 0xf),
	EVENTS(0xa8, 0xb0, 0xf),
	EVENTS(0xb7, 0xbd, 0xf),
	EVENTS(0xd0, 0xe6, 0xf),
	EVENTS(0xef, 0xf4, 0xf),
	{}
};

static const struct core_constraint sapphire_constraints[] = {
	EVENT(0x2e, 0xff),
	EVENT(0x3c, 0xff),
	EVENTS(0x01, 0x8f, 0xf),
	EVENTS(0xd0, 0xdf, 0xf),
	UMASK(0xa3, 0x01, 0xf),
	UMASK(0xa3, 0x02, 0xf),
	UMASK(0xa3, 0x05, 0xf),
	UMASK(0xa3, 0x06, 0xf),
	UMASK(0xa3, 0x08, 0xf),
	UMASK(0xa3, 0x0c, 0xf),
	UMASK(0xa4, 0x04, 0x1),
	UMASK(0xa4, 0x08, 0x1),
	UMASK(0xcd, 0x01, 0xfe),
	UMASK(0xcd, 0x02, 0x1),
	EVENT(0xce, 0x1),
	{}
};

/* The next three have only the limits of Linux 7.3. */
static const struct core_constraint lion_cove_constraints[] = {
	EVENT(0x20, 0xf),
	UMASK(0x48, 0x01, 0x4),
	UMASK(0x75, 0x01, 0x4),
	UMASK(0xa3, 0x08, 0x4),
	UMASK(0xa3, 0x0c, 0x4),
	UMASK(0xa4, 0x04, 0x1),
	UMASK(0xa4, 0x08, 0x1),
	UMASK(0xa4, 0x10, 0x8),
	UMASK(0xb1, 0x01, 0x8),
	UMASK(0xcd, 0x01, 0x3fc),
	UMASK(0xcd, 0x02, 0x3),
	UMASK(0xd0, 0x87, 0x3ff),
	EVENTS(0xd0, 0xdf, 0xf),
	{}
};

static const struct core_constraint panther_cove_constraints[] = {
	EVENT(0x20, 0xf),
	UMASK(0x46, 0x04, 0xf),
	UMASK(0x46, 0x08, 0xf),
	UMASK(0x47, 0x08, 0xf),
	UMASK(0x48, 0x01, 0xf),
	UMASK(0x75, 0x02, 0xf),
	UMASK(0x76, 0x01, 0xf),
	EVENT(0x79, 0xf),
	UMASK(0xa4, 0x04, 0x1),
	UMASK(0xa4, 0x08, 0x1),
	UMASK(0xb1, 0x01, 0x8),
	UMASK(0xb2, 0x01, 0xf),
	UMASK(0xb2, 0x02, 0xf),
	UMASK(0xcd, 0x01, 0xfc),
	UMASK(0xcd, 0x02, 0x3),
	EVENT(0xce, 0x1),
	EVENTS(0xd0, 0xd1, 0xf),
	EVENT(0xd4, 0xf),
	EVENT(0xd6, 0xf),
	EVENT(0xdf, 0xf),
	{}
};

static const struct core_constraint arctic_wolf_constraints[] = {
	UMASK(0x75, 0x01, 0x1),
	UMASK(0x75, 0x02, 0x2),
	UMASK(0xb7, 0x01, 0x1),
	UMASK(0xb7, 0x02, 0x2),
	UMASK(0xb7, 0x04, 0x4),
	UMASK(0xb7, 0x08, 0x8),
	UMASK(0xd3, 0x21, 0x1),
	UMASK(0xd3, 0x22, 0x1),
	{}
};

#define OFFCORE(bits) { 0x1a6, bits }, { 0x1a7, bits }
/* Only the first can measure latency. */
#define ATOM_OFFCORE(bits) { 0x1a6, CORE_BIT(63) | (bits) }, { 0x1a7, bits }
#define OFF_MODULE(bits) \
	{ 0x3e0, bits }, { 0x3e1, bits }, { 0x3e2, bits }, { 0x3e3, bits }
#define LATENCY { 0x3f6, UINT64_MAX }
#define FRONTEND { 0x3f7, UINT64_MAX }
#define SNOOP { 0x1328, UINT64_MAX }, { 0x1329, UINT64_MAX }

#define BIG_EVENTS (CORE_INTEL_EVENTS | CORE_SLOTS_EVENT)
/* clang-format on */

static const struct core_kind skylake = {
	.version = 4,
	.counters = { 0xff, 0x7 },
	.listed_events = 7,
	.events = BIG_EVENTS,
	.splits_counters = true,
	.constraints = skylake_constraints,
	.extras = { OFFCORE(0x3fffff8fff), LATENCY, FRONTEND },
};

static const struct core_kind sunny_cove = {
	.version = 5,
	.counters = { 0xff, 0xf },
	.listed_events = 8,
	.events = BIG_EVENTS,
	.metrics = true,
	.constraints = icelake_constraints,
	.extras = { OFFCORE(0x3fffffbfff), LATENCY, FRONTEND },
};

/* Also Raptor Cove and Redwood Cove. */
static const struct core_kind golden_cove = {
	.version = 5,
	.counters = { 0xff, 0xf },
	.listed_events = 8,
	.events = BIG_EVENTS,
	.metrics = true,
	.constraints = sapphire_constraints,
	.extras = { OFFCORE(0x3fffffffff), LATENCY, FRONTEND },
};

/*
 * Also Cougar Cove.  Chosen: dumps of leaf 0xa give only the sum of the events
 * that this and Skymont lack.  Each lacks what it has no fixed counter for.
 */
static const struct core_kind lion_cove = {
	.version = 6,
	.counters = { 0x3ff, 0xf },
	.listed_events = 13,
	.absent_events = 0x200,
	.events = BIG_EVENTS,
	.code_bits = SELECT_UMASK2,
	.metrics = true,
	.constraints = lion_cove_constraints,
	.extras = { OFFCORE(0xfffffffffff), LATENCY, FRONTEND },
};

/* Also Coyote Cove.  Chosen: all that CPUID says. */
static const struct core_kind panther_cove = {
	.version = 6,
	.counters = { 0xff, 0xf },
	.listed_events = 13,
	.absent_events = 0x200,
	.events = BIG_EVENTS,
	.code_bits = SELECT_UMASK2,
	.metrics = true,
	.constraints = panther_cove_constraints,
	.extras = { OFF_MODULE(0x40ffffff0000ffff), LATENCY, FRONTEND },
};

static const struct core_kind gracemont = {
	.version = 5,
	.counters = { 0x3f, 0x7 },
	.listed_events = 7,
	.events = CORE_INTEL_EVENTS,
	.atom = true,
	.extras = { ATOM_OFFCORE(0x3f03fffffffff), LATENCY },
};

static const struct core_kind crestmont = {
	.version = 5,
	.counters = { 0xff, 0x7 },
	.listed_events = 7,
	.events = CORE_INTEL_EVENTS,
	.atom = true,
	.extras = { ATOM_OFFCORE(0xff3ffffffffff), LATENCY, SNOOP },
};

/* Also Darkmont. */
static const struct core_kind skymont = {
	.version = 6,
	.counters = { 0xff, 0x77 },
	.listed_events = 13,
	.absent_events = 0x80,
	.events = CORE_INTEL_EVENTS | CORE_TOPDOWN_EVENTS,
	.code_bits = SELECT_UMASK2,
	.atom = true,
	.extras = { ATOM_OFFCORE(0xff3ffffffffff), LATENCY, SNOOP },
};

/* Chosen: all that CPUID says. */
static const struct core_kind arctic_wolf = {
	.version = 6,
	.counters = { 0xff, 0x77 },
	.listed_events = 13,
	.absent_events = 0x80,
	.events = CORE_INTEL_EVENTS | CORE_TOPDOWN_EVENTS,
	.code_bits = SELECT_UMASK2,
	.atom = true,
	.constraints = arctic_wolf_constraints,
	.extras = { OFF_MODULE(0xc0ffffffffffffff), LATENCY, SNOOP },
};

/* For any other CPU of Intel's. */
static const struct core_kind plain = {
	.version = 3,
	.counters = { 0xff, 0x7 },
	.listed_events = 7,
	.events = BIG_EVENTS,
	.extras = { OFFCORE(UINT64_MAX), LATENCY, FRONTEND },
};

/* Zen 1 to 3. */
static const struct core_kind zen = {
	.version = 1,
	.counters = { 0x3f },
	.events = CORE_AMD_EVENTS,
	.code_bits = SELECT_HIGH_EVENT,
};

/* Zen 4 to 6. */
static const struct core_kind zen4 = {
	.version = 2,
	.counters = { 0x3f },
	.events = CORE_AMD_EVENTS | CORE_AMD_REFERENCE_EVENT,
	.code_bits = SELECT_HIGH_EVENT,
};

/* clang-format off */
#define HYBRID(big, small, id) \
	.kinds = { &(big), &(small) }, .native_ids = { id, id }, .by_default = true

/* Zeroes fill the lists of models. */
static const struct {
	unsigned int family;
	uint8_t models[6];
	struct core_design design;
} intel_designs[] = {
	{ 6, { 0x1a }, { { &plain }, .floors = { 32 } } }, /* Nehalem */
	{ 6, { 0x3c }, { { &plain }, .floors = { 32, 128 } } }, /* Haswell */
	{ 6, { 0x3d }, { { &plain }, .floors = { 0, 128, 64 } } }, /* Broadwell */
	{ 6, { 0x4e, 0x5e, 0x8e, 0x9e, 0xa5, 0xa6 }, { .kinds = { &skylake } } },
	{ 6, { 0x55 }, { { &skylake }, .by_default = true } },
	{ 6, { 0x7d, 0x7e, 0x8c, 0x8d, 0xa7 }, { .kinds = { &sunny_cove } } },
	{ 6, { 0x6a, 0x6c }, { { &sunny_cove }, .by_default = true } },
	{ 6, { 0x8f, 0xcf }, { { &golden_cove }, .by_default = true } },
	{ 6, { 0xd7 }, { { &golden_cove }, .native_ids = { 1 } } },
	{ 6, { 0xad, 0xae }, { { &golden_cove }, { 2 }, .leaf_23 = true } },
	{ 19, { 0x01 }, { { &panther_cove }, { 5 }, .leaf_23 = true } },
	{ 6, { 0xbe }, { { &gracemont }, .native_ids = { 1 } } },
	{ 6, { 0xaf, 0xb6 }, { { &crestmont }, { 2 }, .leaf_23 = true } },
	{ 6, { 0xdd }, { { &skymont }, { 4 }, .leaf_23 = true } },

	{ 6, { 0x97, 0x9a, 0xb7, 0xba, 0xbf },
	  { HYBRID(golden_cove, gracemont, 1), .hides_metrics = true } },
	{ 6, { 0xaa, 0xac, 0xb5 },
	  { HYBRID(golden_cove, crestmont, 2), .leaf_23 = true,
	    .hides_metrics = true } },
	{ 6, { 0xbd, 0xc6 }, { HYBRID(lion_cove, skymont, 3), .leaf_23 = true } },
	{ 6, { 0xc5 },
	  { { &lion_cove, &skymont, &crestmont }, { 3, 3, 2 },
	    .by_default = true, .leaf_23 = true } },
	{ 6, { 0xcc, 0xd5, 0xe5 },
	  { HYBRID(lion_cove, skymont, 4), .leaf_23 = true } },
	{ 18, { 0x01, 0x03 },
	  { HYBRID(panther_cove, arctic_wolf, 5), .leaf_23 = true } },
};

/* clang-format on */

static const struct core_design *intel_design(unsigned int family,
					      unsigned int model)
{
	static const struct core_design other = { .kinds = { &plain } };

	for (size_t i = 0; model && i < CORE_COUNT_OF(intel_designs); i++)
		for (size_t j = 0; j < sizeof(intel_designs[i].models); j++)
			if (intel_designs[i].family == family &&
			    intel_designs[i].models[j] == model)
				return &intel_designs[i].design;
	return &other;
}

static const struct core_design *amd_design(unsigned int family,
					    unsigned int model)
{
	static const struct core_design designs[] = {
		{ { &zen }, .amd = true, .by_default = true },
		{ { &zen4 }, .amd = true, .by_default = true },
	};
	bool zen3 = model < 0x10 || (model >= 0x20 && model < 0x60);

	return &designs[family > 0x19 || (family == 0x19 && !zen3)];
}

const struct core_design *core_design_of(uint32_t signature)
{
	unsigned int family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
	unsigned int model = (signature >> 12 & 0xf0) | (signature >> 4 & 0xf);

	return family >= 0x17 ? amd_design(family, model) :
				intel_design(family, model);
}

bool core_can_count(const struct core_kind *kind, unsigned int counter,
		    uint64_t select)
{
	const struct core_constraint *rule;

	for (rule = kind->constraints; rule && rule->match; rule++)
		if ((select & rule->match) >= rule->first &&
		    (select & rule->match) <= rule->last)
			return rule->counters & CORE_BIT(counter);
	return true;
}

bool core_can_load(const struct core_floors *floors, uint64_t select,
		   uint64_t events)
{
	if (events < 2 || events < floors->any_event)
		return false;
	return (select & SELECT_CODE) != 0x01c0 ||
	       (events >= floors->all_instructions &&
		!(events % (floors->all_instructions_step ?: 1)));
}
