// SPDX-License-Identifier: GPL-2.0
/* Maximum bipartite matching of requests to counters. Pure functions. */
#include "lib/schedule.h"

struct matching {
	const u64 *allowed;
	s8 *counter;
	u64 taken;
	u8 holder[PMUBOX_MAX_COUNTERS];
};

static void give(struct matching *match, unsigned int request,
		 unsigned int counter)
{
	match->counter[request] = counter;
	match->holder[counter] = request;
	match->taken |= BIT_ULL(counter);
}

/*
 * Places @first by the shortest chain of moves that ends on a free counter.
 * The holders of the counters in @seen stay where they are.
 */
static bool place(struct matching *match, unsigned int first, u64 seen)
{
	u8 queue[PMUBOX_MAX_COUNTERS], wanted_by[PMUBOX_MAX_COUNTERS];
	unsigned int head = 0, tail = 0, request;
	u64 reach;
	int to;

	queue[tail++] = first;
	do {
		if (head == tail)
			return false;
		request = queue[head++];
		reach = match->allowed[request] & ~seen;
		if (reach & ~match->taken)
			break;
		for (seen |= reach; reach; reach &= reach - 1) {
			wanted_by[__ffs64(reach)] = request;
			queue[tail++] = match->holder[__ffs64(reach)];
		}
	} while (true);

	to = __ffs64(reach & ~match->taken);
	while (request != first) {
		int vacated = match->counter[request];

		give(match, request, to);
		to = vacated;
		request = wanted_by[vacated];
	}
	give(match, first, to);
	return true;
}

static unsigned int place_rest(struct matching *match, unsigned int count,
			       u64 pinned)
{
	unsigned int i, placed = 0;

	for (i = 0; i < count; i++)
		placed += match->counter[i] != PMUBOX_NO_COUNTER ||
			  place(match, i, pinned);
	return placed;
}

unsigned int pmubox_schedule(const u64 *allowed, s8 *counter,
			     unsigned int count)
{
	struct matching match = { .allowed = allowed, .counter = counter };
	unsigned int i;

	for (i = 0; i < count; i++) {
		if (counter[i] != PMUBOX_NO_COUNTER &&
		    (allowed[i] & ~match.taken & BIT_ULL(counter[i])))
			give(&match, i, counter[i]);
		else
			counter[i] = PMUBOX_NO_COUNTER;
	}

	if (match.taken && place_rest(&match, count, match.taken) == count)
		return count;
	return place_rest(&match, count, 0);
}
EXPORT_SYMBOL_GPL(pmubox_schedule);
