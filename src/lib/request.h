/* SPDX-License-Identifier: GPL-2.0 */
/* What an event wants of one box. Pure functions. */
#ifndef PMUBOX_REQUEST_H
#define PMUBOX_REQUEST_H

#include "lib/port.h"

/* The enable bit in the control value of a packed selector. */
#define PMUBOX_PACKED_ENABLE	BIT_ULL(63)

struct pmubox_request {
	u64 control;
	u64 counters;	/* those it may sit on */
	u64 fields;	/* the config1 bits that it uses */
	u64 filter;	/* and their value */
	u64 filter2;	/* config2, if it uses any */
};

struct pmubox_encoding {
	unsigned int count;
	struct pmubox_request requests[PMUBOX_MAX_ADDENDS];
};

/* Distinct requests that are meant to run together. Starts zeroed. */
struct pmubox_trial {
	unsigned int count;
	const struct pmubox_request *requests[PMUBOX_MAX_COUNTERS];
};

static inline bool pmubox_same_request(const struct pmubox_request *a,
				       const struct pmubox_request *b)
{
	return a->control == b->control && a->counters == b->counters &&
	       a->fields == b->fields && a->filter == b->filter && a->filter2 == b->filter2;
}

static inline bool pmubox_filters_agree(const struct pmubox_request *a,
					const struct pmubox_request *b)
{
	return !((a->filter ^ b->filter) & a->fields & b->fields) &&
	       (a->filter2 == b->filter2 || !a->fields || !b->fields);
}

/* @config holds config, config1 and config2. Returns 0 or -EINVAL. */
int pmubox_encode(const struct pmubox_type *type, const u64 config[3],
		  struct pmubox_encoding *encoding, struct pmubox_reason *why);

/* False if @request clashes with a filter, or no box has that many counters. */
bool pmubox_trial_add(struct pmubox_trial *trial,
		      const struct pmubox_request *request);
/* Whether every request gets one of the counters in @usable. */
bool pmubox_trial_fits(const struct pmubox_trial *trial, u64 usable);

#endif
