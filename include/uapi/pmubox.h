/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * /dev/pmubox: claims from user space. Opening it needs CAP_PERFMON. A
 * descriptor may hold any number of claims, which end when it is closed.
 *
 * The structures are the same for 32-bit and 64-bit callers, and grow at their
 * end. The caller passes the size that it was compiled with. Fields that the
 * driver does not know must be zero, or it gives E2BIG.
 */
#ifndef _UAPI_PMUBOX_H
#define _UAPI_PMUBOX_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define PMUBOX_DEVICE		"/dev/pmubox"

/* These sizes include the NUL. */
#define PMUBOX_NAME_SIZE	64
#define PMUBOX_TAG_SIZE		32
#define PMUBOX_REASON_SIZE	200

/* Enough to name each counter of any PMU singly, and one of everything else. */
#define PMUBOX_MAX_RESOURCES	68

/* The number of a core's fixed counter 0, as in IA32_PERF_GLOBAL_CTRL. */
#define PMUBOX_CORE_FIXED_0	32

/**
 * enum pmubox_resource_type - what an entry in a list of resources asks for
 * @PMUBOX_RESOURCE_COUNTER: one counter. General ones are numbered from 0, and
 *	an uncore box's fixed one follows them
 * @PMUBOX_RESOURCE_RANGE: adjacent counters
 * @PMUBOX_RESOURCE_EXTENDED: a further configuration register; always refused
 * @PMUBOX_RESOURCE_OVERFLOW: an overflow handler; for modules only
 * @PMUBOX_RESOURCE_BUFFER: an event buffer; for modules only
 * @PMUBOX_RESOURCE_TAG: the claim's name, in the list of claims and in the log
 */
enum pmubox_resource_type {
	PMUBOX_RESOURCE_COUNTER		= 0,
	PMUBOX_RESOURCE_RANGE		= 1,
	PMUBOX_RESOURCE_EXTENDED	= 2,
	PMUBOX_RESOURCE_OVERFLOW	= 3,
	PMUBOX_RESOURCE_BUFFER		= 4,
	PMUBOX_RESOURCE_TAG		= 5,
};

/**
 * struct pmubox_user_resource - an entry in a list of resources
 * @type: an &enum pmubox_resource_type
 * @flags: 0
 * @first: the counter, or the first of a range
 * @last: the last of a range, which is part of it
 * @tag: not empty, and with no control characters
 *
 * Fields that @type does not use must be zero.
 */
struct pmubox_user_resource {
	__u32 type;
	__u32 flags;
	__u32 first;
	__u32 last;
	char tag[PMUBOX_TAG_SIZE];
};

/**
 * struct pmubox_claim_args - the argument of %PMUBOX_IOC_CLAIM
 * @size: the size of this structure
 * @flags: 0
 * @pmu: the PMU's name in /sys/bus/event_source/devices
 * @cpus: the address of a cpu_set_t of online CPUs, or 0 for every CPU. On an
 *	uncore PMU a CPU stands for its die
 * @resources: the address of the list, or 0 for none. A claim that names no
 *	counter takes them all
 * @cpus_size: bytes at @cpus, or 0
 * @num_resources: entries at @resources, or 0
 * @resource_size: the size of each
 * @reserved: 0
 * @reason: on return, the cause of a refusal in one line, or empty
 */
struct pmubox_claim_args {
	__u32 size;
	__u32 flags;
	char pmu[PMUBOX_NAME_SIZE];
	__aligned_u64 cpus;
	__aligned_u64 resources;
	__u32 cpus_size;
	__u32 num_resources;
	__u32 resource_size;
	__u32 reserved;
	char reason[PMUBOX_REASON_SIZE];
};

/* In &pmubox_claim_info.flags */
#define PMUBOX_CLAIM_BY_MODULE	(1U << 0)
#define PMUBOX_CLAIM_ALL_CPUS	(1U << 1)

/**
 * struct pmubox_claim_info - the argument of %PMUBOX_IOC_NEXT_CLAIM
 * @size: the size of this structure
 * @cpus_size: bytes at @cpus
 * @cpus: the address of a cpu_set_t to receive the claim's CPUs, or 0
 * @id: 0, or the id that the last call returned; on return, the next claim's
 * @counters: bit i is set if it holds counter i
 * @flags: PMUBOX_CLAIM_*
 * @pid: the process that made it; 0 for a module, or in another namespace
 * @pmu: the PMU's name
 * @owner: the name of the process or module
 * @tag: its tag, which is the start of @owner if it was given none
 */
struct pmubox_claim_info {
	__u32 size;
	__u32 cpus_size;
	__aligned_u64 cpus;
	__aligned_u64 id;
	__aligned_u64 counters;
	__u32 flags;
	__s32 pid;
	char pmu[PMUBOX_NAME_SIZE];
	char owner[PMUBOX_NAME_SIZE];
	char tag[PMUBOX_TAG_SIZE];
};

/* The numbers hold no size, so that they stay as the structures grow. */
#define PMUBOX_IOC_TYPE		0xbd
/* Grants all or nothing. The errors are those of pmubox_claim_counters(). */
#define PMUBOX_IOC_CLAIM	_IO(PMUBOX_IOC_TYPE, 0)
/* ENOENT after the last claim; EOVERFLOW if its CPUs do not fit. */
#define PMUBOX_IOC_NEXT_CLAIM	_IO(PMUBOX_IOC_TYPE, 1)

#endif /* _UAPI_PMUBOX_H */
