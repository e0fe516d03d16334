/* SPDX-License-Identifier: GPL-2.0 */
/* Names the kernel addresses of the lab's trace. */
#ifndef BENCH_PROFILE_H
#define BENCH_PROFILE_H

#include <stdint.h>

/* Reads the symbols of the kernel and of the modules that are loaded now. */
void profile_read_symbols(void);

/* Starts a trace, and forgets the last. */
void profile_start(void);

/* The instructions of the trace so far that are either driver's own code. */
uint64_t profile_in_driver(void);

/*
 * Prints the last trace as lines of "profile LABEL INSTRUCTIONS SYMBOL MODULE",
 * with tabs between them.
 */
void profile_print(const char *label);

#endif
