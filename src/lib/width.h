/* SPDX-License-Identifier: GPL-2.0 */
/* Counters of any width from 1 to 64 bits. */
#ifndef PMUBOX_WIDTH_H
#define PMUBOX_WIDTH_H

#include "lib/port.h"

/* No type may need a faster poll than this. */
#define PMUBOX_MIN_POLL_NS	NSEC_PER_MSEC
#define PMUBOX_MAX_POLL_NS	(64ULL * NSEC_PER_SEC)

/* The lowest @bits bits, for 0 to 64 of them. */
static inline u64 pmubox_mask(unsigned int bits)
{
	return bits ? U64_MAX >> (64 - bits) : 0;
}

static inline u64 pmubox_step(u64 before, u64 after, u64 mask)
{
	return (after - before) & mask;
}

/* A quarter of the range: from there, zeroing looks like a huge step. */
static inline u64 pmubox_preset(u64 mask)
{
	return (mask - (mask >> 1)) >> 1;
}

/* A step that is believed however short the time was. */
static inline u64 pmubox_step_floor(u64 mask)
{
	return min_t(u64, 1ULL << 30, pmubox_preset(mask) >> 1);
}

/* Nanoseconds in which @rate a second adds @step, up to some centuries. */
static inline u64 pmubox_time_for(u64 step, u64 rate)
{
	if (div64_u64(step, rate) >= S64_MAX / NSEC_PER_SEC)
		return S64_MAX;
	return mul_u64_u64_div_u64(step, NSEC_PER_SEC, rate);
}

/* The longest time between two reads of a counter: less than half of its turn. */
static inline u64 pmubox_poll_period(u64 wrap_ns)
{
	return min_t(u64, PMUBOX_MAX_POLL_NS, wrap_ns / 2);
}

#endif
