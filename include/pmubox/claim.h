/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Claims: counters that a module sets aside and then programs by itself. perf
 * events and other claims stay off them until they are released.
 */
#ifndef PMUBOX_CLAIM_H
#define PMUBOX_CLAIM_H

#include <linux/types.h>
#include <uapi/pmubox.h>

struct cpumask;
struct pmubox_claim;

/* The most that an event buffer may hold on each CPU, in bytes. */
#define PMUBOX_MAX_BUFFER	0x8000

/**
 * struct pmubox_buffer_entry - one overflow of one counter
 * @time: local_clock() when the interrupt was handled
 * @ip: the instruction that it interrupted
 * @pid: the process that was running, in the initial namespace
 * @tid: and its thread
 * @cpu: where it happened
 * @counter: the counter's number
 * @user: @ip is in user space
 */
struct pmubox_buffer_entry {
	u64 time;
	u64 ip;
	pid_t pid;
	pid_t tid;
	u32 cpu;
	u8 counter;
	bool user;
};

/**
 * typedef pmubox_overflow_fn - told of overflows of a claim's core counters
 * @overflowed: bit i is set if counter i overflowed; only the claim's own
 * @claim: the claim
 *
 * The driver clears the overflow status. The handler reloads the counters.
 *
 * Context: on the counters' CPU, in NMI or with interrupts off; take no lock.
 */
typedef void (*pmubox_overflow_fn)(u64 overflowed, struct pmubox_claim *claim);

/**
 * typedef pmubox_buffer_fn - given the contents of one CPU's event buffer
 * @entries: oldest first, each starting with a &struct pmubox_buffer_entry.
 *	They are the handler's until it returns
 * @entry_size: bytes from one to the next
 * @count: the threshold; or fewer, for what is left at release
 * @claim: the claim
 *
 * Context: as for &pmubox_overflow_fn, and before that one. What is left at
 * release comes on the releasing CPU, with interrupts off.
 */
typedef void (*pmubox_buffer_fn)(void *entries, size_t entry_size,
				 unsigned int count,
				 struct pmubox_claim *claim);

/**
 * struct pmubox_resource - an entry in a list of resources
 * @type: which member of the union is meant
 * @flags: 0
 * @counter: the counter's number
 * @range: adjacent counters
 * @range.first: the first
 * @range.last: the last, which is part of the range
 * @extended: the address of a further configuration register
 * @overflow: the overflow handler
 * @buffer: an event buffer on each CPU, which software fills; it is not PEBS
 * @buffer.handler: called when one is full
 * @buffer.entry_size: 0 for the size of &struct pmubox_buffer_entry, or a
 *	larger multiple of 8; the rest of each entry is zero
 * @buffer.threshold: the entries that it holds, in %PMUBOX_MAX_BUFFER bytes
 * @tag: shorter than %PMUBOX_TAG_SIZE, not empty, with no control characters
 */
struct pmubox_resource {
	enum pmubox_resource_type type;
	u32 flags;
	union {
		u32 counter;
		struct {
			u32 first;
			u32 last;
		} range;
		u32 extended;
		pmubox_overflow_fn overflow;
		struct {
			pmubox_buffer_fn handler;
			u32 entry_size;
			u32 threshold;
		} buffer;
		const char *tag;
	};
};

int __pmubox_claim_counters(const char *pmu, const struct cpumask *cpus,
			    const struct pmubox_resource *resources,
			    unsigned int count, struct pmubox_claim **claim,
			    const char *owner);

/**
 * pmubox_claim_counters() - take a list of resources, all or nothing
 * @pmu: the name of a box PMU, a socket PMU or "pmubox_core"
 * @cpus: online CPUs; NULL for every CPU, online or not. On an uncore PMU a
 *	CPU stands for its die
 * @resources: the list, or NULL. A claim that names no counter takes them all
 * @count: its length
 * @claim: receives the handle, or NULL on failure
 *
 * Running events move to other counters, and lose no count. Nothing that the
 * arguments point to is needed afterwards. The claim keeps the PMU's module
 * loaded, but not the caller's, which must release it before it is unloaded.
 * The cause of a refusal is logged.
 *
 * Context: may sleep; takes the CPU hotplug lock.
 * Return:
 * * 0 - granted
 * * -EBUSY - another claim has one of the counters, or events need it that are
 *   pinned or on the core PMU
 * * -EINVAL - an empty list or CPU set, a reversed range, a counter, handler or
 *   tag given twice, or a bad type, flag, buffer or tag
 * * -ERANGE - the PMU has no such counter
 * * -E2BIG - more than %PMUBOX_MAX_RESOURCES entries, or too large a buffer
 * * -EOPNOTSUPP - extended configuration, a handler on an uncore PMU, or a PMU
 *   whose counters all run free
 * * -ENOENT - pmubox has no such PMU
 * * -ENODEV - one of @cpus is offline, or none of them has the PMU's box
 * * -ENOMEM - out of memory
 */
#define pmubox_claim_counters(pmu, cpus, resources, count, claim)	\
	__pmubox_claim_counters(pmu, cpus, resources, count, claim,	\
				KBUILD_MODNAME)

/**
 * pmubox_release_counters() - end a claim
 * @claim: the handle
 *
 * Counters that the owner has left running are stopped. When this returns, no
 * handler of the claim is running and none will run again.
 *
 * Context: may sleep; takes the CPU hotplug lock.
 * Return: 0, or -EINVAL if @claim is not the handle of a module's claim.
 */
int pmubox_release_counters(struct pmubox_claim *claim);

#endif /* PMUBOX_CLAIM_H */
