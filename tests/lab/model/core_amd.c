// SPDX-License-Identifier: GPL-2.0
/*
 * AMD's core PMU registers.  A missing one raises #GP, but reserved bits and
 * writes to a read-only register are dropped.
 */
#include <inttypes.h>
#include <stddef.h>

#include "core_pmu.h"

#define SELECT_BITS                                                            \
	(SELECT_CODE | SELECT_USR | SELECT_OS | SELECT_EDGE | SELECT_INT |     \
	 SELECT_ENABLE | SELECT_INVERT | SELECT_CMASK | SELECT_HIGH_EVENT |    \
	 SELECT_GUEST | SELECT_HOST)

enum role {
	SELECT,
	COUNTER,
	GLOBAL_STATUS,
	GLOBAL_CONTROL,
	STATUS_CLEAR,
	STATUS_SET,
};

enum feature {
	ALWAYS,
	PERFCTR_CORE,
	PERFMON_V2,
};

static const struct msr_range {
	uint32_t first;
	unsigned int count;
	unsigned int step;
	enum role role;
	enum feature feature;
} ranges[] = {
	/* The first four counters also have the addresses of older CPUs. */
	{ 0xc0010000, 4, 1, SELECT, ALWAYS },
	{ 0xc0010004, 4, 1, COUNTER, ALWAYS },
	{ 0xc0010200, 16, 2, SELECT, PERFCTR_CORE },
	{ 0xc0010201, 16, 2, COUNTER, PERFCTR_CORE },
	{ 0xc0000300, 1, 1, GLOBAL_STATUS, PERFMON_V2 },
	{ 0xc0000301, 1, 1, GLOBAL_CONTROL, PERFMON_V2 },
	{ 0xc0000302, 1, 1, STATUS_CLEAR, PERFMON_V2 },
	{ 0xc0000303, 1, 1, STATUS_SET, PERFMON_V2 },
};

static bool has_feature(enum feature feature)
{
	if (feature == PERFMON_V2)
		return core_chip.version >= 2;
	return feature == ALWAYS || core_chip.options.perfctr_core;
}

static bool has_counter(const struct core_pmu *pmu, uint32_t index)
{
	return index < CORE_GENERAL_MAX &&
	       pmu->kind->counters.general & CORE_BIT(index);
}

static enum model_msr_result decode(const struct core_pmu *pmu, uint32_t msr,
				    enum role *role, unsigned int *index)
{
	for (size_t i = 0; i < CORE_COUNT_OF(ranges); i++) {
		const struct msr_range *range = &ranges[i];
		uint32_t offset = msr - range->first;

		if (offset >= range->count * range->step ||
		    offset % range->step)
			continue;
		*role = range->role;
		*index = offset / range->step;
		if (!has_feature(range->feature) || !has_counter(pmu, *index))
			return MODEL_MSR_FAULT;
		return MODEL_MSR_DONE;
	}
	return MODEL_MSR_UNCLAIMED;
}

/* Chosen: the even counter of a merged pair shows all 64 bits. */
static uint64_t read_counter(const struct core_pmu *pmu, unsigned int index)
{
	uint64_t value = pmu->counter[index].value;

	if (pmu->merged & CORE_BIT(index) && !core_chip.options.narrow_merge)
		value |= pmu->counter[index + 1].value << CORE_WIDTH;
	return value;
}

static enum model_msr_result read_msr(unsigned int cpu, uint32_t msr,
				      uint64_t *value)
{
	const struct core_pmu *pmu = &core_pmus[cpu];
	unsigned int index;
	enum role role;
	enum model_msr_result result = decode(pmu, msr, &role, &index);

	if (result != MODEL_MSR_DONE)
		return result;
	switch (role) {
	case SELECT:
		*value = pmu->counter[index].select;
		break;
	case COUNTER:
		*value = read_counter(pmu, index);
		break;
	case GLOBAL_STATUS:
		*value = pmu->status;
		break;
	case GLOBAL_CONTROL:
		*value = pmu->global_control;
		break;
	default:
		*value = 0;
	}
	return MODEL_MSR_DONE;
}

static uint64_t keep_bits(unsigned int cpu, uint32_t msr, uint64_t value,
			  uint64_t bits)
{
	if (value & ~bits)
		model_complain("cpu %u: MSR %#x cannot take the bits %#" PRIx64,
			       cpu, msr, value & ~bits);
	return value & bits;
}

static enum model_msr_result write_msr(unsigned int cpu, uint32_t msr,
				       uint64_t value)
{
	struct core_pmu *pmu = &core_pmus[cpu];
	uint64_t counters = pmu->kind->counters.general;
	unsigned int index;
	enum role role;
	enum model_msr_result result = decode(pmu, msr, &role, &index);

	if (result != MODEL_MSR_DONE)
		return result;
	switch (role) {
	case SELECT:
		pmu->counter[index].select = keep_bits(cpu, msr, value, SELECT_BITS);
		break;
	case COUNTER:
		core_load(pmu, index, value);
		break;
	case GLOBAL_STATUS:
		keep_bits(cpu, msr, value, 0);
		break;
	case GLOBAL_CONTROL:
		pmu->global_control = keep_bits(cpu, msr, value, counters);
		break;
	case STATUS_CLEAR:
		/* Linux sets every reserved bit here. */
		pmu->status &= ~value;
		break;
	case STATUS_SET:
		pmu->status |= keep_bits(cpu, msr, value, counters);
		break;
	}
	return MODEL_MSR_DONE;
}

static enum model_msr_result rdpmc(unsigned int cpu, uint32_t index,
				   uint64_t *value)
{
	if (!has_counter(&core_pmus[cpu], index))
		return MODEL_MSR_FAULT;
	*value = read_counter(&core_pmus[cpu], index);
	return MODEL_MSR_DONE;
}

const struct core_registers core_amd_registers = { read_msr, write_msr, rdpmc };
