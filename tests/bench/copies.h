/* SPDX-License-Identifier: GPL-2.0 */
/* How the cost grows with the number of equal events on one box PMU. */
#ifndef BENCH_COPIES_H
#define BENCH_COPIES_H

#include "events.h"

/* Reports five steps, as "@work/open" and so on. */
void measure_copies(struct subject *subject, const char *work,
		    unsigned int copies, bool grouped);

#endif
