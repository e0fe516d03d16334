// SPDX-License-Identifier: GPL-2.0
/*
 * Uncore counters raise no interrupt, so one timer on each die reads them
 * before they can wrap. It runs only while something counts there.
 */
#include <linux/cpu.h>

#include "compat/hrtimer.h"
#include "engine/meter.h"

/* Hard, so that PREEMPT_RT cannot hold it back behind a busy task. */
#define POLL_MODE	HRTIMER_MODE_REL_PINNED_HARD

void pmubox_poll_within(struct pmubox_die *die, u64 period)
{
	if (die->now + period >= die->poll_at)
		return;
	die->poll_at = die->now + period;
	hrtimer_start(&die->timer, ns_to_ktime(period), POLL_MODE);
}

/* If the timer is running on another CPU, it will find nothing to do. */
void pmubox_poll_stop(struct pmubox_die *die)
{
	die->poll_at = PMUBOX_NEVER;
	hrtimer_try_to_cancel(&die->timer);
}

static void poll_here(void *arg)
{
	struct pmubox_die *die = arg;
	struct pmubox_meter *meter;
	u64 period = PMUBOX_NEVER;
	bool astray = false;
	unsigned long flags;

	flags = pmubox_die_enter(die);
	die->poll_at = PMUBOX_NEVER;
	/* The timer of a CPU that goes offline is moved to any other. */
	if (pmubox_cpu_die(smp_processor_id()) == die) {
		pmubox_die_tick(die);
		pmubox_settle_die(die);
		list_for_each_entry(meter, &die->meters, node)
			period = min(period, meter->poll_period);
	} else {
		astray = !list_empty(&die->meters);
	}
	if (period != PMUBOX_NEVER)
		pmubox_poll_within(die, period);
	pmubox_die_leave(die, flags);
	/* Not inside the die, whose lock nests in the scheduler's. */
	if (astray)
		schedule_work(&die->homing);
}

static enum hrtimer_restart poll_timer(struct hrtimer *timer)
{
	poll_here(container_of(timer, struct pmubox_die, timer));
	return HRTIMER_NORESTART;
}

void pmubox_poll_follow_owner(struct pmubox_die *die)
{
	if (die->cpu == PMUBOX_NO_CPU)
		return;
	hrtimer_cancel(&die->timer);
	pmubox_die_call(die, poll_here, die);
}

static void go_home(struct work_struct *work)
{
	cpus_read_lock();
	pmubox_poll_follow_owner(container_of(work, struct pmubox_die, homing));
	cpus_read_unlock();
}

void pmubox_poll_init(struct pmubox_die *die)
{
	die->poll_at = PMUBOX_NEVER;
	hrtimer_setup(&die->timer, poll_timer, CLOCK_MONOTONIC, POLL_MODE);
	INIT_WORK(&die->homing, go_home);
}

void pmubox_poll_exit(struct pmubox_die *die)
{
	hrtimer_cancel(&die->timer);
	cancel_work_sync(&die->homing);
}
