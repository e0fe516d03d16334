/* SPDX-License-Identifier: GPL-2.0 */
/* For the tests of run-time types. */
#ifndef TYPES_H
#define TYPES_H

#include "guest.h"

#define TYPES_DIR "/sys/kernel/config/pmubox"

/* A test after which no run-time type is left. */
#define types_test(function) cmocka_unit_test_teardown(function, types_teardown)
int types_teardown(void **state);

/* Group fixtures: load and unload pmubox_runtime.ko. */
int types_begin(void **state);
int types_begin_without_uncore(void **state);
int types_end(void **state);

/* Runs "pmubox load" on a file whose array of types holds this text. */
__printf(1, 2) struct command_result types_try_load(const char *format, ...);
unsigned int types_loaded(void);

#define assert_refused(result, cause)                    \
	do {                                             \
		struct command_result ended = (result);  \
							 \
		assert_contains(ended.output, cause);    \
		assert_int_equal(ended.status, 1);       \
	} while (0)

#endif
