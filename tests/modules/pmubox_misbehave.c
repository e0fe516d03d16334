// SPDX-License-Identifier: GPL-2.0
/* Commits the faults that the lab's verdict, or the driver, must notice. */
#include <linux/delay.h>
#include <linux/hrtimer.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/slab.h>

#include "compat/hrtimer.h"

static char *fault = "";
module_param(fault, charp, 0444);
MODULE_PARM_DESC(fault, "warn, stay, leak, overrun, locks, sleep, shift, timer or stall");

/* Many, since a stale pointer on a stack can hide one from kmemleak. */
#define LEAKS 16

static char *block;

static void nest(struct mutex *outer, struct mutex *inner)
{
	mutex_lock(outer);
	mutex_lock(inner);
	mutex_unlock(inner);
	mutex_unlock(outer);
}

static void invert_locks(void)
{
	static DEFINE_MUTEX(first);
	static DEFINE_MUTEX(second);

	nest(&first, &second);
	nest(&second, &first);
}

static void sleep_while_atomic(void)
{
	preempt_disable();
	might_sleep();
	preempt_enable();
}

static enum hrtimer_restart do_nothing(struct hrtimer *timer)
{
	return HRTIMER_NORESTART;
}

/* Only for the debug kernel, which stops the timer for us. */
static void free_a_running_timer(void)
{
	struct hrtimer *timer = kzalloc(sizeof(*timer), GFP_KERNEL);

	if (!timer)
		return;
	hrtimer_setup(timer, do_nothing, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
	hrtimer_start(timer, ms_to_ktime(60000), HRTIMER_MODE_REL);
	kfree(timer);
}

static void stall(void)
{
	local_irq_disable();
	mdelay(100);
	local_irq_enable();
}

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
	if (!strcmp(fault, "locks"))
		invert_locks();
	if (!strcmp(fault, "sleep"))
		sleep_while_atomic();
	if (!strcmp(fault, "shift"))
		pr_info("%u\n", 1U << (size + strlen(fault)));
	if (!strcmp(fault, "timer"))
		free_a_running_timer();
	if (!strcmp(fault, "stall"))
		stall();
	return 0;
}
module_init(misbehave_init);

static void __exit misbehave_exit(void)
{
}
module_exit(misbehave_exit);

MODULE_DESCRIPTION("Faults for the lab to notice");
MODULE_LICENSE("GPL");
