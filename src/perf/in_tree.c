// SPDX-License-Identifier: GPL-2.0
/* Keeping the in-tree driver out, or keeping track of it while we count beside it. */
#define pr_fmt(fmt) "pmubox: " fmt

#include <linux/module.h>
#include <linux/notifier.h>

#include "engine/beside.h"
#include "perf/hotplug.h"
#include "perf/in_tree.h"

/*
 * intel_uncore would reset boxes before it found its hotplug slot taken. Some kernels
 * ignore the refusal; our checks then see the reset as they see any tool's.
 */
static int refuse(struct notifier_block *block, unsigned long state, void *data)
{
	const struct module *module = data;

	if (state != MODULE_STATE_COMING || strcmp(module->name, "intel_uncore"))
		return NOTIFY_DONE;

	pr_notice("refusing intel_uncore, since pmubox owns the uncore; run 'modprobe -r pmubox' first\n");
	return notifier_from_errno(-EBUSY);
}

static struct notifier_block refusal = { .notifier_call = refuse };

int pmubox_takeover_init(void)
{
	return pmubox_beside ? 0 : register_module_notifier(&refusal);
}

void pmubox_takeover_exit(void)
{
	if (!pmubox_beside)
		unregister_module_notifier(&refusal);
}

static int welcome(struct notifier_block *block, unsigned long state, void *data)
{
	const struct module *module = data;

	if (state != MODULE_STATE_LIVE ||
	    (strcmp(module->name, "intel_uncore") && strcmp(module->name, "amd_uncore")))
		return NOTIFY_DONE;

	if (pmubox_neighbours_add(module) || pmubox_follow_neighbours())
		pr_warn("out of memory, so we may disturb %s; load pmubox again\n", module->name);
	return NOTIFY_OK;
}

static struct notifier_block arrival = { .notifier_call = welcome };

int pmubox_beside_init(void)
{
	int err;

	if (!pmubox_beside)
		return 0;
	err = pmubox_neighbours_init();
	if (err)
		return err;
	err = register_module_notifier(&arrival) ?: pmubox_neighbours_add(NULL) ?:
	      pmubox_follow_neighbours();
	if (err)
		pmubox_beside_exit();
	return err;
}

void pmubox_beside_exit(void)
{
	if (!pmubox_beside)
		return;
	unregister_module_notifier(&arrival);
	pmubox_neighbours_exit();
}
