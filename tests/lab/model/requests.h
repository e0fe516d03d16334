/* SPDX-License-Identifier: GPL-2.0 */
/* What the cores of a Xeon ask of the last-level cache under a workload. */
#ifndef LAB_REQUESTS_H
#define LAB_REQUESTS_H

#include "workload.h"

enum request {
	DEMAND = 1 << 0,
	PREFETCH = 1 << 1,
	LLC_PREFETCH = 1 << 2,
	OWNERSHIP = 1 << 3,
	CODE = 1 << 4,
	DATA_READS = DEMAND | PREFETCH | LLC_PREFETCH,
	ANY = DATA_READS | OWNERSHIP | CODE
};

enum outcome {
	HIT = 1 << 0,
	NEAR = 1 << 1,
	FAR = 1 << 2,
	MISS = NEAR | FAR
};

struct load {
	double rate;
	double pending; /* on average; Little's law */
};

struct load load_of(const double *value, unsigned int kinds,
		    unsigned int outcomes);
/* Where the memory is that serves the requests whose outcome is FAR. */
struct target far_home(const struct target *target);

#endif
