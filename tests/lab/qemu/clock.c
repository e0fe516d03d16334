// SPDX-License-Identifier: GPL-2.0
/* The guest's time, and how the CPUs share it under -icount. */
#include "qemu/osdep.h"
#include "qemu/main-loop.h"
#include "qemu/timer.h"

#include "adapter.h"

#define TURN_INSTRUCTIONS 50000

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
