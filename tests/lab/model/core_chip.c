// SPDX-License-Identifier: GPL-2.0
/* Shapes the CPU's PMU from its design and the options, and answers CPUID. */
#include <string.h>

#include "core_pmu.h"

#define LEAF1_ECX_PDCM CORE_BIT(15)
#define LEAF7_EDX_FORCE_ABORT CORE_BIT(13)
#define LEAF7_EDX_HYBRID CORE_BIT(15)
#define LEAF7_1_EAX_LEAF_23 CORE_BIT(8)
#define LEAFA_EDX_NO_ANY_THREAD CORE_BIT(15)
#define LEAFA_EAX_GENERAL 0xff00u
#define LEAFA_EDX_FIXED 0x1fu
#define LEAF1A_ATOM 0x20000000
#define LEAF1A_CORE 0x40000000
#define LEAF23_EAX_SUBLEAVES 0xb /* itself, the counters and the events */
#define LEAF23_EBX_UMASK2 1u
#define LEAF23_EBX_EQUAL 2u
#define AMD_ECX_PERFCTR_CORE CORE_BIT(23)
#define AMD_EAX_PERFMON_V2 1u
#define AMD_EBX_COUNTERS 0xfu

#define AMD_LEGACY_COUNTERS 0xf
#define NARROWEST 32
#define WIDEST 56

#define for_each_role(role) \
	for (unsigned int role = 0; role < CORE_ROLES; role++)

struct core_chip core_chip;

static unsigned int lesser(unsigned int a, unsigned int b)
{
	return a < b ? a : b;
}

static uint32_t first_bits(unsigned int count)
{
	return CORE_BIT(lesser(count, 32)) - 1;
}

/* How many counters come before the first gap. */
static unsigned int unbroken(uint32_t mask)
{
	return __builtin_ctzll(~(uint64_t)mask);
}

/* Either of the two registers may tell of a fixed counter. */
struct core_masks core_leaf_a_counters(const struct core_cpuid *leaf)
{
	return (struct core_masks){
		.general = first_bits(leaf->eax >> 8 & 0xff),
		.fixed = first_bits(leaf->edx & 0x1f) | leaf->ecx,
	};
}

/* Leaf 0xa never lists more than every core has. */
static bool rules_out_atoms(const struct core_chip *chip)
{
	const struct core_kind *atom = chip->design->kinds[CORE_EFFICIENT];

	return atom && chip->options.has_leaf_a && !chip->leaf_23 &&
	       core_leaf_a_counters(&chip->options.leaf_a).general &
		       ~atom->counters.general;
}

static enum core_role role_of(const struct core_chip *chip, unsigned int core)
{
	const char *letters = CORE_ROLE_LETTERS, *given = chip->options.kinds;

	if (*given)
		return strchr(letters, given[core % strlen(given)]) - letters;
	if (!chip->hybrid || 2 * core < chip->cores || rules_out_atoms(chip))
		return CORE_PERFORMANCE;
	if (core == chip->cores - 1 && chip->design->kinds[CORE_LOW_POWER])
		return CORE_LOW_POWER;
	return CORE_EFFICIENT;
}

enum core_role core_role_of(unsigned int cpu)
{
	return role_of(&core_chip, cpu / core_chip.threads);
}

static struct core_masks counters_of(const struct core_chip *chip,
				     enum core_role role)
{
	const struct core_options *options = &chip->options;
	struct core_masks masks = chip->kinds[role].counters;
	int from_last = options->mask_count - 1 - (int)role;

	if (options->mask_count > 0)
		return options->masks[from_last < 0 ? 0 : from_last];
	if (chip->leaf_23)
		return masks;
	if (role == CORE_PERFORMANCE && options->big_counters.general)
		return options->big_counters;
	if (options->has_leaf_a) {
		/* Alder Lake's leaf leaves out what only the big cores have. */
		if (role == CORE_PERFORMANCE && chip->roles >> CORE_EFFICIENT &&
		    chip->design->kinds[CORE_EFFICIENT])
			return masks;
		return core_leaf_a_counters(&options->leaf_a);
	}
	if (chip->kinds[role].splits_counters && chip->threads > 1)
		masks.general = first_bits(unbroken(masks.general) / 2);
	return masks;
}

/* What the kinds have in common. */
static struct core_cpuid common_leaf_a(const struct core_chip *chip)
{
	uint32_t general = UINT32_MAX, fixed = UINT32_MAX, absent = 0;
	unsigned int version = UINT8_MAX, events = UINT8_MAX;

	for_each_role(role) {
		const struct core_kind *kind = &chip->kinds[role];

		if (!(chip->roles & CORE_BIT(role)))
			continue;
		general &= kind->counters.general;
		fixed &= kind->counters.fixed;
		absent |= kind->absent_events;
		version = lesser(version, kind->version);
		events = lesser(events, kind->listed_events);
	}
	if (chip->options.version != CORE_UNSET)
		version = chip->options.version;

	return (struct core_cpuid){
		.eax = events << 24 | CORE_WIDTH << 16 |
		       unbroken(general) << 8 | version,
		.ebx = absent & first_bits(events),
		.ecx = version >= 5 ? fixed : 0,
		.edx = (version >= 5 ? LEAFA_EDX_NO_ANY_THREAD : 0) |
		       CORE_WIDTH << 5 | unbroken(fixed),
	};
}

/* Chosen: the dumps that were seen give only subleaf 1. */
static struct core_cpuid subleaf_0(const struct core_chip *chip,
				   const struct core_kind *kind)
{
	if (chip->options.has_subleaf_0)
		return chip->options.subleaf_0;
	return (struct core_cpuid){
		.eax = LEAF23_EAX_SUBLEAVES,
		.ebx = kind->code_bits ? LEAF23_EBX_UMASK2 | LEAF23_EBX_EQUAL : 0,
	};
}

static void extend_select(const struct core_chip *chip, struct core_kind *kind)
{
	uint32_t announced = chip->leaf_23 ? subleaf_0(chip, kind).ebx : 0;

	kind->code_bits = announced & LEAF23_EBX_UMASK2 ? SELECT_UMASK2 : 0;
	kind->extensions = kind->code_bits |
			   (announced & LEAF23_EBX_EQUAL ? SELECT_EQUAL : 0);
}

static const char *check_counters(const struct core_chip *chip)
{
	for_each_role(role) {
		struct core_masks masks = chip->kinds[role].counters;

		if (masks.general >> CORE_GENERAL_MAX ||
		    masks.fixed >> CORE_FIXED_MAX)
			return "a core has at most 10 general and 7 fixed counters";
		if (chip->width < NARROWEST || chip->width > WIDEST ||
		    (masks.fixed && (chip->fixed_width < NARROWEST ||
				     chip->fixed_width > WIDEST)))
			return "a counter has 32 to 56 bits";
	}
	return NULL;
}

static const char *shape_intel(struct core_chip *chip)
{
	const struct core_options *options = &chip->options;
	const struct core_design *design = chip->design;
	bool fitted = design->by_default || options->pmu ||
		      options->has_leaf_a || options->version > 0;

	chip->hybrid = options->hybrid == CORE_UNSET ?
			       !!design->kinds[CORE_EFFICIENT] : options->hybrid;
	chip->leaf_1a = options->leaf_1a == CORE_UNSET ? chip->hybrid :
							 options->leaf_1a;
	chip->leaf_23 = options->mask_count == CORE_UNSET ? design->leaf_23 :
							    options->mask_count;
	if (!chip->leaf_23 && (options->has_subleaf_0 || options->has_subleaf_3))
		return "this CPU has no leaf 0x23";
	if (chip->leaf_23 && options->big_counters.general)
		return "this CPU has leaf 0x23, so give its counters with leaf-23";

	chip->roles = 0;
	for (unsigned int core = 0; core < chip->cores; core++)
		chip->roles |= CORE_BIT(role_of(chip, core));

	for_each_role(role) {
		struct core_kind *kind = &chip->kinds[role];

		/* An option can make any CPU hybrid; its cores are then alike. */
		*kind = *(design->kinds[role] ?: design->kinds[CORE_PERFORMANCE]);
		kind->atom |= role != CORE_PERFORMANCE;
		kind->counters = counters_of(chip, role);
		kind->metrics &= kind->counters.fixed >>
				 (CORE_SLOTS_COUNTER - CORE_FIXED_BASE) & 1;
		extend_select(chip, kind);
	}

	chip->leaf_a = options->has_leaf_a ? options->leaf_a :
					     common_leaf_a(chip);
	chip->version = fitted ? chip->leaf_a.eax & 0xff : 0;
	chip->leaf_23 &= !!chip->version;
	chip->width = chip->leaf_a.eax >> 16 & 0xff;
	chip->fixed_width = chip->leaf_a.edx >> 5 & 0xff;
	chip->any_thread = chip->version >= 3 &&
			   !(chip->leaf_a.edx & LEAFA_EDX_NO_ANY_THREAD);
	return chip->version ? check_counters(chip) : NULL;
}

static const char *shape_amd(struct core_chip *chip)
{
	const struct core_options *options = &chip->options;
	struct core_kind *kind = &chip->kinds[CORE_PERFORMANCE];

	if (options->version > 0 || options->hybrid > 0 || *options->kinds ||
	    options->has_leaf_a || options->mask_count > 0 ||
	    options->has_subleaf_0 || options->has_subleaf_3 ||
	    options->big_counters.general || options->own_leaf_a ||
	    options->tsx_force_abort)
		return "an option is only for Intel's core PMU";

	*kind = *chip->design->kinds[CORE_PERFORMANCE];
	chip->roles = CORE_BIT(CORE_PERFORMANCE);
	chip->width = CORE_WIDTH;
	chip->version = options->perfctr_core && options->perfmon_v2 ?
				kind->version : 1;
	if (!options->version)
		chip->version = 0;
	if (!options->perfctr_core)
		kind->counters.general = AMD_LEGACY_COUNTERS;
	if (options->amd_counters == CORE_UNSET)
		return NULL;
	kind->counters.general = first_bits(options->amd_counters);
	return chip->version < 2 ? "core-counters needs PerfMonV2" : NULL;
}

const char *core_shape(struct core_chip *chip)
{
	return chip->design->amd ? shape_amd(chip) : shape_intel(chip);
}

/* Chosen: it is the same on every core, but for "own-leaf-a". */
static struct core_cpuid leaf_a(const struct core_kind *kind)
{
	struct core_cpuid leaf = core_chip.leaf_a;

	if (!core_chip.options.own_leaf_a)
		return leaf;
	leaf.eax &= ~LEAFA_EAX_GENERAL;
	leaf.eax |= unbroken(kind->counters.general) << 8;
	leaf.ecx = core_chip.version >= 5 ? kind->counters.fixed : 0;
	leaf.edx &= ~LEAFA_EDX_FIXED;
	leaf.edx |= unbroken(kind->counters.fixed);
	return leaf;
}

static struct core_cpuid leaf_23(const struct core_kind *kind, uint32_t subleaf)
{
	struct core_cpuid first = subleaf_0(&core_chip, kind), leaf = { 0 };

	if (subleaf == 0)
		return first;
	if (subleaf > 3 || !(first.eax & CORE_BIT(subleaf)))
		return leaf;

	if (subleaf == 1) {
		leaf.eax = kind->counters.general;
		leaf.ebx = kind->counters.fixed;
	} else if (subleaf == 3 && core_chip.options.has_subleaf_3) {
		leaf.eax = core_chip.options.subleaf_3;
	} else if (subleaf == 3) {
		leaf.eax = first_bits(kind->listed_events) & ~kind->absent_events;
	}
	return leaf;
}

static void raise_to(uint32_t *level, uint32_t least)
{
	if (*level < least)
		*level = least;
}

static void leaf_7(uint32_t subleaf, struct core_cpuid *result)
{
	if (subleaf == 1 && core_chip.leaf_23)
		result->eax |= LEAF7_1_EAX_LEAF_23;
	if (subleaf)
		return;
	if (core_chip.leaf_23)
		raise_to(&result->eax, 1);
	if (core_chip.hybrid)
		result->edx |= LEAF7_EDX_HYBRID;
	if (core_chip.options.tsx_force_abort)
		result->edx |= LEAF7_EDX_FORCE_ABORT;
}

static void intel_cpuid(enum core_role role, uint32_t leaf, uint32_t subleaf,
			struct core_cpuid *result)
{
	const struct core_kind *kind = &core_chip.kinds[role];

	if (leaf == 0 && core_chip.leaf_1a)
		raise_to(&result->eax, 0x1a);
	if (leaf == 0 && core_chip.leaf_23)
		raise_to(&result->eax, 0x23);
	if (leaf == 1 && core_chip.version)
		result->ecx |= LEAF1_ECX_PDCM;
	if (leaf == 7)
		leaf_7(subleaf, result);
	if (leaf == 0xa && core_chip.version)
		*result = leaf_a(kind);
	if (leaf == 0x1a && core_chip.leaf_1a)
		result->eax = (kind->atom ? LEAF1A_ATOM : LEAF1A_CORE) |
			      core_chip.design->native_ids[role];
	/* The host repeats its last leaf, which is empty unless it is 0x1f. */
	if (leaf > 0x1f && leaf < 0x23 && core_chip.leaf_23)
		*result = (struct core_cpuid){ 0 };
	if (leaf == 0x23 && core_chip.leaf_23)
		*result = leaf_23(kind, subleaf);
}

/* The uncore's model has already set the bit for PerfMonV2, which it shares. */
static void amd_cpuid(uint32_t leaf, struct core_cpuid *result)
{
	const struct core_kind *kind = &core_chip.kinds[CORE_PERFORMANCE];

	if (leaf == 0x80000001 && core_chip.version &&
	    core_chip.options.perfctr_core)
		result->ecx |= AMD_ECX_PERFCTR_CORE;
	if (leaf != 0x80000022 || kind->version < 2)
		return;
	result->ebx &= ~AMD_EBX_COUNTERS;
	if (core_chip.version >= 2)
		result->ebx |= unbroken(kind->counters.general);
	if (!core_chip.options.perfmon_v2)
		result->eax &= ~AMD_EAX_PERFMON_V2;
}

void core_cpuid(unsigned int cpu, uint32_t leaf, uint32_t subleaf,
		struct core_cpuid *result)
{
	if (core_chip.design->amd)
		amd_cpuid(leaf, result);
	else
		intel_cpuid(core_role_of(cpu), leaf, subleaf, result);
}
