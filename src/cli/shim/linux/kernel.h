/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_SHIM_KERNEL_H
#define PMUBOX_SHIM_KERNEL_H

#include <assert.h>
#include <errno.h>
#include <linux/limits.h>
#include <linux/minmax.h>
#include <linux/types.h>
#include <stdio.h>

/* ARRAY_SIZE() and __printf() */
#include "cli/cli.h"

#define sizeof_field(type, ...) sizeof(((type *)0)->__VA_ARGS__)
#define container_of(pointer, type, member) \
	((type *)((char *)(pointer) - offsetof(type, member)))

static inline int kstrtoull(const char *text, unsigned int base, u64 *value)
{
	char *end;

	errno = 0;
	*value = strtoull(text, &end, base);
	return errno || end == text || *end ? -EINVAL : 0;
}

#endif
