/* SPDX-License-Identifier: GPL-2.0 */
/* Which rows to measure.  run.sh has the names, and checks them. */
#ifndef BENCH_CHOICE_H
#define BENCH_CHOICE_H

#include <stdbool.h>

/* Whether @name is a word of $WORKS, or of $PMUS. */
bool work_chosen(const char *name);
bool pmus_chosen(const char *name);

#endif
