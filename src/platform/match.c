// SPDX-License-Identifier: GPL-2.0
/* Finds the family of this CPU in the model lists. */
#include <linux/module.h>
#include <linux/pci.h>

#include <asm/cpu_device_id.h>

#include "platform/amd/models.h"
#include "platform/match.h"

#define MODEL(family, model, tables) \
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, family, model, &pmubox_##tables)

/* These rows only load the module. A guest has its host's model, but not the counters. */
#define ZEN(vendor, family) \
	X86_MATCH_VENDOR_FAM_FEATURE(vendor, family, X86_FEATURE_PERFCTR_NB, NULL)

static const struct x86_cpu_id models[] = {
#include "platform/intel/models.def"
	ZEN(AMD, 0x17), ZEN(HYGON, 0x18), ZEN(AMD, 0x19), ZEN(AMD, 0x1a),
	{}
};
MODULE_DEVICE_TABLE(x86cpu, models);

static const struct pmubox_source any_source[] = {
	{ .device = PCI_ANY_ID },
	{ .msr = 0x201e },
	{}
};

/* Any other model runs on its discovery tables alone, if it has them. */
const struct pmubox_family pmubox_unknown = {
	.name = "unknown CPU",
	.sources = any_source,
};

const struct pmubox_family *pmubox_this_family(void)
{
	const struct x86_cpu_id *id = x86_match_cpu(models);
	const struct cpuinfo_x86 *cpu = &boot_cpu_data;

	if (cpu->x86_vendor == X86_VENDOR_AMD || cpu->x86_vendor == X86_VENDOR_HYGON)
		return pmubox_amd_family(cpu->x86, cpu->x86_model) ?: &pmubox_unknown;
	return id ? (const void *)id->driver_data : &pmubox_unknown;
}
