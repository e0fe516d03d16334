// SPDX-License-Identifier: GPL-2.0
/* Commits the faults that the lab's verdict must notice. */
#include <linux/module.h>
#include <linux/slab.h>

static char *fault = "";
module_param(fault, charp, 0444);
MODULE_PARM_DESC(fault, "warn, leak, overrun or stay");

/* Many, since a stale pointer on a stack can hide one from kmemleak. */
#define LEAKS 16

static char *block;

static int __init misbehave_init(void)
{
	size_t size = 40;
	int i;

	WARN_ON(!strcmp(fault, "warn"));
	if (!strcmp(fault, "stay"))
		__module_get(THIS_MODULE);
	for (i = 0; i < LEAKS && !strcmp(fault, "leak"); i++)
		WRITE_ONCE(block, kmalloc(size, GFP_KERNEL));
	if (!strcmp(fault, "overrun")) {
		WRITE_ONCE(block, kmalloc(size, GFP_KERNEL));
		if (block)
			READ_ONCE(READ_ONCE(block)[size]);
		kfree(block);
	}
	return 0;
}
module_init(misbehave_init);

static void __exit misbehave_exit(void)
{
}
module_exit(misbehave_exit);

MODULE_DESCRIPTION("Faults for the lab to notice");
MODULE_LICENSE("GPL");
