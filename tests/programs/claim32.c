// SPDX-License-Identifier: GPL-2.0
/*
 * An i386 program, with no C library, that claims counters 1 and 2 of
 * uncore_cha_0 on CPU 1 and finds them in the list.  Its exit status is 0, or
 * the number of the step that failed.
 */
#include <asm/unistd.h>
#include <linux/errno.h>
#include <linux/fcntl.h>
#include <pmubox.h>

void _start(void);

static const struct pmubox_user_resource resources[] = {
	{ .type = PMUBOX_RESOURCE_RANGE, .first = 1, .last = 2 },
	{ .type = PMUBOX_RESOURCE_TAG, .tag = "i386" },
};

static struct pmubox_claim_args args = {
	.size = sizeof(args),
	.pmu = "uncore_cha_0",
	.cpus_size = sizeof(__u32),
	.num_resources = 2,
	.resource_size = sizeof(*resources),
};

static struct pmubox_claim_info info = {
	.size = sizeof(info),
	.cpus_size = sizeof(__u32),
};

/* The second word of each is not the driver's to read or write. */
static __u32 wanted_cpus[2] = { 1 << 1, ~0U };
static __u32 listed_cpus[2] = { ~0U, ~0U };

static long call(long number, long a, long b, const void *c)
{
	asm volatile("int $0x80"
		     : "+a"(number)
		     : "b"(a), "c"(b), "d"(c)
		     : "memory");
	return number;
}

static int run(void)
{
	long fd = call(__NR_open, (long)PMUBOX_DEVICE, O_RDWR, 0);

	args.cpus = (unsigned long)wanted_cpus;
	args.resources = (unsigned long)resources;
	info.cpus = (unsigned long)listed_cpus;

	if (fd < 0 || sizeof(long) != 4)
		return 1;
	if (call(__NR_ioctl, fd, PMUBOX_IOC_CLAIM, &args))
		return 2;
	if (call(__NR_ioctl, fd, PMUBOX_IOC_CLAIM, &args) != -EBUSY ||
	    !args.reason[0])
		return 3;
	if (call(__NR_ioctl, fd, PMUBOX_IOC_NEXT_CLAIM, &info))
		return 4;
	if (info.counters != 0x6 || info.tag[3] != '6' ||
	    info.pid != call(__NR_getpid, 0, 0, 0))
		return 5;
	if (listed_cpus[0] != wanted_cpus[0] || listed_cpus[1] != ~0U)
		return 6;
	return 0;
}

void _start(void)
{
	call(__NR_exit, run(), 0, 0);
}
