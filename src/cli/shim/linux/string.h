/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_SHIM_STRING_H
#define PMUBOX_SHIM_STRING_H

#include <errno.h>
#include <string.h>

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
