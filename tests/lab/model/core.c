// SPDX-License-Identifier: GPL-2.0
/* Creates the cores' PMUs, and passes accesses on to the vendor's registers. */
#include <stdio.h>
#include <stdlib.h>

#include "core_pmu.h"

static const struct core_registers *registers(void)
{
	return core_chip.design->amd ? &core_amd_registers :
				       &core_intel_registers;
}

enum model_msr_result core_msr_read(unsigned int cpu, uint32_t msr,
				    uint64_t *value)
{
	if (!core_chip.version)
		return MODEL_MSR_UNCLAIMED;
	return registers()->read(cpu, msr, value);
}

enum model_msr_result core_msr_write(unsigned int cpu, uint32_t msr,
				     uint64_t value)
{
	enum model_msr_result result;

	if (!core_chip.version)
		return MODEL_MSR_UNCLAIMED;
	result = registers()->write(cpu, msr, value);
	if (result == MODEL_MSR_DONE) {
		core_reprogram(cpu);
		core_pmus[cpu].writes++;
	}
	return result;
}

enum model_msr_result core_rdpmc(unsigned int cpu, uint32_t index,
				 uint64_t *value)
{
	if (!core_chip.version)
		return MODEL_MSR_FAULT;
	return registers()->rdpmc(cpu, index, value);
}

void core_lose_registers(void)
{
	unsigned int cpu;

	for (cpu = 0; cpu < core_cpus; cpu++) {
		const struct core_kind *kind = &core_chip.kinds[core_role_of(cpu)];
		struct core_pmu *pmu = &core_pmus[cpu];
		const struct core_pmu reset = {
			.kind = kind,
			.global_control = kind->counters.general,
			.skid = pmu->skid,
			.nmi_period = pmu->nmi_period,
			.nmi_left = pmu->nmi_left,
			.writes = pmu->writes,
		};

		*pmu = reset;
	}
}

void core_create(uint32_t signature, unsigned int cpus, unsigned int threads)
{
	const char *error;

	core_chip = (struct core_chip){
		.design = core_design_of(signature),
		.options = core_boot_options,
		.cores = cpus / threads,
		.threads = threads,
	};
	error = core_shape(&core_chip);
	if (error) {
		fprintf(stderr, "lab-model: %s\n", error);
		exit(EXIT_FAILURE);
	}

	core_cpus = cpus;
	core_pmus = calloc(cpus, sizeof(*core_pmus));
	if (!core_pmus)
		abort();
	core_lose_registers();
}
