// SPDX-License-Identifier: GPL-2.0
/*
 * Linked with the command, this stands in for the machine. ON_CPU is such as
 * 6-8F-8, or unset for another maker's. ON_PMUS names its boxes.
 *
 * Only the linker calls these, so no header has them.
 * checkpatch ignores: AVOID_EXTERNS
 */
#include <stdio.h>

#include "cli/kernel/cpu.h"
#include "cli/kernel/pmu.h"
#include "cli/util/split.h"

struct cpu_identity __wrap_identify_cpu(void);
struct pmu_list __wrap_list_pmus(void);

struct cpu_identity __wrap_identify_cpu(void)
{
	struct cpu_identity cpu = {};

	cpu.intel = sscanf(getenv("ON_CPU") ?: "", "%u-%x-%x", &cpu.family, &cpu.model,
			   &cpu.stepping) == 3;
	return cpu;
}

struct pmu_list __wrap_list_pmus(void)
{
	auto_list names = split(getenv("ON_PMUS"), " ");
	struct pmu_list list = {};

	for (char **name = names; *name; name++)
		*APPEND(list.pmus, list.count) = name_pmu(*name, PMU_BOX);
	return list;
}
