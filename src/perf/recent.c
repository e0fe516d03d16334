// SPDX-License-Identifier: GPL-2.0
#include "perf/recent.h"

DEFINE_PER_CPU(struct pmubox_recent, pmubox_recent);

int pmubox_encode_afresh(const struct pmubox_bank *bank, const struct perf_event_attr *attr,
			 struct pmubox_encoding *encoding, struct pmubox_reason *why)
{
	const u64 config[] = { attr->config, attr->config1, attr->config2 };
	int err = pmubox_encode(bank->type, config, encoding, why);

	/* Another module's type can be freed, and its address used again. */
	if (err || encoding->count != 1 || config[1] || config[2] || bank->owner != THIS_MODULE)
		return err;
	*get_cpu_ptr(&pmubox_recent) = (struct pmubox_recent) {
		bank->type, config[0], encoding->requests[0]
	};
	put_cpu_ptr(&pmubox_recent);
	return 0;
}
