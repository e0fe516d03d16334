// SPDX-License-Identifier: GPL-2.0
/* Finds the family of this CPU in the model list. */
#include <linux/module.h>
#include <linux/pci.h>

#include <asm/cpu_device_id.h>

#include "platform/match.h"

#define MODEL(family, model, tables) \
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, family, model, &pmubox_##tables)

static const struct x86_cpu_id models[] = {
#include "platform/intel/models.def"
	{}
};

#define ONLY_AUTOLOAD
static const struct x86_cpu_id autoload[] __maybe_unused = {
#include "platform/intel/models.def"
	{}
};
MODULE_DEVICE_TABLE(x86cpu, autoload);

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

	return id ? (const void *)id->driver_data : &pmubox_unknown;
}
