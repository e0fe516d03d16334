// SPDX-License-Identifier: GPL-2.0
/* Trouble shows under the scheduler's locks and in NMI, so irq_work prints it. */
#define pr_fmt(fmt) "pmubox: " fmt

#include <linux/bitops.h>
#include <linux/export.h>
#include <linux/irq_work.h>
#include <linux/jiffies.h>
#include <linux/llist.h>
#include <linux/printk.h>

#include "engine/log.h"

/* Enough for one line from each type of a die that is found frozen. */
#define NUM_LINES	24

static struct line {
	struct llist_node node;
	char text[312];
} lines[NUM_LINES];

/* Whoever sets a line's bit owns it until it is printed. */
static unsigned long taken;
static LLIST_HEAD(waiting);

bool pmubox_may_log(struct pmubox_limiter *limiter, u32 key)
{
	struct pmubox_said *said, *oldest = limiter->said;
	unsigned long now = jiffies;
	unsigned int fresh = 0;

	for (said = oldest; said < limiter->said + ARRAY_SIZE(limiter->said); said++) {
		unsigned long until = READ_ONCE(said->until);

		if (time_before(now, until) &&
		    (READ_ONCE(said->key) == key || ++fresh == limiter->burst))
			return false;
		if (time_before(until, READ_ONCE(oldest->until)))
			oldest = said;
	}
	WRITE_ONCE(oldest->key, key);
	WRITE_ONCE(oldest->until, now + limiter->quiet);
	return true;
}

void __pmubox_limiter_reset(struct pmubox_limiter *limiter)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(limiter->said); i++)
		WRITE_ONCE(limiter->said[i].until, 0);
}

static void print_lines(struct irq_work *work)
{
	struct llist_node *first = llist_reverse_order(llist_del_all(&waiting));
	struct line *line, *next;

	llist_for_each_entry_safe(line, next, first, node) {
		pr_warn("%s\n", line->text);
		clear_bit_unlock(line - lines, &taken);
	}
}

static DEFINE_IRQ_WORK(printing, print_lines);

void pmubox_log(struct pmubox_limiter *limiter, u32 key, const char *fmt, ...)
{
	unsigned int i;
	va_list args;

	/* A line that finds no room stays due. */
	if (READ_ONCE(taken) == GENMASK(NUM_LINES - 1, 0) ||
	    !pmubox_may_log(limiter, key))
		return;
	for (i = 0; test_and_set_bit_lock(i, &taken); i++) {
		if (i == NUM_LINES - 1)
			return;
	}

	va_start(args, fmt);
	vsnprintf(lines[i].text, sizeof(lines[i].text), fmt, args);
	va_end(args);
	llist_add(&lines[i].node, &waiting);
	irq_work_queue(&printing);
}
EXPORT_SYMBOL_GPL(pmubox_log);

void pmubox_log_exit(void)
{
	irq_work_sync(&printing);
}
