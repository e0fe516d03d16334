/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The files of this directory keep no state and touch no hardware. The pmubox
 * command compiles them too, so that it finds the same faults in a type as the
 * kernel does. This header is all that they may use of either side.
 *
 * It has to define what the kernel's headers do, so
 * checkpatch ignores: CAMELCASE,MACRO_ARG_REUSE,PREFER_DEFINED_ATTRIBUTE_MACRO
 */
#ifndef PMUBOX_PORT_H
#define PMUBOX_PORT_H

#ifdef __KERNEL__

#include <linux/bitfield.h>
#include <linux/bitops.h>
#include <linux/ctype.h>
#include <linux/errno.h>
#include <linux/export.h>
#include <linux/kernel.h>
#include <linux/math64.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/time64.h>

#else

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <linux/types.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

typedef __s8 s8;
typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __s64 s64;
typedef __u64 u64;

#define U8_MAX		UINT8_MAX
#define U32_MAX		UINT32_MAX
#define U64_MAX		(~0ULL)
#define S64_MAX		INT64_MAX
#define NSEC_PER_MSEC	1000000L
#define NSEC_PER_SEC	1000000000L

#define __iomem
#define noinline
#ifndef __printf
#define __printf(text, first) __attribute__((__format__(printf, text, first)))
#endif
/* A declaration, so that the semicolon after it is not a stray one. */
#define EXPORT_SYMBOL_GPL(...) _Static_assert(1, "")

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))
#endif
#define sizeof_field(type, ...) sizeof(((type *)0)->__VA_ARGS__)
#define container_of(pointer, type, member) \
	((type *)((char *)(pointer) - offsetof(type, member)))

#define BIT			BIT_ULL
#define BIT_ULL(bit)		(1ULL << (bit))
#define GENMASK			GENMASK_ULL
#define GENMASK_ULL(high, low)	(~0ULL >> (63 - (high)) & ~0ULL << (low))
#define FIELD_GET(mask, word)	(((word) & (mask)) >> __ffs64(mask))
#define __ffs64			__builtin_ctzll
#define hweight64		__builtin_popcountll

#define min			MIN
#define max			MAX
#define min_t(type, a, b)	MIN((type)(a), (type)(b))

#define kcalloc(count, size, ...)	calloc(count, size)
#define kvzalloc(size, ...)		calloc(1, size)
#define kfree				free
#define kvfree				free

static inline int fls64(u64 word)
{
	return word ? 64 - __builtin_clzll(word) : 0;
}

static inline u64 div64_u64(u64 dividend, u64 divisor)
{
	return dividend / divisor;
}

static inline u64 mul_u64_u64_div_u64(u64 a, u64 b, u64 divisor)
{
	return (__uint128_t)a * b / divisor;
}

static inline int kstrtoull(const char *text, unsigned int base, u64 *value)
{
	char *end;

	errno = 0;
	*value = strtoull(text, &end, base);
	return errno || end == text || *end ? -EINVAL : 0;
}

static inline long strscpy(char *to, const char *from, size_t size)
{
	size_t length = strnlen(from, size - 1);

	*(char *)mempcpy(to, from, length) = '\0';
	return from[length] ? -E2BIG : (long)length;
}

static inline int match_string(const char *const *array, size_t count,
			       const char *string)
{
	for (size_t i = 0; i < count; i++)
		if (!strcmp(array[i], string))
			return i;
	return -EINVAL;
}

#endif

#include <pmubox/type.h>

#endif
