// SPDX-License-Identifier: GPL-2.0
/* pmubox.ko: set-up, and its unwinding in reverse. */
#define pr_fmt(fmt) "pmubox: " fmt

#include <linux/module.h>

#include "access/tools.h"
#include "claim/device.h"
#include "engine/registry.h"
#include "engine/suspend.h"
#include "engine/timer.h"
#include "engine/vcounter.h"
#include "lib/version.h"
#include "perf/hotplug.h"
#include "perf/in_tree.h"
#include "perf/inventory.h"
#include "platform/match.h"
#include "platform/platform.h"

static bool uncore = true;
module_param(uncore, bool, 0444);
MODULE_PARM_DESC(uncore, "Drive the uncore (default); with 0, only serve pmubox_core and pmubox_runtime");

module_param_named(verify, pmubox_verify, bool, 0644);
MODULE_PARM_DESC(verify, "Check at each read that no other tool has changed the controls (default)");

static int hotplug_init(void)
{
	pmubox_beside = uncore && pmubox_this_family()->beside;
	return pmubox_hotplug_init(uncore && !pmubox_beside);
}

static const struct {
	int (*init)(void);
	void (*exit)(void);
	bool uncore_only;
} steps[] = {
	{ NULL, pmubox_log_exit },
	{ NULL, pmubox_tools_exit },
	{ pmubox_domains_init, pmubox_domains_exit },
	{ pmubox_timers_init, pmubox_timers_exit },
	{ hotplug_init, pmubox_hotplug_exit },
	{ pmubox_beside_init, pmubox_beside_exit },
	{ pmubox_registry_init, pmubox_registry_exit },
	{ pmubox_inventory_init, pmubox_inventory_exit },
	{ pmubox_suspend_init, pmubox_suspend_exit },
	{ pmubox_platform_init, pmubox_platform_exit, true },
	{ pmubox_device_init, pmubox_device_exit },
	/* Last, so that the in-tree driver can load if we cannot. */
	{ pmubox_takeover_init, pmubox_takeover_exit, true },
};

static bool is_needed(unsigned int step)
{
	return uncore || !steps[step].uncore_only;
}

static void unwind(unsigned int done)
{
	while (done--) {
		if (is_needed(done))
			steps[done].exit();
	}
}

static int __init pmubox_init(void)
{
	unsigned int step;
	int err;

	for (step = 0; step < ARRAY_SIZE(steps); step++) {
		err = is_needed(step) && steps[step].init ? steps[step].init() : 0;
		if (err) {
			unwind(step);
			return err;
		}
	}
	return 0;
}
module_init(pmubox_init);

static void __exit pmubox_exit(void)
{
	unwind(ARRAY_SIZE(steps));
}
module_exit(pmubox_exit);

MODULE_DESCRIPTION("Uncore counters for perf");
MODULE_VERSION(PMUBOX_VERSION);
MODULE_LICENSE("GPL");
