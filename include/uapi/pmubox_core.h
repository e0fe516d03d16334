/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The core PMUs, for programs that call perf_event_open() themselves.
 * Documentation/user/core.rst says what each field does.
 */
#ifndef _UAPI_PMUBOX_CORE_H
#define _UAPI_PMUBOX_CORE_H

#include <linux/types.h>

/* Fields of perf_event_attr.config. */
#define PMUBOX_CORE_EVENT		0x00000000000000ffULL
#define PMUBOX_CORE_UMASK		0x000000000000ff00ULL
#define PMUBOX_CORE_EDGE		0x0000000000040000ULL
#define PMUBOX_CORE_PC			0x0000000000080000ULL
#define PMUBOX_CORE_ANY			0x0000000000200000ULL
#define PMUBOX_CORE_INV			0x0000000000800000ULL
#define PMUBOX_CORE_CMASK		0x00000000ff000000ULL
#define PMUBOX_CORE_COUNTER_MASK	0x000007ff00000000ULL
#define PMUBOX_CORE_NOTIFY		0x0000080000000000ULL
#define PMUBOX_CORE_SET			0x0000f00000000000ULL
#define PMUBOX_CORE_SWITCH_AFTER	0xffff000000000000ULL

/* On AMD's CPUs these two replace their namesakes, and there is no PC or ANY. */
#define PMUBOX_CORE_AMD_EVENT		0x0000000f000000ffULL
#define PMUBOX_CORE_AMD_COUNTER_MASK	0x000007f000000000ULL

/* Fields of config1. */
#define PMUBOX_CORE_LONG_PERIOD		0x00000000ffffffffULL
#define PMUBOX_CORE_RANDOM_MASK		0xffffffff00000000ULL

/* Fields of config2. */
#define PMUBOX_CORE_RANDOM_SEED		0x00000000ffffffffULL
#define PMUBOX_CORE_RECORD		0x0000ffff00000000ULL
#define PMUBOX_CORE_RESET		0xffff000000000000ULL

/* Puts @value into one of the fields above, if its bits are adjacent. */
#define PMUBOX_CORE_FIELD(field, value) \
	((__u64)(value) << __builtin_ctzll(field))

/* Members of a group that record= and reset= can name. The leader is 0. */
#define PMUBOX_CORE_MAX_MEMBERS		16
#define PMUBOX_CORE_MAX_SETS		16

/**
 * struct pmubox_core_sample - the start of a sample's PERF_SAMPLE_RAW data
 * @members: the members whose values follow: those that record= names, less
 *	any that is absent or disabled
 * @sets: the sets whose statistics follow; 0 if the group uses none
 * @member: the member that overflowed
 * @set: its set
 * @until_switch: its overflows before the next set's turn; 0 if this one ends
 *	the turn, or if it has no switch_after=
 * @reserved: 0
 *
 * One __u64 follows for each bit of @members, then one &struct pmubox_core_set
 * for each bit of @sets, both from the lowest bit. perf puts a 4-byte size
 * before these 12 bytes, so what follows is aligned in its buffer.
 */
struct pmubox_core_sample {
	__u16 members;
	__u16 sets;
	__u16 member;
	__u16 set;
	__u16 until_switch;
	__u16 reserved;
};

/**
 * struct pmubox_core_set - how much of the counters a set has had
 * @runs: the turns that it has begun
 * @active_ns: the time for which it has been counting
 */
struct pmubox_core_set {
	__u64 runs;
	__u64 active_ns;
};

#endif /* _UAPI_PMUBOX_CORE_H */
