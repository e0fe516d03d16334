/* SPDX-License-Identifier: GPL-2.0 */
/* perf opens an event on each box of a type in turn, so each CPU keeps its last encoding. */
#ifndef PMUBOX_RECENT_H
#define PMUBOX_RECENT_H

#include "perf/pmu.h"

struct pmubox_recent {
	const struct pmubox_type *type;
	u64 config;
	struct pmubox_request request;
};

DECLARE_PER_CPU(struct pmubox_recent, pmubox_recent);

int pmubox_encode_afresh(const struct pmubox_bank *bank, const struct perf_event_attr *attr,
			 struct pmubox_encoding *encoding, struct pmubox_reason *why);

/* As pmubox_encode(). */
static __always_inline int pmubox_encode_attr(const struct pmubox_bank *bank,
					      const struct perf_event_attr *attr,
					      struct pmubox_encoding *encoding,
					      struct pmubox_reason *why)
{
	const struct pmubox_recent *recent = get_cpu_ptr(&pmubox_recent);
	bool same = recent->type == bank->type && recent->config == attr->config &&
		    !(attr->config1 | attr->config2);

	encoding->count = 1;
	encoding->requests[0] = recent->request;
	put_cpu_ptr(&pmubox_recent);
	return same ? 0 : pmubox_encode_afresh(bank, attr, encoding, why);
}

#endif
