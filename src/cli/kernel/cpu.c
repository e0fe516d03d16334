// SPDX-License-Identifier: GPL-2.0
/* Identifies the CPU from the text that udev matches modules against. */
#include <cpuid.h>
#include <stdio.h>
#include <string.h>

#include "cli/kernel/cpu.h"
#include "cli/kernel/pmu.h"
#include "cli/kernel/sysfs.h"

#define VENDOR_INTEL 0
#define VENDOR_AMD 2
#define VENDOR_HYGON 9
#define FEATURE_HYPERVISOR ",009F"

/* That text lacks it. */
static unsigned int read_stepping(void)
{
	unsigned int signature = 0, unused;

	__get_cpuid(1, &signature, &unused, &unused, &unused);
	return signature & 0xf;
}

char *cpu_alias(void)
{
	return sysfs_read("/sys/devices/system/cpu/modalias");
}

struct cpu_identity identify_cpu(void)
{
	auto_char *alias = cpu_alias();
	auto_char *name = sysfs_read(MODULE_DIR "/family");
	struct cpu_identity cpu = { .stepping = read_stepping() };
	unsigned int vendor;

	if (alias && sscanf(alias, "cpu:type:x86,ven%4xfam%4xmod%4x", &vendor,
			    &cpu.family, &cpu.model) == 3) {
		cpu.intel = vendor == VENDOR_INTEL;
		cpu.amd = vendor == VENDOR_AMD || vendor == VENDOR_HYGON;
		cpu.hypervisor = strstr(alias, FEATURE_HYPERVISOR);
	}
	if (!name && cpu.intel)
		cpu.in_tree = find_in_tree_cpu(cpu.family, cpu.model);
	snprintf(cpu.name, sizeof(cpu.name), "%s",
		 cpu.in_tree ? cpu.in_tree->name : name ?: "");
	return cpu;
}
