// SPDX-License-Identifier: GPL-2.0
/* Intel's core PMU registers.  Reserved bits and missing counters raise #GP. */
#include <inttypes.h>
#include <stddef.h>

#include "core_pmu.h"

#define CAPABILITY_FULL_WIDTH CORE_BIT(13)
#define CAPABILITY_METRICS CORE_BIT(15)
#define GLOBAL_METRICS CORE_BIT(48)
/* Flags of features that the model lacks, which software clears anyway. */
#define STATUS_OTHER_FLAGS (CORE_BIT(55) | 0x3fULL << 58)
#define IN_USE_INTERRUPT CORE_BIT(63)

#define RDPMC_FIXED 0x40000000
#define RDPMC_METRICS 0x20000000

/* Shares of the slots, in 255ths, that agree with the invented pipeline. */
#define METRICS_SHARES 0x802010089f301020

enum role {
	COUNTER,
	FULL_COUNTER,
	SELECT,
	FIXED_COUNTER,
	FIXED_CONTROL,
	METRICS,
	CAPABILITIES,
	GLOBAL_STATUS,
	GLOBAL_CONTROL,
	STATUS_CLEAR,
	STATUS_SET,
	IN_USE,
	FORCE_ABORT,
	EXTRA,
	MISSING,
};

struct msr_range {
	uint32_t first;
	unsigned int count;
	unsigned int step;
	enum role role;
	unsigned int version; /* the first that has it */
};

/* The first that has an address decides. */
static const struct msr_range ranges[] = {
	{ 0xc1, CORE_GENERAL_MAX, 1, COUNTER, 1 },
	{ 0x10f, 1, 1, FORCE_ABORT, 1 },
	{ 0x186, CORE_GENERAL_MAX, 1, SELECT, 1 },
	{ 0x1a6, 2, 1, EXTRA, 1 },
	{ 0x309, CORE_FIXED_MAX, 1, FIXED_COUNTER, 2 },
	{ 0x329, 1, 1, METRICS, 2 },
	{ 0x345, 1, 1, CAPABILITIES, 1 },
	{ 0x38d, 1, 1, FIXED_CONTROL, 2 },
	{ 0x38e, 1, 1, GLOBAL_STATUS, 2 },
	{ 0x38f, 1, 1, GLOBAL_CONTROL, 2 },
	{ 0x390, 1, 1, STATUS_CLEAR, 2 },
	{ 0x391, 1, 1, STATUS_SET, 4 },
	{ 0x392, 1, 1, IN_USE, 4 },
	{ 0x3e0, 4, 1, EXTRA, 1 },
	{ 0x3f6, 2, 1, EXTRA, 1 },
	{ 0x4c1, CORE_GENERAL_MAX, 1, FULL_COUNTER, 1 },
	{ 0x1328, 2, 1, EXTRA, 1 },
	/* Version 6 has a block of four registers for each counter. */
	{ 0x1900, CORE_GENERAL_MAX, 4, FULL_COUNTER, 6 },
	{ 0x1901, CORE_GENERAL_MAX, 4, SELECT, 6 },
	{ 0x1980, CORE_FIXED_MAX, 4, FIXED_COUNTER, 6 },
	{ 0x1900, 0x100, 1, MISSING, 6 },
};

struct core_register {
	enum role role;
	unsigned int index;
};

/* True too for a register that belongs to no counter. */
static bool is_among(struct core_register reg, struct core_masks counters)
{
	switch (reg.role) {
	case COUNTER:
	case FULL_COUNTER:
	case SELECT:
		return reg.index < CORE_GENERAL_MAX &&
		       counters.general & CORE_BIT(reg.index);
	case FIXED_COUNTER:
		return reg.index < CORE_FIXED_MAX &&
		       counters.fixed & CORE_BIT(reg.index);
	default:
		return true;
	}
}

static bool exists(const struct core_kind *kind, struct core_register reg)
{
	switch (reg.role) {
	case METRICS:
		return kind->metrics;
	case FORCE_ABORT:
		return core_chip.options.tsx_force_abort;
	case EXTRA:
		return reg.index < CORE_EXTRA_MSRS;
	case MISSING:
		return false;
	default:
		return is_among(reg, kind->counters);
	}
}

/* Whether @reg answers at the address that it had before version 6. */
static bool has_legacy_address(struct core_register reg)
{
	if (reg.role == FULL_COUNTER && core_chip.options.no_full_width)
		return false;
	if (core_chip.version < 6 || core_chip.options.aliases == CORE_ALIAS_ALL)
		return true;
	if (core_chip.options.aliases == CORE_ALIAS_LEAF_A)
		return is_among(reg, core_leaf_a_counters(&core_chip.leaf_a));
	return is_among(reg, (struct core_masks){ 0 });
}

static unsigned int extra_index(const struct core_kind *kind, uint32_t msr)
{
	unsigned int i = 0;

	while (i < CORE_EXTRA_MSRS && kind->extras[i].msr != msr)
		i++;
	return i;
}

static enum model_msr_result decode(const struct core_kind *kind, uint32_t msr,
				    struct core_register *reg)
{
	size_t i;

	for (i = 0; i < CORE_COUNT_OF(ranges); i++) {
		const struct msr_range *range = &ranges[i];
		uint32_t offset = msr - range->first;

		if (offset >= range->count * range->step ||
		    offset % range->step)
			continue;
		reg->role = range->role;
		reg->index = reg->role == EXTRA ? extra_index(kind, msr) :
						  offset / range->step;
		if (core_chip.version < range->version || !exists(kind, *reg) ||
		    (range->version < 6 && !has_legacy_address(*reg)))
			return MODEL_MSR_FAULT;
		return MODEL_MSR_DONE;
	}
	return MODEL_MSR_UNCLAIMED;
}

static uint64_t global_bits(const struct core_kind *kind)
{
	return kind->counters.general |
	       (uint64_t)kind->counters.fixed << CORE_FIXED_BASE |
	       (kind->metrics ? GLOBAL_METRICS : 0);
}

static uint64_t fixed_control_bits(const struct core_kind *kind)
{
	uint64_t bits = 0;
	unsigned int i;

	for (i = 0; i < CORE_FIXED_MAX; i++)
		if (kind->counters.fixed & CORE_BIT(i))
			bits |= 0xfULL << 4 * i;
	return bits;
}

static uint64_t capabilities(const struct core_kind *kind)
{
	bool metrics = kind->metrics && !core_chip.design->hides_metrics;

	return (core_chip.options.no_full_width ? 0 : CAPABILITY_FULL_WIDTH) |
	       (metrics ? CAPABILITY_METRICS : 0);
}

static uint64_t in_use(const struct core_pmu *pmu)
{
	uint64_t bits = 0;
	unsigned int i;

	for (i = 0; i < CORE_COUNTER_END; i++) {
		uint64_t select = pmu->counter[i].select;

		if (select & (i < CORE_FIXED_BASE ? 0xff : SELECT_ENABLE))
			bits |= CORE_BIT(i);
		if (select & SELECT_INT)
			bits |= IN_USE_INTERRUPT;
	}
	return bits;
}

static uint64_t read_register(const struct core_pmu *pmu,
			      struct core_register reg)
{
	switch (reg.role) {
	case COUNTER:
	case FULL_COUNTER:
		return pmu->counter[reg.index].value;
	case SELECT:
		return pmu->counter[reg.index].select;
	case FIXED_COUNTER:
		return pmu->counter[CORE_FIXED_BASE + reg.index].value;
	case FIXED_CONTROL:
		return pmu->fixed_control;
	case METRICS:
		return pmu->counter[CORE_SLOTS_COUNTER].value ? METRICS_SHARES : 0;
	case CAPABILITIES:
		return capabilities(pmu->kind);
	case GLOBAL_STATUS:
		return pmu->status;
	case GLOBAL_CONTROL:
		return pmu->global_control;
	case IN_USE:
		return in_use(pmu);
	case FORCE_ABORT:
		return pmu->force_abort;
	case EXTRA:
		return pmu->extra[reg.index];
	default:
		return 0;
	}
}

/* 0 for a read-only register. */
static uint64_t writable_bits(const struct core_kind *kind,
			      struct core_register reg)
{
	switch (reg.role) {
	case FULL_COUNTER:
		return core_range(reg.index) - 1;
	case FIXED_COUNTER:
		return core_range(CORE_FIXED_BASE + reg.index) - 1;
	case SELECT:
		return UINT32_MAX | kind->extensions;
	case FIXED_CONTROL:
		return fixed_control_bits(kind);
	case GLOBAL_CONTROL:
		return global_bits(kind);
	case STATUS_CLEAR:
	case STATUS_SET:
		return global_bits(kind) | STATUS_OTHER_FLAGS;
	case FORCE_ABORT:
		return 1;
	case EXTRA:
		return kind->extras[reg.index].bits;
	case CAPABILITIES:
	case GLOBAL_STATUS:
	case IN_USE:
		return 0;
	default:
		return UINT64_MAX;
	}
}

static void check_any_thread(unsigned int cpu, bool wanted)
{
	if (wanted && !core_chip.any_thread)
		model_complain("cpu %u: this PMU has no any-thread counting",
			       cpu);
}

static void check_select(unsigned int cpu, unsigned int index, uint64_t select)
{
	if (!(select & SELECT_ENABLE))
		return;
	check_any_thread(cpu, select & SELECT_ANY);
	if (!core_can_count(core_pmus[cpu].kind, index, select))
		model_complain("cpu %u: counter %u cannot count %#" PRIx64, cpu,
			       index, select);
}

static void write_register(unsigned int cpu, struct core_register reg,
			   uint64_t value)
{
	struct core_pmu *pmu = &core_pmus[cpu];

	switch (reg.role) {
	case COUNTER:
		core_load(pmu, reg.index, (int32_t)value);
		break;
	case FULL_COUNTER:
		core_load(pmu, reg.index, value);
		break;
	case FIXED_COUNTER:
		core_load(pmu, CORE_FIXED_BASE + reg.index, value);
		break;
	case SELECT:
		check_select(cpu, reg.index, value);
		pmu->counter[reg.index].select = value;
		break;
	case FIXED_CONTROL:
		check_any_thread(cpu, value & 0x4444444);
		pmu->fixed_control = value;
		break;
	case GLOBAL_CONTROL:
		pmu->global_control = value;
		break;
	case STATUS_CLEAR:
		pmu->status &= ~value;
		break;
	case STATUS_SET:
		pmu->status |= value;
		break;
	case FORCE_ABORT:
		pmu->force_abort = value;
		break;
	case EXTRA:
		pmu->extra[reg.index] = value;
		break;
	default:
		break;
	}
}

static enum model_msr_result read_msr(unsigned int cpu, uint32_t msr,
				      uint64_t *value)
{
	struct core_register reg;
	enum model_msr_result result = decode(core_pmus[cpu].kind, msr, &reg);

	if (result == MODEL_MSR_DONE)
		*value = read_register(&core_pmus[cpu], reg);
	return result;
}

static enum model_msr_result write_msr(unsigned int cpu, uint32_t msr,
				       uint64_t value)
{
	const struct core_kind *kind = core_pmus[cpu].kind;
	struct core_register reg;
	enum model_msr_result result = decode(kind, msr, &reg);
	uint64_t writable;

	if (result != MODEL_MSR_DONE)
		return result;
	writable = writable_bits(kind, reg);
	if (!writable || value & ~writable)
		return MODEL_MSR_FAULT;
	write_register(cpu, reg, value);
	return MODEL_MSR_DONE;
}

static enum model_msr_result rdpmc(unsigned int cpu, uint32_t index,
				   uint64_t *value)
{
	struct core_register reg = { COUNTER, index };

	if (index == RDPMC_METRICS)
		reg.role = METRICS;
	else if (index & RDPMC_FIXED)
		reg = (struct core_register){ FIXED_COUNTER,
					      index - RDPMC_FIXED };
	if (!exists(core_pmus[cpu].kind, reg))
		return MODEL_MSR_FAULT;
	*value = read_register(&core_pmus[cpu], reg);
	return MODEL_MSR_DONE;
}

const struct core_registers core_intel_registers = { read_msr, write_msr, rdpmc };
