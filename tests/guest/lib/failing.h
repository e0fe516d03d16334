/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Fails a call's allocations in turn, through the debug kernel's fail-nth.  A
 * mapping fails with the allocation of its address range, and copies from and
 * to user space count as allocations.
 */
#ifndef GUEST_FAILING_H
#define GUEST_FAILING_H

#include "guest.h"

/*
 * How many frames may lie between a module and the fault.  The first reaches
 * what it asks for itself, also through kasprintf() or ioremap(); the second
 * also what sysfs and the driver core allocate for it.
 */
#define OWN_ALLOCATIONS 8
#define ALL_ALLOCATIONS 32

struct sweep {
	const char *name;
	/* Returns 0 or more, or -errno. */
	int (*call)(void);
	/* Checks a result and undoes the call.  Nothing fails in here. */
	void (*after)(int result);
	/* Try again after each error, and not only at the end. */
	bool retry;
	/* Optional: the faults have come far enough. */
	bool (*enough)(void);
};

/* Fails every @stride-th allocation, until the call gets through untouched. */
void fail_in_turn(const struct sweep *sweep, unsigned int depth,
		  unsigned int stride);

#endif
