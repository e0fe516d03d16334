// SPDX-License-Identifier: GPL-2.0
/*
 * The data fabric, L3 caches and memory controllers (UMCs) of AMD's Zen 1 to
 * Zen 6.  The clock rates are chosen.
 *
 * Some macros give several rows of a table, so checkpatch ignores: COMPLEX_MACRO
 */
#include "zen.h"

#define L3_MSRS 0xc0010230
#define DF_MSRS 0xc0010240
#define UMC_MSRS 0xc0010800

#define L3_COUNTERS 6
#define USUAL_UMC_COUNTERS 4
#define MAX_COUNTERS 16
#define MAX_UMCS 16
#define EVERY_CHANNEL BITS(11, 0)

/* RDPMC has four of the fabric's counters, the L3's, and the fabric's others. */
#define RDPMC_DF 6
#define RDPMC_L3 10
#define RDPMC_MORE_DF (RDPMC_L3 + L3_COUNTERS)

#define SLICE_MASK BITS(51, 48)
#define THREAD_MASK BITS(63, 56)
#define CORE_ID BITS(44, 42)
#define ALL_SLICES BIT(46)
#define ALL_CORES BIT(47)
#define SLICE_ID BITS(50, 48)
#define SIBLING_MASK BITS(57, 56)

#define ZEN_UNIT(unit_name, events, enable)                   \
	.name = unit_name, .access = LAB_MSR, .width = 48,    \
	.unmapped = true, .event_bits = events, .enable_bit = BIT(enable)

/* Chosen: four slices and eight threads, which all cause the same traffic. */
static unsigned int share_by_masks(uint64_t control)
{
	return WHOLE_SHARE / 4 / 8 * __builtin_popcountll(control & SLICE_MASK) *
	       __builtin_popcountll(control & THREAD_MASK);
}

/* Chosen: eight slices, and eight cores of two threads. */
static unsigned int share_by_ids(uint64_t control)
{
	uint8_t event = control;
	bool sampled = generation != ZEN_3 && (event == 0xac || event == 0xad);

	/* Chosen: the latency is sampled only as perf's files ask for it. */
	if (sampled && (control & SLICE_ID) != 3ULL << 48)
		return 0;
	return __builtin_popcountll(control & SIBLING_MASK) *
	       (control & ALL_SLICES ? 8 : 1) * (control & ALL_CORES ? 8 : 1);
}

static const struct unit l3_with_masks = {
	ZEN_UNIT("l3", BITS(15, 0), 22),
	.mode_bits = SLICE_MASK | THREAD_MASK,
	.share = share_by_masks,
};

static const struct unit l3_with_ids = {
	ZEN_UNIT("l3", BITS(15, 0), 22),
	.mode_bits = CORE_ID | ALL_SLICES | ALL_CORES | SLICE_ID | SIBLING_MASK,
	.share = share_by_ids,
};

#define EARLY_DF_UNIT(...)                                                   \
	{                                                                    \
		ZEN_UNIT("df", BITS(15, 0) | BITS(35, 32) | BITS(60, 59), 22), \
		.sources = LIST(source, STEADY(EARLY_DF(0x780, 0x01), 1600), \
				##__VA_ARGS__),                              \
	}

/* One event has a channel's reads and its writes. */
#define CHANNEL(n)                                                         \
	{ LOADS, EARLY_DF(0x07 + DF_INSTANCE * (n), 0x38), .channel = n }, \
	{ STORES, EARLY_DF(0x07 + DF_INSTANCE * (n), 0x38), .channel = n }

static const struct unit early_ryzen_df = EARLY_DF_UNIT();
static const struct unit naples_df = EARLY_DF_UNIT(CHANNEL(0), CHANNEL(1));
static const struct unit rome_df =
	EARLY_DF_UNIT(CHANNEL(0), CHANNEL(1), CHANNEL(2), CHANNEL(3),
		      CHANNEL(4), CHANNEL(5), CHANNEL(6), CHANNEL(7));

#define LATER_DF_UNIT ZEN_UNIT("df", BITS(15, 0) | BITS(27, 24) | BITS(37, 32), 22)

#define DATA(n, origin, umask, is_copy)                              \
	{ origin, LATER_DF(CHANNEL_DATA + DF_INSTANCE * (n), umask), \
	  .copy = is_copy, .channel = n }

/* The guest's loads and stores all go to the memory of their CPU's node. */
#define GENOA_CHANNEL(n) \
	DATA(n, LOADS, LOCAL_DATA, false), DATA(n, STORES, LOCAL_DATA | WRITES, false)
#define TURIN_CHANNEL(n)                                  \
	GENOA_CHANNEL(n), DATA(n, LOADS, ANY_DATA, true), \
	DATA(n, STORES, ANY_DATA | WRITES, true)

#define EPYC_DF_UNIT(row)                                                       \
	{                                                                       \
		LATER_DF_UNIT, .channels = fabric_channels,                     \
		.sources = LIST(source, row(0), row(1), row(2), row(3), row(4), \
				row(5), row(6), row(7), row(8), row(9),         \
				row(10), row(11)),                              \
	}

static const struct unit later_df = { LATER_DF_UNIT };
static const struct unit genoa_df = EPYC_DF_UNIT(GENOA_CHANNEL);
static const struct unit turin_df = EPYC_DF_UNIT(TURIN_CHANNEL);

static const struct unit umc = {
	ZEN_UNIT("imc", BITS(9, 0), 31),
	.saturates = true,
	.sources = LIST(source, STEADY(0x00, 2400), { LOADS, 0x10a },
			{ STORES, 0x20a }, { LOADS, 0x0a, .copy = true },
			{ STORES, 0x0a, .copy = true }),
};

static bool is_epyc;

bool fabric_is_known(void)
{
	return is_epyc && generation != ZEN_6;
}

/*
 * Chosen: the active UMCs have the first channels, and with "fabric-gaps" those
 * of their bits in CPUID's mask.  A node that shows no UMC still has memory.
 */
uint32_t fabric_channels(unsigned int die)
{
	uint32_t left = settings.fabric_gaps ? claimed_counters(die).umc_mask :
					       EVERY_CHANNEL;
	uint32_t channels = 0;

	for_each_box(box) {
		if (box->unit != &umc || box->die != die)
			continue;
		if (has_sources(box))
			channels |= left & -left;
		left &= left - 1;
	}
	return channels & EVERY_CHANNEL ?: EVERY_CHANNEL;
}

static const struct unit *df_unit(void)
{
	if (!(generation & EARLY_ZENS)) {
		if (!fabric_is_known())
			return &later_df;
		return generation == ZEN_4 ? &genoa_df : &turin_df;
	}
	if (!is_epyc)
		return &early_ryzen_df;
	return generation == ZEN_1 ? &naples_df : &rome_df;
}

static const struct unit *l3_unit(void)
{
	return generation & (ZEN_1 | ZEN_2) ? &l3_with_masks : &l3_with_ids;
}

/* Each control has its counter in the next MSR.  With none, the box is absent. */
static void shape(struct box *box, uint32_t base, unsigned int counters)
{
	if (counters > MAX_COUNTERS)
		counters = MAX_COUNTERS;
	box->hidden = !counters;
	if (box->base == base && count_regs(box, LAB_COUNTER) == counters)
		return;

	box->base = base;
	box->reg_count = 0;
	add_registers(box,
		      LIST(span, { LAB_CONTROL, counters, 0, 2, 8 },
			   { LAB_COUNTER, counters, 1, 2, 8 }),
		      base);
}

/* Bergamo claims 32 counters for 12 UMCs, and nobody has said where they are. */
static bool stride_is_doubtful(struct claimed_counters claimed)
{
	return claimed.umc_mask &&
	       claimed.umc % __builtin_popcount(claimed.umc_mask);
}

/* Chosen: a doubtful stride is the usual one, which Linux would not guess. */
static void shape_umc(struct box *box)
{
	struct claimed_counters claimed = claimed_counters(box->die);
	unsigned int active = __builtin_popcount(claimed.umc_mask);
	unsigned int stride = settings.umc_stride, counters;

	if (!active || box->id >= (settings.umcs ?: active)) {
		shape(box, 0, 0);
		return;
	}
	if (!stride)
		stride = stride_is_doubtful(claimed) ? USUAL_UMC_COUNTERS :
						       claimed.umc / active;
	counters = settings.umc_counters;
	if (!counters || counters > stride)
		counters = stride;
	shape(box, UMC_MSRS + 2 * box->id * stride, counters);
}

void zen_follow_cpuid(void)
{
	bool has_df = settings.cpuid_bits & HAS_DF;
	bool has_l3 = settings.cpuid_bits & HAS_L3;

	for_each_box(box) {
		if (box->unit == &umc)
			shape_umc(box);
		else if (box->unit == l3_unit())
			shape(box, L3_MSRS, has_l3 ? L3_COUNTERS : 0);
		else if (box->unit == df_unit())
			shape(box, DF_MSRS,
			      has_df ? claimed_counters(box->die).df : 0);
	}
}

static bool reaches(unsigned int cpu, const struct box *box)
{
	return box->die == die_of(cpu) &&
	       (box->unit != l3_unit() || box->id == complex_of(cpu));
}

struct reg *zen_register(unsigned int cpu, uint32_t msr)
{
	if (!(generation & ZENS) || msr < L3_MSRS)
		return NULL;

	for_each_box(box) {
		if (msr - box->base >= box->reg_count || !reaches(cpu, box))
			continue;
		for_each_reg(reg, box)
			if (reg->address == msr)
				return reg;
	}
	return NULL;
}

bool zen_must_probe(unsigned int cpu, uint32_t msr)
{
	return generation & ZENS && msr >= UMC_MSRS &&
	       stride_is_doubtful(claimed_counters(die_of(cpu)));
}

/* The counter's MSR, for an index that is not the core's. */
static uint32_t rdpmc_msr(uint32_t index)
{
	if (index < RDPMC_L3)
		return DF_MSRS + 2 * (index - RDPMC_DF) + 1;
	if (index < RDPMC_MORE_DF)
		return L3_MSRS + 2 * (index - RDPMC_L3) + 1;
	return DF_MSRS + 2 * (index - L3_COUNTERS - RDPMC_DF) + 1;
}

enum model_msr_result model_rdpmc(unsigned int cpu, uint32_t index,
				  uint64_t *value)
{
	struct reg *reg = NULL;

	if (!(generation & ZENS) || index < RDPMC_DF)
		return MODEL_MSR_UNCLAIMED;
	if (index < RDPMC_DF + L3_COUNTERS + MAX_COUNTERS)
		reg = zen_register(cpu, rdpmc_msr(index));
	return reg ? read_msr_register(reg, value) : MODEL_MSR_FAULT;
}

static struct box *add_zen_box(const struct unit *unit, unsigned int die,
			       unsigned int id, unsigned int complex)
{
	struct box *box = add_box(unit, die, id, 0);

	box->cpu = first_cpu_of(die, complex);
	return box;
}

static void build_zen(unsigned int die)
{
	if (!die)
		zen_identify(is_epyc);
	claim_msrs(L3_MSRS, DF_MSRS + 0x7f);
	claim_msrs(UMC_MSRS, UMC_MSRS + 2 * MAX_UMCS * MAX_COUNTERS - 1);

	add_zen_box(df_unit(), die, 0, 0);
	for (unsigned int n = 0; n < complex_count(); n++)
		add_zen_box(l3_unit(), die, n, n);
	/* As has been reported of Genoa and Turin. */
	for (unsigned int n = 0; n < MAX_UMCS; n++)
		set_quirk(add_zen_box(&umc, die, n, 0), LAB_IDLE_DEAF_COUNTERS,
			  1);
	zen_follow_cpuid();
}

void build_epyc(unsigned int die)
{
	is_epyc = true;
	build_zen(die);
}

void build_ryzen(unsigned int die)
{
	build_zen(die);
}
