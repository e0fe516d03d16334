// SPDX-License-Identifier: GPL-2.0
/* Counts the NMIs that no handler owns, which the kernel would complain of. */
#include <linux/module.h>
#include <asm/nmi.h>

static unsigned int count;
module_param(count, uint, 0444);
MODULE_PARM_DESC(count, "NMIs that nobody owned; exact if they came to one CPU");

static int sink(unsigned int type, struct pt_regs *regs)
{
	count++;
	return NMI_HANDLED;
}

static int __init nmi_sink_init(void)
{
	return register_nmi_handler(NMI_UNKNOWN, sink, 0, KBUILD_MODNAME);
}
module_init(nmi_sink_init);

static void __exit nmi_sink_exit(void)
{
	unregister_nmi_handler(NMI_UNKNOWN, KBUILD_MODNAME);
}
module_exit(nmi_sink_exit);

MODULE_DESCRIPTION("Test: counts unknown NMIs");
MODULE_LICENSE("GPL");
