// SPDX-License-Identifier: GPL-2.0
/* The guest's time, and how the CPUs share it under -icount. */
#include "qemu/osdep.h"
#include "qemu/main-loop.h"
#include "qemu/timer.h"
#include "qemu/seqlock.h"
#include "sysemu/cpu-timers.h"
#include "sysemu/runstate.h"
#include "softmmu/timers-state.h"

#include "adapter.h"

#define TURN_INSTRUCTIONS 50000
#define PAUSE_NS 1000

/* Under the big QEMU lock. */
static unsigned int host_requests;

uint64_t host_now_ns(void)
{
	return qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
}

/*
 * QEMU lets a CPU run until the next timer is due, which leaves no time for the
 * CPU after it: one busy CPU would starve its neighbour.
 */
void lab_limit_turn(CPUState *cpu)
{
	cpu->icount_budget = MIN(cpu->icount_budget, TURN_INSTRUCTIONS);
}

/*
 * PAUSE costs the host a thousand times what other instructions do.  Unless it
 * takes the guest's time as well, a delay loop of 0.1 s runs for seconds.
 */
void lab_pause(void)
{
	if (icount_enabled())
		qatomic_add(&timers_state.qemu_icount_bias, PAUSE_NS);
}

void lab_host_request_begins(void)
{
	host_requests++;
}

void lab_host_request_ends(void)
{
	if (!--host_requests)
		qemu_notify_event();
}

bool lab_host_is_busy(void)
{
	return host_requests;
}

static void skip_to_next_timer(void *unused)
{
	int64_t wait;

	if (!runstate_check(RUN_STATE_SUSPENDED))
		return;
	qemu_clock_enable(QEMU_CLOCK_VIRTUAL, true);
	wait = qemu_clock_deadline_ns_all(QEMU_CLOCK_VIRTUAL,
					  QEMU_TIMER_ATTR_ALL);
	if (wait < 0)
		return;
	qatomic_add(&timers_state.qemu_icount_bias, wait);
	qemu_clock_run_timers(QEMU_CLOCK_VIRTUAL);
	aio_bh_schedule_oneshot(qemu_get_aio_context(), skip_to_next_timer,
				NULL);
}

/* QEMU stops a suspended guest's time, so its alarm clock would never ring. */
static void keep_time_in_suspend(Notifier *notifier, void *unused)
{
	if (icount_enabled())
		aio_bh_schedule_oneshot(qemu_get_aio_context(),
					skip_to_next_timer, NULL);
}

void lab_create_clock(void)
{
	static Notifier suspend = { .notify = keep_time_in_suspend };

	qemu_register_suspend_notifier(&suspend);
}
