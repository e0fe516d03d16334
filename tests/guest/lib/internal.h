/* SPDX-License-Identifier: GPL-2.0 */
/* Shared by the files of this library only. */
#ifndef GUEST_INTERNAL_H
#define GUEST_INTERNAL_H

/* The string that a printf-like function was called with. */
#define FORMATTED(format)                       \
	({                                      \
		const char *string_;            \
		va_list args_;                  \
		va_start(args_, format);        \
		string_ = vtext(format, args_); \
		va_end(args_);                  \
		string_;                        \
	})

#define require(condition, ...)                                          \
	do {                                                             \
		if (!(condition)) {                                      \
			_assert_true(false, text(__VA_ARGS__), __FILE__, \
				     __LINE__);                          \
			abort();                                         \
		}                                                        \
	} while (0)

/* Frees @string when the thread has kept 64 more. */
const char *keep(char *string);

#endif
