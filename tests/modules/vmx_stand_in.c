// SPDX-License-Identifier: GPL-2.0
/*
 * The lab has no VMX. This calls the probes on kvm.ko's tracepoints, as kvm_intel
 * would before and after a guest runs.
 */
#include <linux/module.h>
#include <linux/tracepoint.h>

static struct module *kvm;

static int module_changes(struct notifier_block *block, unsigned long state, void *data)
{
	struct module *module = ((struct tp_module *)data)->mod;

	if (!strcmp(module->name, "kvm"))
		kvm = state == MODULE_STATE_COMING ? module : NULL;
	return NOTIFY_DONE;
}

static struct notifier_block notifier = { .notifier_call = module_changes };

static void call_probes(struct tracepoint *point)
{
	struct tracepoint_func *probe;

	local_irq_disable();
	for (probe = rcu_dereference_sched(point->funcs); probe && probe->func; probe++)
		((void (*)(void *, void *, long))probe->func)(probe->data, NULL, 0);
	local_irq_enable();
}

static int fire(const char *name, const struct kernel_param *param)
{
	unsigned int i;

	for (i = 0; kvm && i < kvm->num_tracepoints; i++) {
		struct tracepoint *point = tracepoint_ptr_deref(&kvm->tracepoints_ptrs[i]);

		if (sysfs_streq(name, point->name)) {
			call_probes(point);
			return 0;
		}
	}
	return -ENOENT;
}
module_param_call(fire, fire, NULL, NULL, 0200);
MODULE_PARM_DESC(fire, "The tracepoint to pass on the writer's CPU");

static int __init vmx_stand_in_init(void)
{
	return register_tracepoint_module_notifier(&notifier);
}
module_init(vmx_stand_in_init);

static void __exit vmx_stand_in_exit(void)
{
	unregister_tracepoint_module_notifier(&notifier);
}
module_exit(vmx_stand_in_exit);

MODULE_DESCRIPTION("Test: passes KVM's tracepoints without a guest");
MODULE_LICENSE("GPL");
