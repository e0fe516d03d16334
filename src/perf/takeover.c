// SPDX-License-Identifier: GPL-2.0
/* intel_uncore would reset boxes before it found its hotplug slot taken. */
#define pr_fmt(fmt) "pmubox: " fmt

#include <linux/module.h>
#include <linux/notifier.h>

#include "perf/takeover.h"

static int module_event(struct notifier_block *block, unsigned long state,
			void *data)
{
	const struct module *module = data;

	if (state != MODULE_STATE_COMING || strcmp(module->name, "intel_uncore"))
		return NOTIFY_DONE;

	pr_notice("refusing intel_uncore, since pmubox owns the uncore; run 'modprobe -r pmubox' first\n");
	return notifier_from_errno(-EBUSY);
}

static struct notifier_block module_notifier = {
	.notifier_call = module_event,
};

int pmubox_takeover_init(void)
{
	return register_module_notifier(&module_notifier);
}

void pmubox_takeover_exit(void)
{
	unregister_module_notifier(&module_notifier);
}
