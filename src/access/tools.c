// SPDX-License-Identifier: GPL-2.0
/*
 * No register tells a tool that only reads its counters from one that has exited.
 * But such tools keep the device open through which they programmed them.
 */
#define pr_fmt(fmt) "pmubox: " fmt

#include <linux/fdtable.h>
#include <linux/irq_work.h>
#include <linux/jiffies.h>
#include <linux/major.h>
#include <linux/sched/signal.h>
#include <linux/workqueue.h>

#include "access/tools.h"

#define DEV_MEM		MKDEV(MEM_MAJOR, 1)
/* A search walks every open file, so its answer is kept for a while. */
#define KEEP_NONE	(3 * HZ)
#define KEEP_FOUND	(10 * HZ)

/* Only search() writes these. They are in get_jiffies_64()'s time. */
static u64 none_until, found_until;
static pid_t last_found;

static int reaches_registers(const void *unused, struct file *file, unsigned int fd)
{
	const struct inode *inode = file_inode(file);

	return (file->f_mode & FMODE_WRITE) && S_ISCHR(inode->i_mode) &&
	       (imajor(inode) == MSR_MAJOR || inode->i_rdev == DEV_MEM);
}

/* Returns the first one's id, or 0. */
static pid_t find_tool(void)
{
	struct task_struct *task;
	pid_t found = 0;

	rcu_read_lock();
	for_each_process(task) {
		task_lock(task);
		if (iterate_fd(task->files, 0, reaches_registers, NULL))
			found = task_pid_nr(task);
		task_unlock(task);
		if (found)
			break;
	}
	rcu_read_unlock();
	return found;
}

static void search(struct work_struct *work)
{
	pid_t found = find_tool();

	if (found)
		WRITE_ONCE(found_until, get_jiffies_64() + KEEP_FOUND);
	else
		WRITE_ONCE(none_until, get_jiffies_64() + KEEP_NONE);
	if (found && found != last_found)
		pr_info("perf: events go on waiting for counters, since process %d can write the registers and may be using them\n",
			found);
	last_found = found;
}

static DECLARE_WORK(search_work, search);

static void start_search(struct irq_work *work)
{
	schedule_work(&search_work);
}

static DEFINE_IRQ_WORK(search_request, start_search);

bool pmubox_tools_are_gone(void)
{
	u64 now = get_jiffies_64();

	if (now < READ_ONCE(none_until))
		return true;
	if (now >= READ_ONCE(found_until))
		irq_work_queue(&search_request);
	return false;
}

void pmubox_tools_exit(void)
{
	irq_work_sync(&search_request);
	cancel_work_sync(&search_work);
}
