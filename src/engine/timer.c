// SPDX-License-Identifier: GPL-2.0
/*
 * Uncore counters raise no interrupt, so one timer in each domain drives a poll. It
 * runs only while something counts there.
 */
#include <linux/cpu.h>

#include "compat/hrtimer.h"
#include "engine/poll.h"
#include "engine/timer.h"

static void poll_here(void *arg)
{
	struct pmubox_domain *domain = arg;
	bool astray;

	pmubox_domain_lock(domain);
	WRITE_ONCE(domain->poll_at, PMUBOX_NEVER);
	/* The timer of a CPU that goes offline is moved to any other. */
	astray = !list_empty(&domain->events) && !pmubox_domain_is_local(domain);
	if (!astray && !list_empty(&domain->events))
		pmubox_poll(domain);
	pmubox_domain_unlock(domain);

	/* Both take locks that the domain's nests in. */
	if (astray)
		schedule_work(&domain->homing);
	else
		pmubox_domain_set_timer(domain);
}

static enum hrtimer_restart poll_timer(struct hrtimer *timer)
{
	poll_here(container_of(timer, struct pmubox_domain, timer));
	return HRTIMER_NORESTART;
}

void pmubox_timer_follow_owner(struct pmubox_domain *domain)
{
	if (domain->cpu == PMUBOX_NO_CPU)
		return;
	hrtimer_cancel(&domain->timer);
	pmubox_domain_call(domain, poll_here, domain);
}

static void go_home(struct work_struct *work)
{
	cpus_read_lock();
	pmubox_timer_follow_owner(container_of(work, struct pmubox_domain, homing));
	cpus_read_unlock();
}

int pmubox_timers_init(void)
{
	struct pmubox_domain *domain;

	pmubox_for_each_domain(domain) {
		hrtimer_setup(&domain->timer, poll_timer, CLOCK_MONOTONIC, PMUBOX_POLL_MODE);
		INIT_WORK(&domain->homing, go_home);
	}
	return 0;
}

void pmubox_timers_exit(void)
{
	struct pmubox_domain *domain;

	pmubox_for_each_domain(domain) {
		hrtimer_cancel(&domain->timer);
		cancel_work_sync(&domain->homing);
	}
}
